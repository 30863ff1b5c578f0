"""The dice box, rolling from a sheet, rolling up, and calls for a roll."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html

from campaign.core.amounts import counted
from campaign.core.dice.labels import Misspelled
from campaign.core.dice.reading import parse_roll
from campaign.core.dice.words import other_readings
from campaign.core.errors import Refused
from campaign.core.forms import Form
from campaign.core.http import ACT, FORM, READ, go_back, page, text_seen
from campaign.core.locking import acting
from campaign.log.visibility import event_for
from campaign.models import Member
from campaign.party.roster import pickable
from campaign.people.access import campaign_view
from campaign.sheets.access import character_or_404
from campaign.sheets.forms import CreatureForm
from jumps.dice import calls
from jumps.dice.call_board import board_of, call_or_404
from jumps.dice.events import DiceRolled, RolledUp
from jumps.dice.forms import (
    BoxForm,
    CallForm,
    FinishingForm,
    LevelForm,
    OwnRollsForm,
    RollingForm,
    RollUpForm,
    SheetRollForm,
)
from jumps.dice.odds import odds_of
from jumps.dice.services import (
    DiceAsk,
    RollUpAsk,
    add_creatures,
    finish_character,
    go_up_a_level,
    keep_named_rolls,
    roll_dice,
    roll_from_the_box,
    roll_up_character,
)
from jumps.dice.throwing import GOLD_DICE
from jumps.models import InstantRoll
from jumps.rolls import timeline
from jumps.rolls.lookups import visible_instant_rolls
from jumps.rolls.views import roll_page_context

BOX = "dice-result"


def is_for_the_box(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target") == BOX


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
        return in_the_box(request, member, faults=form.errors, offers=context.get("offers"))
    return page(request, member, template, form=form, **context)


def _hint(typed: str) -> dict[str, Any]:
    try:
        line, label, is_unseen = parse_roll(typed)
    except Misspelled as fault:
        return {"problem": fault.problem, "offers": fault.spellings}
    except Refused as refusal:
        return {"problem": str(refusal)} if typed.strip() else {}
    before, after = "/gr " if is_unseen else "", f" # {label}" if label else ""
    offers = [f"{before}{dice}{after}" for dice in other_readings(line)]
    return {"odds": odds_of(line), "label": label, "is_unseen": is_unseen, "offers": offers}


@campaign_view(READ)
def hint(request: HttpRequest, member: Member) -> HttpResponse:
    """What is shown as dice are typed."""
    if "HX-Request" not in request.headers:
        return redirect("dice", member.campaign_id)
    return page(request, member, "jumps/dice/_hint.html", hint=_hint(request.GET.get("dice", "")))


@campaign_view(FORM)
def box(request: HttpRequest, member: Member) -> HttpResponse:
    form, shown = BoxForm.of(request, member=member), {}
    if form.is_valid():
        ref = form.cleaned_data["roller"]
        character = character_or_404(member, ref, editable=True) if ref else None
        if "preview" in request.POST:
            shown = _hint(form.typed)
        else:
            with form.showing_refusals():
                ask = DiceAsk(character=character, **form.asked())
                return show_result(request, roll_from_the_box(member, ask, form.typed))
    context = {"box": form, "hint": shown, "offers": form.offers}
    return show_form(request, member, form, "jumps/dice/dice.html", **context)


@campaign_view(FORM, gm=True)
def own_rolls(request: HttpRequest, member: Member) -> HttpResponse:
    form = OwnRollsForm.of(request, instance=member)
    if form.is_valid():
        with form.showing_refusals(), acting(member, as_gm=True) as gm:
            if edits := form.edits():
                keep_named_rolls(gm, edits["rolls"])
            messages.success(request, "Your named rolls are in the dice box.")
            return redirect(member.campaign)
    return page(request, member, "jumps/dice/own_rolls.html", form=form)


@campaign_view(FORM)
def from_the_sheet(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    form = SheetRollForm.of(request, member=member)
    context: dict[str, Any] = {"roll_form": form}
    if form.is_valid():
        with form.showing_refusals():
            if "preview" not in request.POST:
                ask = DiceAsk(character=character, **form.asked())
                return show_result(request, roll_dice(member, ask))
            attempt, sheet = form.attempt(), character.sheet()
            context |= {"attempt": attempt, "is_blank": attempt.is_blank_on(sheet)}
            context["odds"] = odds_of(attempt.line(sheet))
    if "preview" in request.POST and "HX-Request" in request.headers:
        return page(request, member, "jumps/dice/_sheet_odds.html", **context)
    if request.headers.get("HX-Trigger") == "sheet-roll":  # which covers the box on a phone
        return in_the_box(request, member, roll_form=form)
    context |= {"character": character, "sheet": character.sheet()}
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


@campaign_view(FORM)
def finish(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character, form = character_or_404(member, ref, editable=True), FinishingForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            finish_character(member, character=character, **form.cleaned_data)
            return redirect(character)
    return page(request, member, "jumps/dice/finish.html", character=character, finishing=form)


@campaign_view(FORM)
def level_up(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    form = LevelForm.of(request, initial={"level": character.level + 1})
    if form.is_valid():
        with form.showing_refusals():
            gained = counted(
                go_up_a_level(member, character=character, **form.cleaned_data), "hit point"
            )
            level = form.cleaned_data["level"]
            messages.success(request, f"{character} is now level {level}, and gained {gained}.")
            return redirect(character)
    return page(request, member, "jumps/dice/level.html", character=character, form=form)


@campaign_view(FORM, gm=True)
def new_creatures(request: HttpRequest, member: Member) -> HttpResponse:
    form = CreatureForm.of(request, member=member)
    if form.is_valid():
        with form.showing_refusals():
            count, hidden = form.cleaned_data["count"] or 1, form.cleaned_data["hidden"]
            add_creatures(
                member, sheet=form.sheet(), count=count, hidden=hidden, hit_dice=form.hit_dice
            )
            messages.warning(request, form.remark())
            return redirect(member.campaign)
    return page(request, member, "campaign/sheets/creature_form.html", form=form)


@campaign_view(READ)
def roll(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    roll = get_object_or_404(visible_instant_rolls(member), ref=ref)
    if is_for_the_box(request):
        return result_in_the_box(request, member, roll)
    context = roll_page_context(request, member, roll)
    if isinstance(event := context["event"], DiceRolled) and context["can_roll_again"]:
        with suppress(Refused):  # its named roll may have left the sheet
            sheet = roll.character.sheet() if roll.character else None
            context["second_try"] = odds_of(event.terms.line(sheet))
    elif isinstance(event, RolledUp) and event.by:
        context["sets"] = timeline.sets_rolled_by(member, event.by)
    return page(request, member, "jumps/dice/roll.html", **context)


@campaign_view(FORM, gm=True)
def new_call(request: HttpRequest, member: Member) -> HttpResponse:
    # A link can fill these in, as an obstacle's board does.
    initial: dict[str, object] = {n: request.GET[n] for n in ("check", "label") if n in request.GET}
    initial |= {"who": request.GET.getlist("who")} if "who" in request.GET else {}
    form = CallForm.of(request, party=pickable(member), initial=initial)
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
    shown = dict(pair.partition(":")[::2] for pair in text_seen(request, "shown").split("|"))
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
    undo = reverse("undo-skip", args=[member.campaign_id, ref, character_ref])
    button = '<button class="small" form="act" formaction="{}">Undo</button>'
    messages.info(request, format_html("{} skips it. " + button, character, undo))
    return go_back(request, call)


@campaign_view(ACT)
def undo_skip(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    call = call_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    calls.undo_skip(member, call=call, character=character)
    return go_back(request, call)
