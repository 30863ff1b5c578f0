"""Rolling from the dice box and from a sheet, rolling up, and the page of such a roll."""

from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaign.models import Member
from campaign.rules.errors import Refused
from campaign.rules.notation import parse_roll
from campaign.views.access import FORM, READ, campaign_view, character_or_404, page
from jumps import lookups, timeline
from jumps.entries.dice_rolls import DiceRolled
from jumps.entries.rolling_up import RolledUp
from jumps.forms.dice import BoxForm, RollUpForm, SheetRollForm
from jumps.rules.rolling_up import GOLD_DICE
from jumps.services.kinds.dice import DiceAsk, roll_dice, roll_from_the_box
from jumps.services.kinds.rolling_up import RollUpAsk, roll_up_character
from jumps.views.dice_box import (
    is_for_the_box,
    odds_context,
    result_in_the_box,
    show_form,
    show_result,
)
from jumps.views.story import story_of

LATEST_DICE = 20


def _hint(typed: str) -> dict[str, Any]:
    try:
        return odds_context(*parse_roll(typed)) if typed.strip() else {}
    except Refused as refusal:
        return {"problem": str(refusal)}


@campaign_view(READ)
def hint(request: HttpRequest, member: Member) -> HttpResponse:
    """What is shown as dice are typed."""
    if "HX-Request" not in request.headers:
        return redirect("dice", member.campaign_id)
    return page(request, member, "jumps/dice/_hint.html", odds=_hint(request.GET.get("dice", "")))


@campaign_view(FORM)
def box(request: HttpRequest, member: Member) -> HttpResponse:
    form, odds = BoxForm.of(request, member=member), {}
    if form.is_valid():
        ref = form.cleaned_data["roller"]
        character = character_or_404(member, ref, editable=True) if ref else None
        if "preview" in request.POST:
            odds = odds_context(form.cleaned_data["notation"], form.cleaned_data["label"])
        else:
            with form.showing_refusals():
                ask = DiceAsk(character=character, **form.asked())
                return show_result(request, roll_from_the_box(member, ask, form.typed))
    latest = timeline.latest_dice(member, LATEST_DICE)
    context = {"box": form, "odds": odds, "latest": latest}
    return show_form(request, member, form, "jumps/dice/dice.html", **context)


@campaign_view(FORM)
def from_the_sheet(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    form, odds = SheetRollForm.of(request, member=member), {}
    if form.is_valid():
        with form.showing_refusals():
            if "preview" not in request.POST:
                ask = DiceAsk(character=character, **form.asked())
                return show_result(request, roll_dice(member, ask))
            attempt, sheet = form.attempt(), character.sheet()
            odds = odds_context(attempt.notation(sheet))
            odds |= {"attempt": attempt, "is_blank": attempt.is_blank_on(sheet)}
    if "preview" in request.POST and "HX-Request" in request.headers:
        return page(request, member, "jumps/dice/_sheet_odds.html", odds=odds, roll_form=form)
    context = {"character": character, "sheet": character.sheet(), "roll_form": form, "odds": odds}
    return show_form(request, member, form, "jumps/dice/from_the_sheet.html", **context)


@campaign_view(FORM)
def roll_up(request: HttpRequest, member: Member) -> HttpResponse:
    form = RollUpForm.of(request, member=member)
    if form.is_valid():
        with form.showing_refusals():
            name = form.cleaned_data["name"] or f"{member.name[:40]}'s new character"
            ask = RollUpAsk(name=name, **form.how())
            return redirect(roll_up_character(member, ask).character or member.campaign)
    return page(request, member, "jumps/dice/roll_up.html", form=form, gold_dice=GOLD_DICE)


@campaign_view(READ)
def roll(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    roll = get_object_or_404(lookups.instant_rolls(member), ref=ref)
    if is_for_the_box(request):
        return result_in_the_box(request, member, roll)
    context = story_of(request, member, roll)
    if isinstance(event := context["event"], DiceRolled) and context["can_roll_again"]:
        with suppress(Refused):  # its named roll may have left the sheet
            sheet = roll.character.sheet() if roll.character else None
            context["second_try"] = odds_context(event.terms.notation(sheet))
    elif isinstance(event, RolledUp) and event.by:
        context["sets"] = timeline.sets_rolled_by(member, event.by)
    return page(request, member, "jumps/dice/roll.html", **context)
