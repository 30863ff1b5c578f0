"""Moved to `farledge.archive.reading`. Released programs import it from here."""

from farledge.archive.reading import import_campaign

__all__ = ["import_campaign"]
