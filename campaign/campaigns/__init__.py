"""A campaign's own settings, and deleting it."""
