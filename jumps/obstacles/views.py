"""An obstacle's board, its buttons, and moving people and gear about it."""

from collections import Counter
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import Max, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaign.core.errors import Refused, Stale
from campaign.core.http import ACT, FORM, READ, go_back, page, revision_seen
from campaign.core.locking import acting
from campaign.core.text import bidi_isolate, list_names
from campaign.gear import piles
from campaign.gear.item_lines import ItemLines
from campaign.log import visibility
from campaign.log.visibility import PLAYERS, only_visible
from campaign.models import Character, Member
from campaign.party.roster import here_or_away
from campaign.people.access import campaign_view
from campaign.sheets.access import character_or_404
from jumps.jump.assessment import best_at, lightened, visible_gap
from jumps.jump.forms import drops_in
from jumps.obstacles import moving, services
from jumps.obstacles.board import board_rows
from jumps.obstacles.forms import (
    BoardForm,
    CallNoteForm,
    MovePeopleForm,
    NewObstacleForm,
    ObstacleForm,
    PickUpForm,
    ThrowForm,
    usual_move,
)
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.lookups import (
    gear_at,
    left_behind,
    obstacle_or_404,
    party_positions,
    places_in_words,
    position_of,
    visible_obstacles,
)
from jumps.obstacles.places import Position
from jumps.obstacles.recap import of_crossing
from jumps.rolls import queue
from jumps.rolls.forms import seeded_by
from jumps.rolls.news import news_for, only_the_news
from jumps.rolls.waiting import jump_calls
from jumps.rules.services import version_in_force
from jumps.sharing.posts import unfurling
from jumps.sharing.services import own_link
from jumps.sharing.views import posting_context

RECENT_CROSSINGS = 12
LONGEST_ECHO = 600  # of a line that was refused, which comes back in the address


@campaign_view(READ)
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    found = visible_obstacles(member).order_by("closed", "draft", "-pk")
    return page(request, member, "jumps/obstacles/obstacles.html", obstacles=found)


@campaign_view(FORM, gm=True)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewObstacleForm.of(request, rule=version_in_force(member.campaign).rule)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(services.create_obstacle(member, **form.cleaned_data))
    return page(request, member, "jumps/obstacles/obstacle_form.html", form=form)


