"""The schema, its migrations and every query: the only place with SQL."""
