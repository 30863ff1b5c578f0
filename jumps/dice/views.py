"""The dice box, rolling from a sheet, rolling up, and calls for a roll."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaign.core.dice_notation import Notation, parse_roll
from campaign.core.errors import Refused
from campaign.core.forms import Form
from campaign.core.http import ACT, FORM, READ, go_back, page, text_seen
from campaign.log.visibility import event_for
from campaign.models import Member
from campaign.models.history import Topic
from campaign.people.access import campaign_view
from campaign.sheets.access import character_or_404
from campaign.sheets.party import party_of
from jumps.dice import calls
from jumps.dice.call_board import board_of
from jumps.dice.chances import TOO_MANY, chance_of
from jumps.dice.events import DiceRolled, RolledUp
from jumps.dice.forms import BoxForm, CallForm, RollingForm, RollUpForm, SheetRollForm
from jumps.dice.services import DiceAsk, RollUpAsk, roll_dice, roll_from_the_box, roll_up_character
from jumps.dice.throwing import GOLD_DICE
from jumps.models import InstantRoll, RollCall
from jumps.rolls import timeline
from jumps.rolls.lookups import visible_instant_rolls
from jumps.rolls.views import roll_page_context

BOX = "dice-result"
LATEST_DICE = 20


def is_for_the_box(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target") == BOX


def odds_context(notation: Notation, label: str = "") -> dict[str, Any]:
    chance = chance_of(notation)
    too_many = TOO_MANY if notation.comparison and chance is None else ""
    return {"notation": notation, "label": label, "chance": chance, "too_many": too_many}


def in_the_box(request: HttpRequest, member: Member, **context: Any) -> HttpResponse:
    return page(request, member, "jumps/dice/answer.html", **context)


def result_in_the_box(request: HttpRequest, member: Member, roll: InstantRoll) -> HttpResponse:
    return in_the_box(request, member, roll=roll, event=event_for(member, roll.entry))


def show_result(request: HttpRequest, roll: InstantRoll) -> HttpResponse:
    if not is_for_the_box(request):
        return redirect(roll)
    # The roll's own member has their next commitment. A repeat is sent to the Location.
    assert roll.requester
    response = result_in_the_box(request, roll.requester, roll)
    response.status_code, response["Location"] = 201, roll.get_absolute_url()
    return response


def show_form(
    request: HttpRequest, member: Member, form: Form, template: str, **context: Any
) -> HttpResponse:
    if is_for_the_box(request):
        return in_the_box(request, member, faults=form.errors)
    return page(request, member, template, form=form, **context)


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
    latest = timeline.latest_rolls(member, Topic.DICE, LATEST_DICE)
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
    roll = get_object_or_404(visible_instant_rolls(member), ref=ref)
    if is_for_the_box(request):
        return result_in_the_box(request, member, roll)
    context = roll_page_context(request, member, roll)
    if isinstance(event := context["event"], DiceRolled) and context["can_roll_again"]:
        with suppress(Refused):  # its named roll may have left the sheet
            sheet = roll.character.sheet() if roll.character else None
            context["second_try"] = odds_context(event.terms.notation(sheet))
    elif isinstance(event, RolledUp) and event.by:
        context["sets"] = timeline.sets_rolled_by(member, event.by)
    return page(request, member, "jumps/dice/roll.html", **context)


def call_or_404(member: Member, ref: str) -> RollCall:
    return get_object_or_404(member.campaign.roll_calls.select_related("entry"), ref=ref)


@campaign_view(FORM, gm=True)
def new_call(request: HttpRequest, member: Member) -> HttpResponse:
    # A link can fill these in, as an obstacle's board does.
    initial: dict[str, object] = {n: request.GET[n] for n in ("check", "label") if n in request.GET}
    initial |= {"who": request.GET.getlist("who")} if "who" in request.GET else {}
    form = CallForm.of(request, party=party_of(member), initial=initial)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(calls.call_for_roll(member, **form.asked()))
    return page(request, member, "jumps/dice/calls/new.html", form=form)


@campaign_view(READ)
def call_page(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    board = board_of(member, call_or_404(member, ref))
    context = {"board": board, "call": board.call, "event": board.event}
    return page(request, member, "jumps/dice/calls/board.html", **context)


@campaign_view(FORM)
def answer(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    call = call_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    form = RollingForm.of(request, member=member)
    if form.is_valid():
        with form.showing_refusals():
            shown = text_seen(request, "shown")
            try:
                roll = calls.answer_call(
                    member, call=call, character=character, shown=shown, **form.how()
                )
            except calls.AlreadyRolled as late:
                messages.info(request, str(late))
                return redirect(late.roll)
            return show_result(request, roll)
    board = board_of(member, call)
    line = next((line for line in board.lines if line.character == character), None)
    context = {"call": call, "event": board.event, "line": line}
    return show_form(request, member, form, "jumps/dice/calls/answer.html", **context)


@campaign_view(ACT, gm=True)
def roll_for_the_rest(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    call = call_or_404(member, ref)
    shown = dict(pair.partition(":")[::2] for pair in text_seen(request, "shown").split())
    calls.roll_for_the_rest(member, call=call, shown=shown)
    return redirect(call)


@campaign_view(ACT, gm=True)
def end_call(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    calls.end_call(member, call=(call := call_or_404(member, ref)))
    return go_back(request, call)


@campaign_view(ACT, gm=True)
def reveal_call(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    calls.reveal_all(member, call=(call := call_or_404(member, ref)))
    return redirect(call)


@campaign_view(ACT)
def skip(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    call = call_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    calls.end_call(member, call=call, character=character)
    return go_back(request, call)
