"""The notation for any dice: its values, its grammar, and what it says in words."""
