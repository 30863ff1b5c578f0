"""The kinds of history entry that this app writes, one class for each."""

from campaign.entries import Event
from jumps.entries import interruptions, jump_requests, jump_results, obstacles, rolls, rules

__all__ = ["Event", "interruptions", "jump_requests", "jump_results", "obstacles", "rolls", "rules"]
