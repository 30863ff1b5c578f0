"""Choosing who is here, giving experience, and the party's treasure."""

import re
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from more_itertools import map_reduce

from campaign.core.amounts import grouped
from campaign.core.converters import RefConverter
from campaign.core.errors import Refused, Stale
from campaign.core.http import ACT, FORM, READ, go_back, number_seen, page, text_seen
from campaign.core.locking import acting
from campaign.core.text import list_names
from campaign.models import Character, Member
from campaign.party import roster
from campaign.party.experience import award_experience
from campaign.party.forms import ExperienceForm
from campaign.people.access import campaign_view, report_success
from campaign.sheets.access import character_or_404
from campaign.sheets.sentences import things_got
from campaign.treasure import divided, dividing
from farledge.managing.services import gather_party

MOST_CREATURES_GONE = 100
MOST_VALUABLES_NAMED = 30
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
    rows = [(each, each.is_editable_by(member)) for each in roster.here_or_away(member)]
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


def _give_experience(request: HttpRequest, member: Member, form: ExperienceForm) -> None:
    with acting(member, as_gm=True) as gm:
        if number_seen(request, "standing") != divided.standing(gm):
            raise Stale(
                "Experience was given or treasure divided after you opened the page, so none is "
                "given yet. Check the figure, and then send it again."
            )
        given = award_experience(gm, **form.award)
    alike = map_reduce(given, attrgetter("points"), attrgetter("character"))
    told = "; ".join(f"{grouped(n)} to {list_names(people)}" for n, people in alike.items())
    report_success(request, member, f"Experience: {told}.")
    if due := [portion.character for portion in given if portion.brings_next_level]:
        verb = "has" if len(due) == 1 else "have"
        messages.success(request, f"{list_names(due)} now {verb} enough for the next level.")


@campaign_view(FORM, gm=True)
def experience(request: HttpRequest, member: Member) -> HttpResponse:
    standing, (earlier, treasure) = divided.standing(member), divided.takings(member)
    offer = {"amount": treasure.points or None}
    form = ExperienceForm.of(request, party=roster.pickable(member), initial=offer)
    try:
        portions, fault = form.portions(), ""
    except Refused as refusal:
        portions, fault = [], str(refusal)
    if was_sent := "preview" not in request.POST and bool(portions) and form.is_bound:
        with form.showing_refusals():
            _give_experience(request, member, form)
            return redirect("party", member.campaign_id)
    return page(
        request,
        member,
        "farledge/pages/experience.html",
        form=form,
        portions=portions,
        fault=fault,
        treasure=treasure,
        earlier=earlier,
        valuables=dividing.in_words(treasure.valuables[:MOST_VALUABLES_NAMED]),
        magic=dividing.in_words(treasure.magic),
        # Only a refusal has told them of any change.
        standing=standing if was_sent else request.POST.get("standing", standing),
    )
