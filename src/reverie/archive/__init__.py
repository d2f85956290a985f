"""A memory in bulk: imports, exports, backups, and the restoring of an export."""
