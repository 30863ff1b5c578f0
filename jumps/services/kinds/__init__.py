"""One module for each kind of roll."""

from jumps.services.kinds import jump

__all__ = ["jump"]
