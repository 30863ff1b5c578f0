"""A campaign's front page, and the changes to a campaign that reach into its jumps."""

from dataclasses import dataclass
from functools import cached_property

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from campaign import visibility
from campaign.models import Character, Member
from campaign.views.access import (
    ACT,
    FORM,
    READ,
    campaign_view,
    character_or_404,
    page,
    site_address,
)
from campaign.views.imports import attachment
from campaign.views.people import seat_or_404
from jumps import lookups, overview
from jumps.forms.history import WebhookForm
from jumps.history import timeline
from jumps.models import Call, Obstacle, RuleVersion
from jumps.services import archive, webhooks
from jumps.services import table as services

RECENT_ROLLS = 6


@dataclass
class Table:
    """What the front page shows one member."""

    member: Member

    @cached_property
    def version(self) -> RuleVersion:
        return self.member.campaign.rule_versions.latest()

    @cached_property
    def queue(self) -> list[overview.Waiting]:
        return overview.queue(self.member, self.version)

    @cached_property
    def characters(self) -> list[Character]:
        return overview.party(self.member)

    @cached_property
    def active(self) -> list[Character]:
        return [character for character in self.characters if character.is_active]

    @cached_property
    def gone(self) -> list[Character]:
        return [character for character in self.characters if not character.is_active]

    @cached_property
    def has_own(self) -> bool:
        return any(character.is_kept_by(self.member) for character in self.active)

    @cached_property
    def party(self) -> list[overview.Row]:
        asking = {waiting.jump.character_id for waiting in self.queue}
        return [overview.row(self.member, c, self.version, c.pk in asking) for c in self.active]

    @cached_property
    def obstacles(self) -> list[Obstacle]:
        return list(lookups.obstacles(self.member).filter(closed=False).order_by("-pk"))

    @cached_property
    def calls(self) -> list[Call]:
        if not self.obstacles:
            return []
        return list(
            Call.objects.filter(character__owner=self.member).select_related(
                "character", "obstacle"
            )
        )

    @cached_property
    def rolls(self) -> list[timeline.Told]:
        rolls = visibility.entries(self.member).filter(topic="roll").order_by("-seq")
        told = timeline.tell(self.member, list(rolls[:RECENT_ROLLS]))
        return [roll for roll in told if not roll.superseded]


@campaign_view(READ)
def table(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "jumps/table.html", table=Table(member))


@campaign_view(READ)
def news(request: HttpRequest, member: Member) -> HttpResponse:
    """What a page with nothing live on it fetches: new rolls, and the count of things waiting."""
    if request.headers.get("HX-Request"):
        return page(request, member, "base.html")
    return redirect(member.campaign)


@campaign_view(ACT)
def set_status(request: HttpRequest, member: Member, ref: str, status: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    services.set_status(member, character=character, status=status)
    return redirect(character)


@campaign_view(FORM, gm=True)
def remove(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    target = seat_or_404(member, ref)
    if request.method == "POST":
        services.remove_member(member, target=target)
        return redirect("home") if target == member else redirect("people", member.campaign_id)
    return page(request, member, "campaign/remove.html", target=target)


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
            messages.success(request, "Requests and results will now go to Discord.")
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