@campaign_view(FORM, gm=True)
def edit(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, rule = obstacle_or_404(member, ref), version_in_force(member.campaign).rule
    form = ObstacleForm.of(request, instance=obstacle, rule=rule)
    if form.is_valid():
        with form.showing_refusals(), acting(member) as gm:
            return redirect(services.update_obstacle(gm, obstacle=obstacle, **form.edits()))
    return page(request, member, "jumps/obstacles/obstacle_form.html", form=form, obstacle=obstacle)


@campaign_view(READ)
def board(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, news = obstacle_or_404(member, ref), news_for(request, member)
    if news.is_only_dice:
        return only_the_news(request, news)
    places = board_rows(member, obstacle, version_in_force(member.campaign))
    is_in_play = not (obstacle.closed or obstacle.draft)
    gear = list(gear_at(member, obstacle))
    tally = Counter(place.position.place for place in places)
    is_anyone_called = any(place.is_called for place in places)
    calls = jump_calls(obstacle.calls.all()) if is_anyone_called else []
    return page(
        request,
        member,
        "jumps/obstacles/obstacle.html",
        news=news,
        obstacle=obstacle,
        gap=visible_gap(member, obstacle),
        places=places,
        stuck={obstacle.kind.where(place): tally[place] for place in obstacle.kind.places_between},
        failed=sum(place.has_failed for place in places),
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
        in_words=places_in_words(obstacle, {row.character: row.position for row in places}, gear),
        # A GM's own jumps are rolled as they are asked for.
        turned_down=[] if member.is_gm else queue.turned_down([member], at=obstacle),
    )


def _ticked(request: HttpRequest, member: Member) -> QuerySet[Character]:
    form = BoardForm(request.POST)
    data = form.cleaned_data if form.is_valid() else {}
    ticked = visibility.characters(member).filter(ref__in=data.get("who", ()))
    known = request.POST.getlist("away")
    if gone := [each for each in ticked if each.is_away and each.ref not in known]:
        raise Stale(f"Since you opened the page, {list_names(gone)} went away. Check the board.")
    return ticked


@campaign_view(ACT, gm=True)
def roll_for(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, ticked = obstacle_or_404(member, ref), _ticked(request, member)
    seen, seed = revision_seen(request), seeded_by(request)["client_seed"]
    roped = "roped" in request.POST
    crossing = roll_for_group(
        member, obstacle=obstacle, characters=ticked, seen=seen, client_seed=seed, roped=roped
    )
    if crossing.skipped:
        messages.warning(request, " ".join(crossing.skipped))
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def call_on_them(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle, ticked = obstacle_or_404(member, ref), _ticked(request, member)
    form, seen = CallNoteForm(request.POST), revision_seen(request)
    try:
        if not form.is_valid():
            raise Refused(
                f"Your line was not sent, and nobody was called. {form.errors['note'][0]}"
            )
        called = services.call_on(
            member, obstacle=obstacle, characters=ticked, seen=seen, **form.cleaned_data
        )
    except Refused as refusal:
        if not (typed := request.POST.get("note")):
            raise
        messages.error(request, str(refusal))
        return redirect(
            f"{obstacle.get_absolute_url()}?{urlencode({'note': typed[:LONGEST_ECHO]})}"
        )
    names = ", ".join(map(bidi_isolate, called))
    messages.success(request, f"Called on {names}. Each can roll once without waiting.")
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def cross_again(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    services.cross_again(member, obstacle=obstacle, seen=revision_seen(request))
    return redirect(obstacle)


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    services.reveal_gap(member, obstacle=(obstacle := obstacle_or_404(member, ref)))
    return redirect(obstacle)


@campaign_view(ACT)
def end_call(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    services.end_jump_call(member, obstacle=obstacle, character=character)
    return go_back(request, obstacle)


@campaign_view(ACT, gm=True)
def show(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = services.show_obstacle(member, obstacle=obstacle_or_404(member, ref))
    return go_back(request, obstacle)


@campaign_view(FORM, gm=True)
def discard(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    if request.method != "POST":
        return page(request, member, "jumps/obstacles/discard.html", obstacle=obstacle)
    services.discard_obstacle(member, obstacle=obstacle)
    messages.success(request, f"Discarded {obstacle}.")
    return redirect("obstacles", member.campaign_id)


@campaign_view(FORM, gm=True)
def put_away(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    """Puts an obstacle away. If anyone or anything would be left behind, the GM sees that first."""
    obstacle = obstacle_or_404(member, ref)
    behind = left_behind(member, obstacle)
    if request.method != "POST":
        return page(
            request, member, "jumps/obstacles/put_away.html", obstacle=obstacle, behind=behind
        )
    if behind and "anyway" not in request.POST:
        messages.warning(request, f"{obstacle} has not been put away yet.")
        return redirect("put-away", member.campaign_id, obstacle.ref)
    return redirect(services.update_obstacle(member, obstacle=obstacle, closed=True))


@campaign_view(ACT, gm=True)
def bring_back(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    return redirect(services.update_obstacle(member, obstacle=obstacle, closed=False))


@campaign_view(READ)
def recap(request: HttpRequest, member: Member, ref: str, crossing: int = 0) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    if obstacle.draft or crossing > obstacle.crossing:
        raise Http404
    if not crossing:  # the latest in which anything happened
        moves = only_visible(PLAYERS, obstacle.moves.exclude(place=""), "character__seal")
        crossing = moves.aggregate(last=Max("crossing"))["last"] or obstacle.crossing
    link = own_link(member, obstacle=obstacle, crossing=crossing)
    context = posting_context(request, link, obstacle.get_absolute_url())
    copies = of_crossing(member, obstacle, crossing).copies(context["address"])
    numbers = range(max(obstacle.crossing - RECENT_CROSSINGS, 0) + 1, obstacle.crossing + 1)
    context |= {
        "obstacle": obstacle,
        "copies": unfurling(copies, context["address"]) if link else copies,
        "crossing": crossing,
        "numbers": numbers,
        "share": reverse("share-crossing", args=[member.campaign_id, ref, crossing]),
    }
    return page(request, member, "jumps/obstacles/recap.html", **context)


@campaign_view(FORM, gm=True)
def move(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    party, initial = party_positions(member, obstacle), {}
    if who := next((each for each in party if each.ref == request.GET.get("who")), None):
        initial = {"who": [who.ref], **usual_move(obstacle, party[who], request.GET.get("way", ""))}
        party = {who: party[who]} | party
    form = MovePeopleForm.of(request, obstacle=obstacle, party=party, initial=initial)
    if form.is_valid():
        with form.showing_refusals():
            moving.move_people(
                member,
                obstacle=obstacle,
                seen=revision_seen(request),
                **form.asked(),
                **seeded_by(request),
            )
            return redirect(obstacle)
    return page(request, member, "jumps/obstacles/move.html", obstacle=obstacle, form=form, who=who)


@campaign_view(FORM)
def throw(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    position, items = position_of(obstacle, character), character.inventory()
    form = ThrowForm.of(
        request,
        obstacle=obstacle,
        position=position,
        items=items,
        advised=drops_in(request.GET.get("these", "")),
    )
    if "here" in request.GET:
        form.initial["place"] = position.place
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
            if not (position.is_on_a_side and obstacle.is_for(character)):
                return redirect(obstacle)
            messages.success(request, f"It lies {obstacle.kind.where(form.cleaned_data['place'])}.")
            return redirect("ask-at", member.campaign_id, character.ref, obstacle.ref)
    rule, gap = version_in_force(member.campaign).rule, visible_gap(member, obstacle)
    lines = ItemLines.for_sheet(character.jumper(), is_editable=False).of(items)
    return page(
        request,
        member,
        "jumps/obstacles/throw.html",
        rows=form.rows(line for line in lines if line.ref in form.items),
        obstacle=obstacle,
        character=character,
        position=position,
        form=form,
        laden=best_at(obstacle, character.jumper(for_gm=member.is_gm), rule, gap),
        now=best_at(obstacle, lightened(member, character, form.drops), rule, gap),
    )


@campaign_view(FORM)
def pick_up(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    obstacle = obstacle_or_404(member, ref)
    item = gear_at(member, obstacle).filter(ref=item_ref).first()
    if item is None:
        if not (fate := piles.what_became_of(member, item_ref)):
            raise Http404
        messages.warning(request, f"That is no longer lying here. {fate}")
        return redirect(obstacle)
    places = party_positions(member, obstacle)
    own = [each for each in here_or_away(member) if each.is_editable_by(member)]
    party = {each: places.get(each, Position()) for each in own}
    there = [each for each, position in party.items() if position.place == item.left_place]
    there = own if obstacle.closed else there
    likeliest = item.character if item.character in there or not there else there[0]
    if request.method != "POST" and not member.is_gm:
        party = {each: party[each] for each in there}
    form = PickUpForm.of(request, obstacle=obstacle, party=party, initial={"by": likeliest.ref})
    if form.is_valid():
        with form.showing_refusals():
            by, seen = form.cleaned_data["by"], revision_seen(request)
            moving.pick_up(member, obstacle=obstacle, item=item, by=by, seen=seen)
            return redirect(obstacle)
    context = {"obstacle": obstacle, "item": item, "form": form}
    return page(
        request, member, "jumps/obstacles/pick_up.html", can_reach=there or member.is_gm, **context
    )
