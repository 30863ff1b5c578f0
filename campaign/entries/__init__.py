"""The kinds of history entry that this app writes, one class for each."""

from campaign.entries import campaigns, members, seals, sheets
from campaign.entries.base import Event

__all__ = ["Event", "campaigns", "members", "seals", "sheets"]
