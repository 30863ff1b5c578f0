"""The sheet of a character or a stash, with its form that adds an item and its items' buttons."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect

from campaign.core.errors import Refused
from campaign.core.http import ACT, FORM, READ, go_back, page
from campaign.gear import piles
from campaign.gear import services as gear_services
from campaign.gear.adding_forms import AddItemForm
from campaign.gear.catalog import Catalog
from campaign.gear.forms import container_choices
from campaign.gear.item_lines import ItemLines
from campaign.gear.own_items import catalog_of
from campaign.gear.removing import recent_removals
from campaign.log import visibility
from campaign.models import Character, Member
from campaign.party.roster import March, in_play, own_sheet_ref
from campaign.people.access import campaign_view
from campaign.sheets.access import character_or_404
from campaign.sheets.load import Jumper
from campaign.treasure import coins
from campaign.treasure.coins import spendable, worth
from campaign.treasure.paying import COINS
from farledge.history.character_story import story_of
from farledge.pages.dividing import Division
from jumps.clock.lookups import Party, clock_of, lightable
from jumps.clock.panel import Panel
from jumps.dice.call_board import calls_on
from jumps.dice.forms import FinishingForm
from jumps.models import Obstacle
from jumps.obstacles.lookups import is_behind_them, present_at
from jumps.rolls import timeline
from jumps.rolls.news import News, news_for, only_the_news
from jumps.rules.services import version_in_force

JUST_NOW = timedelta(minutes=2)
MOST_PLAYED_TOGETHER = 8
QUICK_EDITS: dict[str, dict[str, bool]] = {
    "take": {"dropped": False, "stored": False},
    "wear": {"worn": True},
    "doff": {"worn": False},
}


def _lying_at_obstacles(character: Character) -> dict[str, str]:
    """The character's gear that lies at an obstacle in play, and so is picked up from there."""
    in_play = Obstacle.objects.filter(campaign=character.campaign_id, closed=False)
    rows = character.items.filter(left_at__in=in_play.values("ref")).values_list("ref", "left_at")
    return {ref: reverse("pick-up", args=[character.campaign_id, at, ref]) for ref, at in rows}


def _equipment(character: Character, jumper: Jumper, is_editable: bool) -> dict[str, Any]:
    items, lines = jumper.sheet.items, ItemLines.for_sheet(jumper, is_editable=is_editable)
    if is_editable:
        lines = replace(lines, lightable=lightable(character, items))
    if is_editable and any(item.dropped and item.whereabouts for item in items):
        lines = replace(lines, lying=_lying_at_obstacles(character))
    money = coins.money(spendable(items))
    cash = [(coin, money.get(coin, 0)) for coin in COINS]
    return {
        "carried": list(lines.of(i for i in items if not i.is_put_down)),
        "elsewhere": list(lines.of(i for i in items if i.is_put_down)),
        "purse": [(coin, count) for coin, count in cash if count or coin == "gp"],
        "other_coins": [(coin, count) for coin, count in cash if not count and coin != "gp"],
        "worth": worth(items),
        "goes_by_total": all(item.armor for item in items)
        or any(i.kind == "bundle" for i in items),
    }


def _editing(character: Character, jumper: Jumper, add_form: AddItemForm | None) -> dict[str, Any]:
    removals = recent_removals(character)
    is_fresh = removals and removals[0].at > timezone.now() - JUST_NOW
    containers = container_choices(jumper.sheet.items)
    return {
        "add_form": add_form or AddItemForm(containers=containers, known=Catalog()),
        "just_removed": removals.pop(0) if is_fresh else None,
        "removals": removals,
    }


def _crossing(member: Member, character: Character) -> dict[str, Any]:
    if not (character.is_active and character.present and (present := present_at(character))):
        return {}
    obstacle, position = present
    if position.is_on_a_side and is_behind_them(member, obstacle):
        return {}
    throw_url = reverse("throw", args=[character.campaign_id, obstacle.ref, character.ref])
    return {"obstacle": obstacle, "position": position, "throw_url": f"{throw_url}?here"}


def _lights(member: Member, character: Character) -> dict[str, Any]:
    timers = clock_of(member.campaign).timers
    if not (
        character.is_a_companion and any(t.lantern or t.bearer == character.ref for t in timers)
    ):
        return {}
    return Panel(member, Party.of(member, character), March.of([])).of_bearer(character)


