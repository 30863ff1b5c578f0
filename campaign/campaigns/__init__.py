"""A campaign's own settings and label, and deleting it."""
