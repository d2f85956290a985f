"""Takes a memory out of its store: exports, backups, and the restoring of an export."""
