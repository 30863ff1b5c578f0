"""Game nights: the stretches of the history that a GM names, or else its days."""
