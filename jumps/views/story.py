"""What the page of any roll tells: its entries, its proof and how to post it."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from campaign import visibility
from campaign.entries.seals import SealLifted
from campaign.models import Member
from campaign.views.access import site_address
from campaign.visibility import event_for
from jumps import lookups, sharing, timeline
from jumps.entries.rolls import Result
from jumps.guarantees import guarantees
from jumps.models import Roll


def story_of(request: HttpRequest, member: Member, roll: Roll) -> dict[str, Any]:
    entries = visibility.entries(member).filter(jump=roll.ref).order_by("seq")
    story, event = timeline.for_member(member, list(entries)), event_for(member, roll.entry)
    context: dict[str, Any] = {"roll": roll, "event": event, "story": story}
    reveal = next((entry.seq for entry in story if isinstance(entry.event, SealLifted)), None)
    if reveal and roll.seal:
        still_sealed = timeline.still_sealed_before(member.campaign, reveal)
        context |= {"reveal": reveal, "still_sealed": still_sealed}
    if not isinstance(event, Result):
        return context
    first, site = next(entry for entry in story if entry.status), site_address(request)
    others: QuerySet[Any] = lookups.rolls(member, type(roll))
    reader = member if roll.is_secret else visibility.PLAYERS
    styles = sharing.STYLES if roll.status == Roll.Status.ROLLED else ()
    reroll = others.filter(replaces=roll).first()
    return context | {
        "first": first,
        "guarantees": guarantees(event),
        "copies": {style: sharing.as_post(roll.entry, site, style, reader) for style in styles},
        "replaced": event.replaces and others.filter(ref=event.replaces).first(),
        "reroll": reroll,
        "can_roll_again": member.is_gm and roll.status == Roll.Status.VOID and not reroll,
    }
