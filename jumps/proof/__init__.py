"""Replaying a history with no database. docs/history-format.md specifies it."""
