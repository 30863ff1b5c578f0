"""Choosing who is here, giving experience, and the party's treasure."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.core.amounts import counted
from campaign.core.converters import RefConverter
from campaign.core.http import ACT, FORM, READ, go_back, page, text_seen
from campaign.models import Character, Member
from campaign.party import roster
from campaign.party.forms import ExperienceForm
from campaign.people.access import campaign_view, report_success
from campaign.sheets import counts
from campaign.sheets.access import character_or_404
from farledge.managing.services import gather_party

MOST_CREATURES_GONE = 100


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
    )


@campaign_view(FORM, gm=True)
def experience(request: HttpRequest, member: Member) -> HttpResponse:
    form = ExperienceForm.of(request, party=roster.pickable(member))
    if form.is_valid():
        with form.showing_refusals():
            counts.award_experience(member, **(award := form.award()))
            who = counted(len(award["characters"]), "character")
            is_split = form.cleaned_data["how"] == "split"
            over = is_split and form.cleaned_data["amount"] % len(award["characters"])
            rest = f", with {over} left over" if over and award["each"] > 0 else ""
            report_success(request, member, f"{award['each']:,} experience each to {who}{rest}.")
            return redirect("party", member.campaign_id)
    return page(request, member, "farledge/pages/experience.html", form=form)
