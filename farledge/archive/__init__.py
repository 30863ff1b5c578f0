"""A whole campaign as one file: a header, the history, and a checksum of both."""

from farledge.archive.reading import import_campaign
from farledge.archive.writing import export_campaign

__all__ = ["export_campaign", "import_campaign"]
