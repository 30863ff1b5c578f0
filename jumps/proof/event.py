"""Moved to `campaign.entries` and `jumps.entries`. Released programs import these from here."""

from campaign.entries.base import Mention, Ref, Text
from campaign.entries.changes import Change
from campaign.entries.seals import Opening
from jumps.entries.jump_requests import Chances, recorded
from jumps.entries.rolls import Guarantee
from jumps.entries.rules import RuleMention

__all__ = [
    "Chances",
    "Change",
    "Guarantee",
    "Mention",
    "Opening",
    "Ref",
    "RuleMention",
    "Text",
    "recorded",
]
