"""The changes to a campaign and its people that reach into its jumps."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from campaign.forms.campaigns import RemoveMemberForm
from campaign.models import Member
from campaign.rules.errors import Stale
from campaign.views.access import (
    ACT,
    FORM,
    READ,
    attachment,
    campaign_view,
    character_or_404,
    page,
    report_success,
    site_address,
)
from campaign.views.people import seat_or_404
from jumps.forms.history import WebhookForm
from jumps.services import archive, webhooks
from jumps.services import table as services


@campaign_view(ACT)
def set_status(request: HttpRequest, member: Member, ref: str, status: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    try:
        services.set_status(
            member, character=character, status=status, was=request.POST.get("was", "")
        )
    except Stale as refusal:
        messages.error(request, str(refusal))
    return redirect(character)


@campaign_view(FORM, gm=True)
def remove(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    target, form = seat_or_404(member, ref), RemoveMemberForm.of(request)
    # Nobody has had the links through a seat that is still waiting.
    has_invites = target.is_active and member.campaign.invites.usable().exists()
    if form.is_valid():
        revoke = has_invites and form.cleaned_data["invites"] != "keep"
        services.remove_member(member, target=target, revoke_invites=revoke)
        revoked = " The open invite links no longer work." if revoke else ""
        messages.success(request, f"{target} is no longer in the campaign.{revoked}")
        return redirect("home") if target == member else redirect("people", member.campaign_id)
    context = {"target": target, "form": form, "has_invites": has_invites}
    return page(request, member, "campaign/remove.html", **context)


@campaign_view(FORM)
def leave(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        services.remove_member(member, target=member)
        messages.success(request, f"You have left {member.campaign}.")
        return redirect("home")
    other_gms = member.campaign.members.active().filter(is_gm=True).exclude(pk=member.pk)
    return page(request, member, "campaign/leave.html", is_only_gm=not other_gms.exists())


@campaign_view(FORM, gm=True)
def webhook(request: HttpRequest, member: Member) -> HttpResponse:
    form = WebhookForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            webhooks.set_webhook(
                member, address=form.cleaned_data["address"], site=site_address(request)
            )
            report_success(request, member, "Requests and results will now go to Discord.")
            return redirect("settings", member.campaign_id)
    return page(request, member, "jumps/webhook.html", form=form)


@campaign_view(ACT, gm=True)
def remove_webhook(request: HttpRequest, member: Member) -> HttpResponse:
    webhooks.set_webhook(member, address="", site="")
    return redirect("settings", member.campaign_id)


@campaign_view(READ, gm=True)
def export(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        archive.export_campaign(member.campaign_id),
        content_type="application/jsonl",
        headers=attachment(member.campaign.name, "farledge.jsonl"),
    )
