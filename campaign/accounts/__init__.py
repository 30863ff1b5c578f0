"""Accounts: signing in and up, passwords, preferences and API tokens."""
