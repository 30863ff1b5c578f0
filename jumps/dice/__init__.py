"""Rolls that are made at once: the dice box, saves and checks, calls, and rolling up."""
