"""Moving people and gear about an obstacle, without a jump."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.models import Member
from campaign.rules.errors import Refused
from campaign.services import equipment, piles
from campaign.views.access import ACT, FORM, campaign_view, character_or_404, page, revision_seen
from jumps import lookups, positions
from jumps.assessment import best_at, lightened, visible_gap
from jumps.forms.jumps import drops_in
from jumps.forms.moving import MoveForm, PickUpForm, ThrowForm, usual_move
from jumps.rules.places import Position, place_words
from jumps.services import moving
from jumps.views.access import obstacle_or_404


@campaign_view(FORM, gm=True)
def move(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    party, initial = positions.of_everyone(member, obstacle), {}
    if who := next((each for each in party if each.ref == request.GET.get("who")), None):
        initial = {"who": [who.ref], **usual_move(party[who], request.GET.get("way", ""))}
        party = {who: party[who]} | party
    form = MoveForm.of(request, obstacle=obstacle, party=party, initial=initial)
    if form.is_valid():
        with form.showing_refusals():
            moving.move(member, obstacle=obstacle, seen=revision_seen(request), **form.asked())
            return redirect(obstacle)
    return page(request, member, "jumps/move.html", obstacle=obstacle, form=form, who=who)


@campaign_view(FORM)
def throw(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    position = positions.of(obstacle, character)
    form = ThrowForm.of(
        request,
        obstacle=obstacle,
        position=position,
        items=character.inventory(),
        advised=drops_in(request.GET.get("these", "")),
    )
    if form.is_valid() and "preview" not in request.POST:
        with form.showing_refusals():
            moving.throw_gear(
                member,
                obstacle=obstacle,
                character=character,
                drops=form.drops,
                place=form.cleaned_data["place"],
                seen=revision_seen(request),
            )
            if not (position.is_on_a_side and character.can_jump):
                return redirect(obstacle)
            messages.success(request, f"It lies {place_words(form.cleaned_data['place'])}.")
            return redirect("ask-at", member.campaign_id, character.ref, obstacle.ref)
    rule, gap = lookups.version_in_force(member.campaign).rule, visible_gap(member, obstacle)
    return page(
        request,
        member,
        "jumps/throw.html",
        obstacle=obstacle,
        character=character,
        position=position,
        form=form,
        laden=best_at(obstacle, character.jumper(), rule, gap),
        now=best_at(obstacle, lightened(character, form.drops), rule, gap),
    )


@campaign_view(ACT)
def drop(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    """The sheet's own button, while an obstacle is in play."""
    obstacle = obstacle_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    _, _, item = request.POST.get("do", "").partition(":")
    if not item.isalnum():
        raise Refused("Choose something first.")
    moving.drop_here(member, obstacle=obstacle, character=character, ref=item)
    return redirect(character)


@campaign_view(FORM)
def pick_up(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    item = positions.gear_at(member, obstacle).filter(ref=item_ref).first()
    if item is None:
        if not (fate := piles.what_became_of(member, item_ref)):
            raise Http404
        messages.warning(request, f"That is no longer lying here. {fate}")
        return redirect(obstacle)
    places = positions.of_everyone(member, obstacle)
    own = [
        each for each in lookups.roster(member) if each.is_active and each.is_editable_by(member)
    ]
    party = {each: places.get(each, Position()) for each in own}
    there = [each for each, position in party.items() if position.place == item.left_place]
    there = own if obstacle.closed else there
    likeliest = item.character if item.character in there or not there else there[0]
    if request.method != "POST" and not member.is_gm:
        party = {each: party[each] for each in there}
    form = PickUpForm.of(request, party=party, initial={"by": likeliest.ref})
    if form.is_valid():
        with form.showing_refusals():
            # A released program knows nothing of places, and they end with the crossing.
            if revision_seen(request) is None or obstacle.closed:
                equipment.pick_up(member, item=item, by=form.cleaned_data["by"])
            else:
                moving.pick_up(member, obstacle=obstacle, item=item, by=form.cleaned_data["by"])
            return redirect(obstacle)
    context = {"obstacle": obstacle, "item": item, "form": form}
    return page(request, member, "jumps/pick_up.html", can_reach=there or member.is_gm, **context)
