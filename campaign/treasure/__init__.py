"""Coins and what things are worth, transfers between sheets, and dividing a hoard."""
