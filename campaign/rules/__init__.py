"""The sheet, its load and its movement, as pure values."""
