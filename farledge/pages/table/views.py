from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.core.errors import Refused
from campaign.core.http import ACT, FORM, READ, number_in, page
from campaign.models import Member
from campaign.models.history import Topic
from campaign.party.roster import March, at_the_table
from campaign.people import visits
from campaign.people.access import campaign_view
from campaign.sheets.access import character_or_404
from campaign.sheets.services import update_character
from farledge.history import summary
from farledge.pages.table import feed
from farledge.pages.table.first_steps import first_steps
from farledge.pages.table.now import now_parts
from farledge.pages.table.party import party_parts
from farledge.pages.table.pins import Pins, PinsForm, own_characters
from jumps.clock.lookups import Party, clock_of
from jumps.clock.panel import Panel
from jumps.rolls.news import News, news_for, only_the_news

EVERY_PART = frozenset({"now", "party", "clock"})
# The parts that an entry of each topic can touch, besides its own line in the feed.
TOUCHES = {Topic.DICE.value: frozenset({"now"}), Topic.CLOCK.value: frozenset({"clock"})}


def _touched(news: News) -> frozenset[str]:
    if not news.is_all_in_the_history:
        return EVERY_PART
    changes = [] if news.is_only_dice else [e for e in news.entries if not news.is_plain(e)]
    return frozenset().union(*(TOUCHES.get(entry.topic, EVERY_PART) for entry in changes))


def _parts(member: Member, wanted: frozenset[str], lines: feed.Feed) -> dict[str, Any]:
    characters, clock = at_the_table(member), clock_of(member.campaign)
    parts: dict[str, Any] = {}
    has_a_clock = "clock" in wanted and clock.is_shown
    if "now" in wanted:
        parts |= now_parts(member, characters)
        parts["steps"] = [] if characters and lines.stories else first_steps(member, characters)
    if not (has_a_clock or "party" in wanted):
        return parts
    march = March.of(each for each in characters if each.present)
    if "party" in wanted:
        parts |= party_parts(member, march, parts["asking"])
        parts["own"] = own_characters(member, characters)
    if has_a_clock:
        parts["panel"] = Panel(member, Party.among(clock, characters), march)
    return parts


@campaign_view(READ)
def table(request: HttpRequest, member: Member) -> HttpResponse:
    """An open page is sent only the parts that have been touched since it was drawn."""
    news = news_for(request, member)
    context: dict[str, Any] = {"news": news, "parts": (wanted := _touched(news))}
    before, is_an_update = number_in(request.GET, "before"), "HX-Request" in request.headers
    context["feed"] = feed.since(news, before) if is_an_update else feed.latest(member, before)
    if not is_an_update:
        context["missed"] = summary.missed_by(member)  # an update can only take it away
        visits.note_missed_shown(member)
    context |= _parts(member, wanted, context["feed"]) if wanted else {}
    return page(request, member, "farledge/pages/table/table.html", **context)


@campaign_view(READ)
def older_rolls(request: HttpRequest, member: Member) -> HttpResponse:
    before = number_in(request.GET, "before")
    if not (before and "HX-Request" in request.headers):
        return redirect(member.campaign)
    older = replace(feed.latest(member, before), part="older")
    return page(request, member, "farledge/pages/table/_feed.html#more", feed=older)


@campaign_view(FORM)
def pins(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    if character.is_storage:
        raise Refused(f"{character} has no place at the top of the table.")
    form = PinsForm.of(request, pins=Pins(character, character.inventory()))
    if form.is_valid():
        with form.showing_refusals():
            update_character(member, character=character, pinned=form.pinned)
            return redirect(member.campaign)
    return page(request, member, "farledge/pages/table/pins.html", character=character, form=form)


@campaign_view(READ)
def news(request: HttpRequest, member: Member) -> HttpResponse:
    """What a page with nothing live on it fetches: new rolls, and the count of things waiting."""
    if request.headers.get("HX-Request"):
        return only_the_news(request, news_for(request, member))
    return redirect(member.campaign)


@campaign_view(ACT)
def caught_up(request: HttpRequest, member: Member) -> HttpResponse:
    visits.catch_up(member)
    messages.success(request, "It is all in the history, if you want it again.")
    return redirect(member.campaign)
