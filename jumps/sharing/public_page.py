"""The page behind a public link. It is the same for everyone, and needs no account."""

from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaign.core.http import Gone, site_address
from campaign.log import visibility
from campaign.log.visibility import event_for
from campaign.models import Campaign, Character, Member
from jumps.jump.assessment import visible_gap
from jumps.jump.events import JumpRolled
from jumps.models import Obstacle, PublicLink, Roll
from jumps.obstacles import recap
from jumps.obstacles.board import start_at
from jumps.obstacles.places import Position, Side
from jumps.rolls.events import Result
from jumps.rolls.lookups import visible_rolls
from jumps.rolls.story import story_of
from jumps.rules.odds import percent
from jumps.sharing import services

Context = dict[str, Any]


class PlaceAtTheTime(NamedTuple):
    character: Character
    position: Position
    start: Side


def _roll(onlooker: Member, roll: Roll) -> Context:
    story = story_of(onlooker.campaign, onlooker, roll.ref)
    assert story  # only a result that the players can see is ever shared
    event, notices = story.result, story.remarks
    others: QuerySet[Any] = visible_rolls(onlooker, type(roll))
    if again := others.filter(replaces=roll).first():
        since = " That was voided too." if again.status == Roll.Status.VOID else ""
        notices[-1] += f" {event_for(onlooker, again.entry, Result).statement()}{since}"
    luck = event.luck()
    odds = f"It was {percent(luck[0])} safe." if luck and isinstance(event, JumpRolled) else ""
    aftermath = event.aftermath if isinstance(event, JumpRolled) else ""
    told = notices if story.is_void else [aftermath, odds, *notices, *event.details()]
    mark = "Void: " if story.is_void else "Corrected: " if story.is_corrected else ""
    return {
        "title": f"{mark}{event.roller}'s {event.attempt}: {event.headline}",
        "description": " · ".join(filter(None, told)) or story.statement,
        "story": story,
        "roll": roll,
        "event": event,
        "is_imported": roll.entry.seq <= onlooker.campaign.imported_through,
        "notices": notices,
        "odds": odds,
        "receipt": roll.entry.receipt,
        "inside": roll.get_absolute_url(),
    }


def _crossing(onlooker: Member, obstacle: Obstacle, crossing: int) -> Context:
    told = recap.of_crossing(onlooker, obstacle, crossing)
    start = start_at(obstacle, crossing, list(told.party))
    then = told.obstacle
    return {
        "title": told.title,
        "description": " ".join([*told.ending, *told.lines]) if told.lines else then.description,
        "obstacle": then,
        "gap": visible_gap(onlooker, then),
        "told": told,
        "places": [PlaceAtTheTime(who, position, start) for who, position in told.party.items()],
        "receipt": told.last and told.last.receipt,
        "inside": reverse("obstacle", args=[obstacle.campaign_id, obstacle.ref]),
    }


@login_not_required
@require_safe
def shared(request: HttpRequest, code: str) -> HttpResponse:
    sharing = Campaign.objects.filter(allows_links=True)
    working = PublicLink.objects.filter(campaign__in=sharing).select_related("campaign")
    if (link := working.filter(code=code).first()) is None:
        raise Gone("This link does not work", "It is mistyped, or it is no longer shared.")
    onlooker = visibility.onlooker(link.campaign)
    if link.obstacle:
        template, context = "crossing", _crossing(onlooker, link.obstacle, link.crossing)
    else:
        template, context = "roll", _roll(onlooker, services.roll_of(link))
    context |= {"campaign": link.campaign, "url": site_address(request) + request.path}
    response = render(request, f"jumps/sharing/public_{template}.html", context)
    response["X-Robots-Tag"], response["Referrer-Policy"] = "noindex, nofollow", "no-referrer"
    return response
