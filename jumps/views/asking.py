"""Choosing a jump, with its odds in view."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.models import Character, Member
from campaign.rules.sheet import at_hand
from campaign.views.access import FORM, campaign_view, character_or_404, page, revision_seen
from jumps import lookups, positions, turns
from jumps.assessment import Ruling, assess, best_at, lightened, visible_gap
from jumps.forms.jumps import AskForm, drops_code
from jumps.models import Jump, Obstacle
from jumps.rules import advice
from jumps.rules.places import Position
from jumps.rules.ruleset import Kind, RuleSet
from jumps.services import requests
from jumps.views.access import obstacle_or_404

MOST_OFFERED = 3


def _usual_kind(character: Character, obstacle: Obstacle | None, rule: RuleSet) -> Kind:
    if obstacle:
        return best_at(obstacle, character.jumper(), rule, None).terms.kind
    return "running" if "running" in rule.kinds else rule.kinds[0]


def _preview(
    member: Member, form: AskForm, character: Character, obstacle: Obstacle | None, rule: RuleSet
) -> dict[str, Any]:
    """As much as can be said from what has been filled in so far."""
    data = form.cleaned_data if form.is_bound else {}
    kind, drops = data.get("kind") or form.initial["kind"], data.get("leave") or {}
    terms = (form.ruling() if data else Ruling()).terms(kind, obstacle)
    gap = visible_gap(member, obstacle) if obstacle else data.get("gap")
    now = assess(lightened(character, drops), rule, terms, gap, form.manner())
    # A secret jump cannot leave gear behind.
    is_open = not (character.is_hidden or data.get("secret"))
    advise = is_open and gap is not None and advice.could_help(now.jumper, rule, terms, gap)
    items = character.jumper(character.inventory()) if advise or drops else None
    carried = {item.ref: item for item in at_hand(items.sheet.items)} if items and drops else {}
    drops = {ref: count for ref, count in drops.items() if ref in carried}
    suggestions = []
    if advise and items and gap is not None:
        laden = advice.after_dropping(items, drops).with_passenger(now.passenger)
        suggestions = advice.suggest(laden, rule, terms, gap)
    return {
        "now": now,
        "leave": drops_code(drops),
        "leaving": [advice.describe(carried[ref], count) for ref, count in drops.items()],
        "suggestions": [
            (each, drops_code(advice.combined(drops, each.drops))) for each in suggestions
        ],
    }


def _submit(
    request: HttpRequest,
    member: Member,
    form: AskForm,
    character: Character,
    obstacle: Obstacle | None,
) -> Jump:
    data, manner = form.cleaned_data, form.manner()
    ask = requests.Ask(
        character,
        data["kind"],
        data.get("gap"),
        obstacle,
        note=data["note"],
        drops=data["leave"],
        faces=data.get("faces", ()),
        secret=data.get("secret", False),
        client_seed=data["client_seed"],
        commitment=data["commitment"],
        seen=revision_seen(request),
        roped=manner.roped,
        passenger=manner.passenger,
    )
    if data["seen"] and "form_key" not in request.POST:
        # With no key to go by, the same request from the same page is a double tap.
        ask = replace(ask, idempotency_key=f"page {data['seen']} {ask.digest}")
    if member.is_gm:
        return requests.jump_now(member, ask, form.ruling())
    return requests.request_jump(member, ask)


@campaign_view(FORM)
def ask(request: HttpRequest, member: Member, ref: str, obstacle_ref: str = "") -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    obstacle = obstacle_or_404(member, obstacle_ref) if obstacle_ref else None
    rule = lookups.version_in_force(member.campaign).rule
    posted = request.POST.copy() if request.method == "POST" else None
    is_preview = posted is not None and ("preview" in posted or "leave_instead" in posted)
    if posted and "leave_instead" in posted:
        posted["leave"] = request.POST["leave_instead"]
    party = positions.of_everyone(member, obstacle) if obstacle else {}
    position = party.pop(character, Position())
    form = AskForm(
        posted,
        member=member,
        obstacle=obstacle,
        kinds=tuple(k for k in rule.kinds if not obstacle or k in obstacle.kinds),
        initial={"kind": _usual_kind(character, obstacle, rule)},
        is_preview=is_preview,
        companions=[c for c, at in party.items() if at.place == position.place and not c.is_hidden],
    )
    is_sent = form.is_valid() and not is_preview
    approved, manner = obstacle and requests.approver(obstacle, character), form.manner()
    needs_the_gm = manner.roped or manner.passenger or form.data.get("faces")
    if is_sent and "waits" in request.POST and approved and not (needs_the_gm or member.is_gm):
        # Without JavaScript, the button still said that it would only ask.
        messages.warning(request, "As it now is, this rolls at once. Check the odds, then roll.")
    elif is_sent and form.is_ready_to_roll():
        with form.showing_refusals():
            return redirect(_submit(request, member, form, character, obstacle))
    calls = (
        turns.jump_calls(obstacle.calls.filter(character=character))
        if obstacle and approved
        else []
    )
    is_called = (
        obstacle and not position.is_on_a_side and obstacle.calls.filter(character=character)
    )
    in_play = lookups.obstacles(member).filter(closed=False, draft=False).order_by("-pk")
    offered = [] if obstacle else list(in_play[:MOST_OFFERED])
    if offered:
        form.fields["gap"].widget.attrs["autofocus"] = False
    pending = lookups.jumps(member).filter(character=character, status=Jump.Status.PENDING)
    return page(
        request,
        member,
        "jumps/ask.html",
        form=form,
        character=character,
        obstacle=obstacle,
        pending=pending.values_list("ref", flat=True).first(),
        rolls_at_once=member.is_gm or bool(approved and not needs_the_gm),
        needs_the_gm=needs_the_gm,
        position=position,
        can_set_out=member.is_gm or position.is_on_a_side or bool(is_called),
        offered=offered,
        said=[each.event for each in calls if each.event.note],
        **_preview(member, form, character, obstacle, rule),
    )
