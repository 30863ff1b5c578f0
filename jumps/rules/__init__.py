"""Jumping rules: a sheet and a rule give a plan, and a plan gives both odds and rolls."""