def _played_together(member: Member, character: Character) -> list[Character]:
    """The Sheet tab leads to one of a player's characters, and that one leads to the rest."""
    if character.owner_id != member.pk:
        return []
    own = member.characters.filter(status=Character.Status.ACTIVE)
    return list(own.exclude(role=Character.Role.STASH).order_by("pk")[:MOST_PLAYED_TOGETHER])


def _sheet(
    request: HttpRequest, news: News, character: Character, add_form: AddItemForm | None = None
) -> HttpResponse:
    member = news.member
    jumper, is_editable = character.jumper(character.inventory()), character.is_editable_by(member)
    context = {
        "news": news,
        "has_hit_points": character.has_hit_points and character.shows_figures_to(member),
        "character": character,
        "jumper": jumper,
        "is_editable": is_editable,
        "is_open": character.is_open_to(member),
        "private_notes": visibility.private_notes(member, character),
        **_equipment(character, jumper, is_editable),
        **(_editing(character, jumper, add_form) if is_editable else {}),
        **({} if character.is_stash else _crossing(member, character)),
    }
    # A long list takes CPython twice as long to draw from deep inside the page's templates.
    context["carried_list"] = render_to_string("campaign/gear/_carried.html", context)
    if character.is_storage:
        party = (each for each in in_play(member) if each.is_in_the_party)
        context["givers"] = [c for c in party if c.is_editable_by(member) and c != character]
    if character.is_stash:
        if context["is_open"] and jumper.sheet.items:
            context["division"] = Division(member, character)
        return page(request, member, "farledge/pages/stash.html", **context)
    rolled_up = timeline.rolling_up_of(member, character.ref)
    is_new = rolled_up and is_editable and character.is_active and character.is_unfinished
    return page(
        request,
        member,
        "farledge/pages/sheet.html",
        **context,
        **_lights(member, character),
        rule=version_in_force(member.campaign).rule,
        scores=replace(jumper.sheet, items=()),
        has_chips=not character.is_storage or bool(character.named_rolls),
        story=story_of(member, character),
        can_roll=is_editable and character.is_active,
        rolled_up=rolled_up,
        finishing=FinishingForm() if is_new else None,
        open_calls=calls_on(member, character) if is_editable else [],
        own_characters=_played_together(member, character),
    )


@campaign_view(READ)
def sheet(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref)
    news = news_for(request, member)
    return only_the_news(request, news) if news.is_only_dice else _sheet(request, news, character)


@campaign_view(READ)
def own_sheet(request: HttpRequest, member: Member) -> HttpResponse:
    """Redirects to the member's character, who may have come since the page was drawn."""
    if ref := own_sheet_ref(member):
        return redirect("sheet", member.campaign_id, ref)
    return redirect("new-character", member.campaign_id)


@campaign_view(FORM)
def add_item(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    containers = container_choices(character.inventory())
    form = AddItemForm.of(request, containers=containers, known=catalog_of(member.campaign))
    if form.is_a_list:
        query = {"text": form.data["name"]}
        preview = reverse("add-list", args=[member.campaign_id, ref], query=query)
        if "HX-Request" in request.headers:  # which may not follow, and so must leave no notice
            return HttpResponseClientRedirect(preview)
        messages.info(request, "That looks like several things. Check them, then save.")
        return redirect(preview)
    if form.is_valid():
        with form.showing_refusals():
            item, inside = form.item(character), form.cleaned_data["inside"]
            gear_services.add_item(member, character=character, item=item, inside=inside)
            messages.success(request, f"Added {item.portion(item.pieces)}.")
            return redirect(character)
    return _sheet(request, news_for(request, member), character, form)


@campaign_view(ACT)
def quick_edit(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    """The buttons beside an item on the sheet, and a pinned supply's on the table."""
    character = character_or_404(member, ref, editable=True)
    verb, _, item = request.POST.get("do", "").partition(":")
    if not item.isalnum() or verb not in {"use", *QUICK_EDITS}:
        raise Refused("That is not something that can be done to an item.")
    if not member.is_gm:
        row = piles.current_item(character, item, viewer=member)
        if row.parent:
            piles.check_reach(member, row)
        elif pick_up_page := _lying_at_obstacles(character).get(item):
            return redirect(pick_up_page)
    if verb == "use":
        gear_services.use_one(member, character=character, ref=item)
    else:
        gear_services.update_item(member, character=character, ref=item, **QUICK_EDITS[verb])
    return go_back(request, character)
