"""The one screen that everyone keeps open: what waits, the feed of rolls, and the party."""
