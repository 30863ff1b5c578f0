"""Moved to `farledge.archive`. Released programs import it from here."""

from farledge.archive import export_campaign, import_campaign

__all__ = ["export_campaign", "import_campaign"]
