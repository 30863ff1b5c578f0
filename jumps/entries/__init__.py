"""The kinds of history entry that this app writes, one class for each."""

from campaign.entries import Event
from jumps.entries import (
    calls,
    dice_rolls,
    interruptions,
    jump_requests,
    jump_results,
    links,
    obstacles,
    reminders,
    rolling_up,
    rolls,
    rules,
)

__all__ = [
    "Event",
    "calls",
    "dice_rolls",
    "interruptions",
    "jump_requests",
    "jump_results",
    "links",
    "obstacles",
    "reminders",
    "rolling_up",
    "rolls",
    "rules",
]
