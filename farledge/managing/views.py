"""Managing a campaign: its settings, removing people, and taking characters out of play."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from campaign.campaigns.forms import SettingsForm
from campaign.campaigns.services import change_settings
from campaign.core.errors import Stale
from campaign.core.http import ACT, FORM, address_warning, page, text_seen
from campaign.core.locking import acting
from campaign.core.text import list_names
from campaign.models import Member
from campaign.people.access import campaign_view, report_success, seat_or_404
from campaign.people.forms import RemoveMemberForm
from campaign.sheets.access import character_or_404
from farledge.managing import services
from farledge.notifications.notices import site_of
from farledge.notifications.webhooks import webhook_of


@campaign_view(ACT)
def set_status(request: HttpRequest, member: Member, ref: str, status: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    try:
        services.set_status(
            member, character=character, status=status, was=text_seen(request, "was")
        )
    except Stale as refusal:
        messages.error(request, str(refusal))
    return redirect(character)


@campaign_view(ACT, gm=True)
def clear_creatures(request: HttpRequest, member: Member) -> HttpResponse:
    """Only those that the page showed."""
    refs, hidden = text_seen(request, "creatures").split(), "hidden" in request.GET
    if cleared := services.clear_creatures(member, refs=refs, hidden=hidden):
        undo = format_html(
            '<button class="small" form="act" formaction="{}" name="creatures" value="{}">'
            "Undo</button>",
            reverse("bring-back-creatures", args=[member.campaign_id], query={"undo": ""}),
            " ".join(creature.ref for creature in cleared),
        )
        messages.info(request, format_html("Cleared {}. {}", list_names(cleared, most=3), undo))
    return redirect(member.campaign)


@campaign_view(ACT, gm=True)
def bring_back_creatures(request: HttpRequest, member: Member) -> HttpResponse:
    refs = " ".join(request.POST.getlist("creatures")).split()
    services.bring_back_creatures(member, refs=refs, as_cleared="undo" in request.GET)
    return redirect(member.campaign)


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
    return page(request, member, "farledge/managing/remove.html", **context)


@campaign_view(FORM)
def leave(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        services.remove_member(member, target=member)
        messages.success(request, f"You have left {member.campaign}.")
        return redirect("home")
    other_gms = member.campaign.members.active().filter(is_gm=True).exclude(pk=member.pk)
    return page(request, member, "farledge/managing/leave.html", is_only_gm=not other_gms.exists())


@campaign_view(FORM, gm=True)
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    form = SettingsForm.of(request, instance=member.campaign)
    if form.is_valid():
        with form.showing_refusals():
            with acting(member) as gm:
                change_settings(gm, **form.edits())
            report_success(request, member, "Saved.")
            return redirect("settings", member.campaign_id)
    webhook = webhook_of(member)
    warning = address_warning(site_of(webhook)) if webhook else ""
    context = {"form": form, "webhook": webhook, "address_warning": warning}
    return page(request, member, "farledge/managing/settings.html", **context)
