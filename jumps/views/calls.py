"""Calling for a roll, and the board that collects the results."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaign.models import Member
from campaign.views.access import ACT, FORM, READ, campaign_view, character_or_404, go_back, page
from jumps import lookups
from jumps.call_board import board_of
from jumps.forms.calls import CallForm
from jumps.forms.dice import AnswerForm
from jumps.models import RollCall
from jumps.services import calls
from jumps.views.dice_box import show_form, show_result


def call_or_404(member: Member, ref: str) -> RollCall:
    return get_object_or_404(member.campaign.roll_calls.select_related("entry"), ref=ref)


@campaign_view(FORM, gm=True)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    # A link can fill these in, as an obstacle's board does.
    initial: dict[str, object] = {n: request.GET[n] for n in ("check", "label") if n in request.GET}
    initial |= {"who": request.GET.getlist("who")} if "who" in request.GET else {}
    form = CallForm.of(request, party=lookups.party(member), initial=initial)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(calls.call_for_roll(member, **form.asked()))
    return page(request, member, "jumps/calls/new.html", form=form)


@campaign_view(READ)
def board(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    board = board_of(member, call_or_404(member, ref))
    context = {"board": board, "call": board.call, "event": board.event}
    return page(request, member, "jumps/calls/board.html", **context)


@campaign_view(FORM)
def answer(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    call = call_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    form = AnswerForm.of(request, member=member)
    if form.is_valid():
        with form.showing_refusals():
            shown = form.cleaned_data["shown"]
            try:
                roll = calls.answer(
                    member, call=call, character=character, shown=shown, **form.how()
                )
            except calls.AlreadyRolled as late:
                messages.info(request, str(late))
                return redirect(late.roll)
            return show_result(request, roll)
    board = board_of(member, call)
    line = next((line for line in board.lines if line.character == character), None)
    context = {"call": call, "event": board.event, "line": line}
    return show_form(request, member, form, "jumps/calls/answer.html", **context)


@campaign_view(ACT, gm=True)
def roll_for_the_rest(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    call = call_or_404(member, ref)
    shown = dict(pair.partition(":")[::2] for pair in request.POST.get("shown", "").split())
    calls.roll_for_the_rest(member, call=call, shown=shown)
    return redirect(call)


@campaign_view(ACT, gm=True)
def end(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    calls.end_call(member, call=(call := call_or_404(member, ref)))
    return go_back(request, call)


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    calls.reveal_all(member, call=(call := call_or_404(member, ref)))
    return redirect(call)


@campaign_view(ACT)
def skip(request: HttpRequest, member: Member, ref: str, character_ref: str) -> HttpResponse:
    call = call_or_404(member, ref)
    character = character_or_404(member, character_ref, editable=True)
    calls.end_call(member, call=call, character=character)
    return go_back(request, call)
