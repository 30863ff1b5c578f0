"""Moved to `farledge.archive.writing`. Released programs import it from here."""

from farledge.archive.writing import export_campaign

__all__ = ["export_campaign"]
