"""The one engine behind every kind of roll, and what waits on whom."""
