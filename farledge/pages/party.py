"""Choosing who is here, and the party's treasure."""

import re
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from more_itertools import flatten, map_reduce

from campaign.core.converters import RefConverter
from campaign.core.http import ACT, FORM, READ, go_back, page, text_seen
from campaign.models import Character, Member
from campaign.party import roster
from campaign.people.access import campaign_view
from campaign.sheets.access import character_or_404
from campaign.sheets.sentences import things_got
from campaign.treasure import divided
from farledge.managing.services import gather_party

MOST_CREATURES_GONE = 100
DIVISION_SHOWN_FOR = timedelta(days=1)


def _switched(request: HttpRequest) -> dict[str, bool]:
    """Only the ticks that this person changed, so that an old page undoes nobody's switch."""
    ticked = set(request.POST.getlist("here"))
    shown = re.findall(rf"({RefConverter.regex}):(here|away)", text_seen(request, "shown"))
    return {ref: ref in ticked for ref, was in shown if (ref in ticked) != (was == "here")}


@campaign_view(FORM)
def party(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        gather_party(member, present=_switched(request))
        return redirect(member.campaign)
    by_player = map_reduce(roster.here_or_away(member), attrgetter("owner_id"))
    rows = [(each, each.is_editable_by(member)) for each in flatten(by_player.values())]
    gone = roster.gone(member)
    return page(
        request,
        member,
        "campaign/party/party.html",
        party=[row for row in rows if not row[0].is_gms_creature],
        creatures=[row for row in rows if row[0].is_gms_creature],
        switchable=[character for character, is_editable in rows if is_editable],
        gone=[each for each in gone if not each.is_gms_creature],
        creatures_gone=[each for each in gone if each.is_gms_creature][-MOST_CREATURES_GONE:],
    )


@campaign_view(ACT)
def arrive(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    gather_party(member, present={character.ref: True})
    return go_back(request, member.campaign)


def _is_lying_there(store: Character) -> bool:
    return store.is_active if store.is_stash else bool(store.jumper().load)


def _lately_divided(member: Member) -> dict[str, Any]:
    last = divided.last_division(member)
    if last is None or timezone.now() - last.at > DIVISION_SHOWN_FOR:
        return {}
    shares = [
        (got[0].character, "; ".join(map(things_got, got)), sum(each.gained or 0 for each in got))
        for got in map_reduce(last.shares, attrgetter("character.ref")).values()
    ]
    return {"division": last, "shares": shares}


@campaign_view(READ)
def treasure(request: HttpRequest, member: Member) -> HttpResponse:
    stores = roster.stores(member)
    lying = list(filter(_is_lying_there, stores))
    worth = roster.worth_of(lying) if lying else {}
    return page(
        request,
        member,
        "farledge/pages/treasure.html",
        stashes=[(s, worth[s.pk], s.jumper().load, s.is_open_to(member)) for s in lying],
        put_away=[each for each in stores if each.is_stash and not each.is_active],
        unawarded=divided.takings(member)[1].points if member.is_gm else 0,
        **_lately_divided(member),
    )
