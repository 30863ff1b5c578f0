"""Moved to `farledge.archive.schema`. Released programs import it from here."""

from farledge.archive.schema import (
    Header,
    Saved,
    SavedCharacter,
    SavedMember,
    SavedObstacle,
    SavedSeal,
    SavedSettings,
)

__all__ = [
    "Header",
    "Saved",
    "SavedCharacter",
    "SavedMember",
    "SavedObstacle",
    "SavedSeal",
    "SavedSettings",
]
