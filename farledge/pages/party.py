"""The party at a glance, and giving it experience."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.core.amounts import counted
from campaign.core.http import FORM, READ, page
from campaign.models import Character, Member
from campaign.people.access import campaign_view, report_success
from campaign.sheets import counts
from campaign.sheets.forms import ExperienceForm
from campaign.sheets.party import pace_of, party_of, roster_of, worth_of


def _is_lying_there(character: Character) -> bool:
    """A stash, or a dead animal that still has its load."""
    if character.is_stash:
        return character.is_active
    return character.is_storage and character.status == "dead" and bool(character.jumper().load)


@campaign_view(READ)
def party(request: HttpRequest, member: Member) -> HttpResponse:
    roster = roster_of(member)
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
    form = ExperienceForm.of(request, party=party_of(member))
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
