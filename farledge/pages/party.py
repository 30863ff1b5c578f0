"""The party at a glance, and giving it experience."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.counts import ExperienceForm
from campaign.models import Character, Member
from campaign.party import pace_of, worth_of
from campaign.rules.amounts import counted
from campaign.services import counts
from campaign.views.access import FORM, READ, campaign_view, page, report_success
from jumps import lookups


def _is_lying_there(character: Character) -> bool:
    """A stash, or a dead animal that still has its load."""
    if character.is_stash:
        return character.is_active
    return character.is_storage and character.status == "dead" and bool(character.jumper().load)


@campaign_view(READ)
def party(request: HttpRequest, member: Member) -> HttpResponse:
    roster = lookups.roster(member)
    jumpers = {each: each.jumper() for each in roster if each.is_active}
    moves = {each: jumper.move for each, jumper in jumpers.items()}
    pace, stashes = pace_of(moves.items()), list(filter(_is_lying_there, roster))
    worth, slowest = worth_of(stashes) if stashes else {}, set(pace.set_by if pace else ())
    rows = [
        (each, jumper.load, moves[each], each in slowest, each.is_editable_by(member))
        for each, jumper in jumpers.items()
        if not each.is_stash
    ]
    return page(
        request,
        member,
        "farledge/pages/party.html",
        pace=pace,
        party=[row for row in rows if row[0].is_in_the_party],
        creatures=[row for row in rows if not row[0].is_in_the_party],
        stashes=[(s, worth[s.pk], s.jumper().load, s.is_open_to(member)) for s in stashes],
        put_away=[each for each in roster if each.is_stash and not each.is_active],
    )


@campaign_view(FORM, gm=True)
def experience(request: HttpRequest, member: Member) -> HttpResponse:
    form = ExperienceForm.of(request, party=lookups.party(member))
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
