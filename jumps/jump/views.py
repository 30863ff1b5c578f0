"""Asking for a try with its odds in view, and its page, ruling and correction."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.core.http import FORM, READ, page, revision_seen, text_seen
from campaign.gear.leaving_behind import describe
from campaign.log.visibility import event_for
from campaign.models import Member
from campaign.people.access import campaign_view
from campaign.sheets.access import character_or_404
from campaign.sheets.sheet import at_hand
from jumps.jump import services
from jumps.jump.approach import Approach
from jumps.jump.assessment import (
    Ruling,
    assess,
    assess_request,
    lightened,
    revision_of,
    visible_gap,
)
from jumps.jump.consequences import effects_of_second_try
from jumps.jump.events import AssessedJump
from jumps.jump.forms import AskForm, CorrectionForm, RulingForm, drops_code
from jumps.jump.kind import JUMP
from jumps.jump.what_to_drop import after_dropping, combined, could_help, suggest
from jumps.models import Jump
from jumps.obstacles.lookups import obstacle_or_404
from jumps.rolls import queue, timeline
from jumps.rolls.lookups import jump_or_404, roll_or_404
from jumps.rolls.services import WrongStatus, confirm_roll
from jumps.rolls.views import roll_page_context
from jumps.rules.services import version_in_force


def _preview(form: AskForm) -> dict[str, Any]:
    """The odds and the working, as far as the form has been filled in."""
    approach, data = form.approach, form.cleaned_data if form.is_bound else {}
    character, obstacle, rule = approach.character, approach.obstacle, approach.rule
    kind, drops = data.get("kind") or form.initial["kind"], data.get("leave") or {}
    terms = (form.ruling() if data else Ruling()).terms(kind, obstacle)
    gap = visible_gap(approach.member, obstacle) if obstacle else data.get("gap")
    jumper = lightened(approach.member, character, drops)
    now = assess(jumper, rule, terms, gap, form.manner(), approach.member)
    # A secret try cannot leave gear behind.
    is_open = not (character.is_hidden or data.get("secret"))
    advise = is_open and could_help(now.jumper, now.odds_for)
    items = character.jumper(character.inventory()) if advise or drops else None
    carried = {item.ref: item for item in at_hand(items.sheet.items)} if items and drops else {}
    drops = {ref: count for ref, count in drops.items() if ref in carried}
    suggestions = []
    if advise and items:
        laden = after_dropping(items, drops).with_passenger(now.passenger)
        suggestions = suggest(laden, now.odds_for, now.kind.load_limits(laden, rule))
    return {
        "now": now,
        "leave": drops_code(drops),
        "leaving": [describe(carried[ref], count) for ref, count in drops.items()],
        "suggestions": [(each, drops_code(combined(drops, each.drops))) for each in suggestions],
    }


@campaign_view(FORM)
def ask(request: HttpRequest, member: Member, ref: str, obstacle_ref: str = "") -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    obstacle = obstacle_or_404(member, obstacle_ref) if obstacle_ref else None
    approach = Approach(member, character, obstacle)
    form = AskForm.of(request, approach=approach)
    if form.is_valid() and not form.is_preview:
        if form.would_roll_unannounced:
            messages.warning(
                request, "As it now is, this rolls at once. Check the odds, then roll."
            )
        elif form.is_ready_to_roll():
            with form.showing_refusals():
                asked = form.ask(seen=revision_seen(request))
                if member.is_gm:
                    return redirect(services.jump_now(member, asked, form.ruling()))
                return redirect(services.request_jump(member, asked))
    context = {"form": form, "approach": approach, "character": character, "obstacle": obstacle}
    return page(request, member, "jumps/jump/ask.html", **context, **_preview(form))


def _ruling_form(request: HttpRequest, member: Member, jump: Jump) -> RulingForm:
    obstacle, initial = jump.obstacle, {"kind": jump.kind}
    kinds = obstacle.kind.styles if obstacle else version_in_force(member.campaign).rule.kinds
    return RulingForm.of(request, member=member, kinds=kinds, obstacle=obstacle, initial=initial)


def _pending(member: Member, jump: Jump, form: RulingForm | None) -> dict[str, Any]:
    version = version_in_force(member.campaign)
    waiting = queue.queued_jump(member, jump, version)
    now = waiting.now
    if form and form.is_bound:
        form.is_valid()
        now = assess_request(member, jump, waiting.request, version.rule, form.ruling())
    revision = revision_of(jump, version)
    return {"waiting": waiting, "now": now, "form": form, "revision": revision}


def _page(
    request: HttpRequest, member: Member, jump: Jump, form: RulingForm | None
) -> HttpResponse:
    context = roll_page_context(request, member, jump) | {"jump": jump}
    if jump.is_pending:
        context |= _pending(member, jump, form)
    elif first := context.get("first"):
        changes = timeline.sheet_changes_before(member, jump.character.ref, first.seq)
        context["sheet_changes"] = changes
        if context["can_roll_again"]:
            context |= {
                "second_try": JUMP.assess_second_try(member, jump),
                "moves": effects_of_second_try(jump),
            }
    return page(request, member, "jumps/jump/jump.html", **context)


@campaign_view(READ)
def jump(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    jump = roll_or_404(member, ref)
    if not isinstance(jump, Jump):  # the history links every roll here
        return redirect(jump)
    form = _ruling_form(request, member, jump) if member.is_gm and jump.is_pending else None
    return _page(request, member, jump, form)


@campaign_view(FORM, gm=True)
def confirm_with_ruling(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    """Preview a ruling, or confirm with it."""
    jump = jump_or_404(member, ref)
    form = _ruling_form(request, member, jump)
    if form.is_bound and "preview" not in request.POST and form.is_ready_to_roll():
        if not jump.is_pending:
            raise WrongStatus(jump)
        with form.showing_refusals():
            faces, revision = form.cleaned_data.get("faces", ()), text_seen(request, "revision")
            confirm_roll(member, roll=jump, revision=revision, ruling=form.ruling(), faces=faces)
            return redirect(jump)
        jump = jump_or_404(member, ref)
    return _page(request, member, jump, form)


@campaign_view(FORM, gm=True)
def correct(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    jump = jump_or_404(member, ref)
    form = CorrectionForm.of(request, size=jump.words.size)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(
                services.correct_gap(
                    member, jump=jump, seen=revision_seen(request), **form.cleaned_data
                )
            )
    gap = event_for(member, jump.entry, AssessedJump).gap
    return page(request, member, "jumps/jump/correct.html", jump=jump, form=form, gap=gap)
