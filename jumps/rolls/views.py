"""What the page of any roll shows, and the buttons on it."""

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
from jumps.rolls.events import Result
from jumps.rolls.forms import DeclineForm, VoidForm
from jumps.rolls.lookups import request_or_404, roll_or_404, visible_rolls
from jumps.sharing.posts import STYLES, as_post, unfurling
from jumps.sharing.services import own_link
from jumps.sharing.views import posting_context


def roll_page_context(request: HttpRequest, member: Member, roll: Roll) -> dict[str, Any]:
    entries = visibility.entries(member).filter(roll_ref=roll.ref).order_by("seq")
    story, event = timeline.for_member(member, list(entries)), event_for(member, roll.entry)
    context: dict[str, Any] = {"roll": roll, "event": event, "story": story}
    reveal = next((entry.seq for entry in story if isinstance(entry.event, SealLifted)), None)
    if reveal and roll.seal:
        still_sealed = timeline.still_sealed_before(member.campaign, reveal)
        context |= {"reveal": reveal, "still_sealed": still_sealed}
    if not isinstance(event, Result):
        return context
    first, site = next(entry for entry in story if entry.status), site_address(request)
    others: QuerySet[Any] = visible_rolls(member, type(roll))
    reader = member if roll.is_secret else visibility.PLAYERS
    styles = STYLES if roll.status == Roll.Status.ROLLED else ()
    reroll = others.filter(replaces=roll).first()
    post = posting_context(request, own_link(member, roll=roll.ref), roll.get_absolute_url())
    public = post["address"] if post["link"] else ""
    copies = {s: as_post(roll.entry, site, s, reader, link=public) for s in styles}
    if not roll.is_secret:
        post["share"] = reverse("share-roll", args=[roll.campaign_id, roll.ref])
    return (
        context
        | post
        | {
            "first": first,
            "guarantees": guarantees(event),
            "copies": unfurling(copies, public),
            "replaced": event.replaces and others.filter(ref=event.replaces).first(),
            "reroll": reroll,
            "can_roll_again": member.is_gm and roll.status == Roll.Status.VOID and not reroll,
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
    return page(request, member, "jumps/rolls/void.html", roll=roll, form=form)


@campaign_view(ACT, gm=True)
def roll_again(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    return redirect(services.roll_again(member, roll_or_404(member, ref), revision_seen(request)))


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    return redirect(services.reveal_roll(member, roll_or_404(member, ref)))
