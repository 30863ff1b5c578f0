"""One jump's page, from request to result, with its ruling and its correction."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.models import Member
from campaign.views.access import (
    FORM,
    READ,
    campaign_view,
    page,
    revision_seen,
)
from campaign.visibility import event_for
from jumps import lookups, queue, timeline
from jumps.assessment import Assessment, assess, assess_request, revision_of
from jumps.entries.jump_requests import (
    AssessedJump,
)
from jumps.forms.jumps import CorrectionForm, RulingForm
from jumps.models import Jump
from jumps.rules.ruleset import KINDS
from jumps.services import amendments, requests
from jumps.services.kinds.jump import JUMP
from jumps.services.rolls.recording import WrongStatus
from jumps.views.access import jump_or_404, roll_or_404
from jumps.views.story import story_of


def _ruling_form(request: HttpRequest, member: Member, jump: Jump) -> RulingForm:
    offered = (jump.obstacle or lookups.version_in_force(member.campaign).rule).kinds
    kinds = tuple(kind for kind in KINDS if kind in offered)
    return RulingForm.of(request, member=member, kinds=kinds, initial={"kind": jump.kind})


def _pending(member: Member, jump: Jump, form: RulingForm | None) -> dict[str, Any]:
    version = lookups.version_in_force(member.campaign)
    waiting = queue.waiting(member, jump, version)
    now = waiting.now
    if form and form.is_bound:
        form.is_valid()
        now = assess_request(member, jump, waiting.request, version.rule, form.ruling())
    revision = revision_of(jump, version)
    return {"waiting": waiting, "now": now, "form": form, "revision": revision}


def _second_try(gm: Member, jump: Jump) -> Assessment:
    ask, ruling = JUMP.second_try(gm, jump)
    gap = ruling.gap or (ask.obstacle.gap if ask.obstacle else ask.gap)
    rule = lookups.version_in_force(gm.campaign).rule
    terms = ruling.terms(ask.kind, ask.obstacle)
    return assess(jump.character.jumper(), rule, terms, gap, ask.manner)


def _page(
    request: HttpRequest, member: Member, jump: Jump, form: RulingForm | None
) -> HttpResponse:
    context = story_of(request, member, jump) | {"jump": jump}
    if jump.is_pending:
        context |= _pending(member, jump, form)
    elif first := context.get("first"):
        changes = timeline.sheet_changes_before(member, jump.character.ref, first.seq)
        second_try = _second_try(member, jump) if context["can_roll_again"] else None
        context |= {"sheet_changes": changes, "second_try": second_try}
    return page(request, member, "jumps/jump.html", **context)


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
            faces, revision = form.cleaned_data.get("faces", ()), request.POST.get("revision")
            requests.confirm(
                member, roll=jump, revision=revision, ruling=form.ruling(), faces=faces
            )
            return redirect(jump)
        jump = jump_or_404(member, ref)
    return _page(request, member, jump, form)


@campaign_view(FORM, gm=True)
def correct(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    jump, form = jump_or_404(member, ref), CorrectionForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(
                amendments.correct_gap(
                    member, jump=jump, seen=revision_seen(request), **form.cleaned_data
                )
            )
    gap = event_for(member, jump.entry, AssessedJump).gap
    return page(request, member, "jumps/correct.html", jump=jump, form=form, gap=gap)
