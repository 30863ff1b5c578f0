"""What the page of any roll tells: its entries, its proof and how to post it."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from campaign import visibility
from campaign.entries.seals import SealLifted
from campaign.models import Member
from campaign.views.access import address_warning, site_address
from campaign.visibility import event_for
from jumps import links, lookups, sharing, timeline
from jumps.entries.rolls import Result
from jumps.guarantees import guarantees
from jumps.models import PublicLink, Roll


def posting(request: HttpRequest, link: PublicLink | None, path: str) -> dict[str, Any]:
    """For `_post_it.html`. A post carries the member's public link, if they have made one."""
    site = site_address(request)
    return {
        "link": link,
        "address": site + (link.get_absolute_url() if link else path),
        "address_warning": address_warning(site) if link else "",
    }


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
    post = posting(request, links.own_link(member, roll=roll.ref), roll.get_absolute_url())
    public = post["address"] if post["link"] else ""
    copies = {s: sharing.as_post(roll.entry, site, s, reader, link=public) for s in styles}
    if not roll.is_secret:
        post["share"] = reverse("share-roll", args=[roll.campaign_id, roll.ref])
    return (
        context
        | post
        | {
            "first": first,
            "guarantees": guarantees(event),
            "copies": sharing.unfurling(copies, public),
            "replaced": event.replaces and others.filter(ref=event.replaces).first(),
            "reroll": reroll,
            "can_roll_again": member.is_gm and roll.status == Roll.Status.VOID and not reroll,
        }
    )
