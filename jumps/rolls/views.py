"""What the page of any roll shows, and the buttons on it."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse

from campaign.core.http import ACT, FORM, go_back, own_address, page, revision_seen, site_address
from campaign.log import visibility
from campaign.log.events import SealLifted
from campaign.log.visibility import event_for
from campaign.models import Member
from campaign.people.access import campaign_view
from jumps.models import Roll
from jumps.proof.guarantees import guarantees
from jumps.rolls import services, timeline
from jumps.rolls.forms import DeclineForm, VoidForm, seeded_by
from jumps.rolls.kind import kind_of
from jumps.rolls.lookups import request_or_404, roll_or_404, visible_rolls
from jumps.rolls.story import RollStory
from jumps.sharing.posts import STYLES, as_post, unfurling
from jumps.sharing.services import own_link
from jumps.sharing.views import posting_context


def _posting(request: HttpRequest, member: Member, roll: Roll, story: RollStory) -> dict[str, Any]:
    post = posting_context(request, own_link(member, roll=roll.ref), roll.get_absolute_url())
    if not roll.is_secret:
        post["share"] = reverse("share-roll", args=[roll.campaign_id, roll.ref])
    if story.is_void:
        return post
    reader = member if roll.is_secret else visibility.PLAYERS
    more = replace(story, viewer=reader).beyond(roll.entry)
    site, public = site_address(request), post["address"] if post["link"] else ""
    copies = {s: as_post(roll.entry, site, s, reader, more=more, link=public) for s in STYLES}
    return post | {"copies": unfurling(copies, public)}


def roll_page_context(request: HttpRequest, member: Member, roll: Roll) -> dict[str, Any]:
    entries = visibility.entries(member).filter(roll_ref=roll.ref).order_by("seq")
    steps = timeline.for_member(member, list(entries))
    story = next((step.story for step in steps if step.story), None)
    event = story.result if story else event_for(member, roll.entry)
    context: dict[str, Any] = {"roll": roll, "event": event, "steps": steps, "story": story}
    context["made"] = story.first if story else roll.entry
    reveal = next((step.seq for step in steps if isinstance(step.event, SealLifted)), None)
    if reveal and roll.seal:
        still_sealed = timeline.still_sealed_before(member.campaign, reveal)
        context |= {"reveal": reveal, "still_sealed": still_sealed}
    if story is None:
        return context
    others: QuerySet[Any] = visible_rolls(member, type(roll))
    reroll = others.filter(replaces=roll).first() if story.is_void else None
    is_open = member.is_gm and story.is_void and not reroll
    objection = kind_of(roll).objection_to_second_try(member, roll) if is_open else ""
    return (
        context
        | _posting(request, member, roll, story)
        | {
            "first": next(step for step in steps if step.makes_a_roll),
            "guarantees": guarantees(story.result),
            "replaced": story.result.replaces and others.filter(ref=story.result.replaces).first(),
            "reroll": reroll,
            "objection": objection,
            "can_roll_again": is_open and not objection,
        }
    )


@campaign_view(ACT, gm=True)
def confirm(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    return go_back(request, services.confirm_roll(member, request_or_404(member, ref)))


@campaign_view(ACT)
def withdraw(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    roll = request_or_404(member, ref)
    return go_back(request, services.withdraw_roll(member, roll, roll.reason_to_withdraw(member)))


@campaign_view(FORM, gm=True)
def decline(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    roll, form = request_or_404(member, ref), DeclineForm.of(request)
    if not form.is_bound and not roll.is_pending:
        return redirect(roll)
    back = own_address(request.GET.get("back", ""))
    if form.is_valid():
        services.decline_roll(member, roll, form.cleaned_data["reason"])
        messages.success(request, f"You declined {roll.character}'s request.")
        return HttpResponseRedirect(back or member.campaign.get_absolute_url())
    return page(request, member, "jumps/rolls/decline.html", roll=roll, form=form, back=back)


@campaign_view(ACT)
def dismiss(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    services.dismiss_answer(member, request_or_404(member, ref))
    return go_back(request, member.campaign)


@campaign_view(FORM, gm=True)
def void(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    roll, form = roll_or_404(member, ref), VoidForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            reason = form.cleaned_data["reason"]
            return redirect(services.void_roll(member, roll, reason, revision_seen(request)))
    kind, context = kind_of(roll), dict[str, object]()
    if roll.status == Roll.Status.ROLLED:
        context["effects"] = kind.effects_of_void(roll) or ["No hit points or places will change."]
        context["objection"] = kind.objection_to_second_try(member, roll)
    elif not form.is_bound:
        return redirect(roll)
    return page(request, member, "jumps/rolls/void.html", roll=roll, form=form, **context)


@campaign_view(ACT, gm=True)
def roll_again(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    roll, seen = roll_or_404(member, ref), revision_seen(request)
    return redirect(services.roll_again(member, roll, seen, **seeded_by(request)))


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    return redirect(services.reveal_roll(member, roll_or_404(member, ref)))
