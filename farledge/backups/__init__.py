"""The whole installation as one SQLite file: making it, keeping some, and restoring one."""
