"""The jump as a kind of roll: asking, its odds, its result and what follows."""
