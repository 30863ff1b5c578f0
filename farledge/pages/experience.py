"""Giving experience, with what the treasure that was divided is worth."""

from operator import attrgetter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from more_itertools import map_reduce

from campaign.core.amounts import grouped
from campaign.core.errors import Refused, Stale
from campaign.core.http import FORM, number_seen, page
from campaign.core.locking import acting
from campaign.core.text import list_names
from campaign.models import Member
from campaign.party import roster
from campaign.party.experience import award_experience
from campaign.party.forms import ExperienceForm
from campaign.people.access import campaign_view, report_success
from campaign.treasure import divided, dividing

MOST_VALUABLES_NAMED = 30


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
