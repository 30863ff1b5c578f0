"""The secrets behind the next roll of each character and each member."""

from collections.abc import Iterable

from campaign.log.chain import new_secret
from campaign.models import Character, Member


def renew_secrets(holders: Iterable[Character | Member]) -> dict[str, str]:
    """Give each a fresh secret, and return the `commits` that the next entry must carry."""
    commits = {}
    for holder in holders:
        holder.dice_secret = new_secret()
        holder.save(update_fields=["dice_secret"])
        if isinstance(holder, Member) or not holder.is_hidden:
            commits[holder.ref] = holder.commitment
    return commits
