"""One module for each kind of roll."""

from jumps.services.kinds import dice, jump, rolling_up

__all__ = ["dice", "jump", "rolling_up"]
