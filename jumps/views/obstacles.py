from collections import Counter
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import Max, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaign import visibility
from campaign.models import Character, Member
from campaign.rules.errors import Refused
from campaign.rules.text import isolated
from campaign.services.locking import acting
from campaign.views.access import (
    ACT,
    FORM,
    READ,
    campaign_view,
    character_or_404,
    go_back,
    page,
    revision_seen,
)
from campaign.visibility import PLAYERS, only_visible
from jumps import links, lookups, positions, queue, sharing, turns
from jumps.assessment import visible_gap
from jumps.board import places_at
from jumps.forms.obstacles import BoardForm, CallNoteForm, NewObstacleForm, ObstacleForm
from jumps.recap import of_crossing
from jumps.services import board as board_services
from jumps.services import obstacles
from jumps.views.access import obstacle_or_404
from jumps.views.story import posting
from jumps.whereabouts import in_words, left_behind

RECENT_CROSSINGS = 12
LONGEST_ECHO = 600  # of a line that was refused, which comes back in the address


@campaign_view(READ)
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    found = lookups.obstacles(member).order_by("closed", "draft", "-pk")
    return page(request, member, "jumps/obstacles.html", obstacles=found)


@campaign_view(FORM, gm=True)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewObstacleForm.of(request, rule=lookups.version_in_force(member.campaign).rule)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(obstacles.create_obstacle(member, **form.cleaned_data))
    return page(request, member, "jumps/obstacle_form.html", form=form)


@campaign_view(FORM, gm=True)
def edit(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, rule = obstacle_or_404(member, ref), lookups.version_in_force(member.campaign).rule
    form = ObstacleForm.of(request, instance=obstacle, rule=rule)
    if form.is_valid():
        with form.showing_refusals(), acting(member) as gm:
            return redirect(obstacles.update_obstacle(gm, obstacle=obstacle, **form.edits()))
    return page(request, member, "jumps/obstacle_form.html", form=form, obstacle=obstacle)


@campaign_view(READ)
def board(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    places = places_at(member, obstacle, lookups.version_in_force(member.campaign))
    is_in_play = not (obstacle.closed or obstacle.draft)
    gear = list(positions.gear_at(member, obstacle))
    is_anyone_called = any(place.is_called for place in places)
    calls = turns.jump_calls(obstacle.calls.all()) if is_anyone_called else []
    return page(
        request,
        member,
        "jumps/obstacle.html",
        obstacle=obstacle,
        gap=visible_gap(member, obstacle),
        places=places,
        tally=Counter(place.position.place for place in places),
        failed=sum(p.state == "fell" and not (p.is_across or p.is_to_go) for p in places),
        across=sum(place.is_across for place in places),
        to_go=sum(place.is_to_go for place in places),
        is_in_play=is_in_play,
        is_running=is_in_play and member.is_gm,
        has_choices=is_in_play and member.is_gm and any(place.can_be_ticked for place in places),
        has_begun=obstacle.crossing == 1 or any(place.has_begun for place in places),
        left=gear,
        said={each.entry.seq: each.event for each in calls if each.event.note}.values(),
        last_call=max((each.entry.seq for each in calls), default=0),
        in_reach={place.position.place for place in places if place.is_editable},
        in_words=in_words({place.character: place.position for place in places}, gear),
        # A GM's own jumps are rolled as they are asked for.
        turned_down=[] if member.is_gm else queue.turned_down([member], at=obstacle),
    )


def _ticked(request: HttpRequest, member: Member) -> QuerySet[Character]:
    form = BoardForm(request.POST)
    data = form.cleaned_data if form.is_valid() else {}
    return visibility.characters(member).filter(ref__in=data.get("who", ()))


@campaign_view(ACT, gm=True)
def roll(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, ticked = obstacle_or_404(member, ref), _ticked(request, member)
    seen = revision_seen(request)
    crossing = obstacles.roll_for(member, obstacle=obstacle, characters=ticked, seen=seen)
    if crossing.skipped:
        messages.warning(request, " ".join(crossing.skipped))
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def call(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, ticked = obstacle_or_404(member, ref), _ticked(request, member)
    form, seen = CallNoteForm(request.POST), revision_seen(request)
    try:
        if not form.is_valid():
            raise Refused(
                f"Your line was not sent, and nobody was called. {form.errors['note'][0]}"
            )
        called = board_services.call_on(
            member, obstacle=obstacle, characters=ticked, seen=seen, **form.cleaned_data
        )
    except Refused as refusal:
        if not (typed := request.POST.get("note")):
            raise
        messages.error(request, str(refusal))
        return redirect(
            f"{obstacle.get_absolute_url()}?{urlencode({'note': typed[:LONGEST_ECHO]})}"
        )
    names = ", ".join(map(isolated, called))
    messages.success(request, f"Called on {names}. Each can roll once without waiting.")
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def cross_again(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    board_services.cross_again(member, obstacle=obstacle, seen=revision_seen(request))
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacles.reveal_gap(member, obstacle=(obstacle := obstacle_or_404(member, ref)))
    return redirect(obstacle)


@campaign_view(ACT)
def end_call(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    board_services.end_call(member, obstacle=obstacle, character=character)
    return go_back(request, obstacle)


@campaign_view(ACT, gm=True)
def show(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacles.show_obstacle(member, obstacle=obstacle_or_404(member, ref))
    return go_back(request, obstacle)


@campaign_view(FORM, gm=True)
def discard(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    if request.method != "POST":
        return page(request, member, "jumps/discard.html", obstacle=obstacle)
    obstacles.discard_obstacle(member, obstacle=obstacle)
    messages.success(request, f"Discarded {obstacle}.")
    return redirect("obstacles", member.campaign_id)


@campaign_view(FORM, gm=True)
def put_away(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    """Pages ask to be warned first. A released program does not."""
    obstacle = obstacle_or_404(member, ref)
    if request.method != "POST" or "warn" in request.POST:
        behind = left_behind(member, obstacle)
        if request.method != "POST":
            return page(request, member, "jumps/put_away.html", obstacle=obstacle, behind=behind)
        if behind:
            messages.warning(request, f"{obstacle} has not been put away yet.")
            return redirect("put-away", member.campaign_id, obstacle.ref)
    return redirect(obstacles.update_obstacle(member, obstacle=obstacle, closed=True))


@campaign_view(ACT, gm=True)
def bring_back(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    return redirect(obstacles.update_obstacle(member, obstacle=obstacle, closed=False))


@campaign_view(READ)
def recap(request: HttpRequest, member: Member, ref: str, crossing: int = 0) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    if obstacle.draft or crossing > obstacle.crossing:
        raise Http404
    if not crossing:  # the latest in which anything happened
        moves = only_visible(PLAYERS, obstacle.moves.exclude(place=""), "character__seal")
        crossing = moves.aggregate(last=Max("crossing"))["last"] or obstacle.crossing
    link = links.own_link(member, obstacle=obstacle, crossing=crossing)
    context = posting(request, link, obstacle.get_absolute_url())
    copies = of_crossing(member, obstacle, crossing).copies(context["address"])
    numbers = range(max(obstacle.crossing - RECENT_CROSSINGS, 0) + 1, obstacle.crossing + 1)
    context |= {
        "obstacle": obstacle,
        "copies": sharing.unfurling(copies, context["address"]) if link else copies,
        "crossing": crossing,
        "numbers": numbers,
        "share": reverse("share-crossing", args=[member.campaign_id, ref, crossing]),
    }
    return page(request, member, "jumps/recap.html", **context)
