"""Replaying a history with no database. docs/programming/history-format.md specifies it."""
