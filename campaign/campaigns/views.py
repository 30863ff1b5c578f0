from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from campaign.campaigns import deleting
from campaign.campaigns.forms import DeleteCampaignForm
from campaign.core.errors import Stale
from campaign.core.http import ACT, FORM, page
from campaign.models import Member
from campaign.models.campaigns import DELETED_KEPT_FOR
from campaign.people.access import campaign_view, member_or_404, signed_in


@campaign_view(FORM, gm=True)
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    form, days = DeleteCampaignForm.of(request, campaign=member.campaign), DELETED_KEPT_FOR.days
    if form.is_valid():
        deleting.delete_campaign(member)
        messages.success(
            request, f"{member.campaign} is deleted. You can bring it back for {days} days."
        )
        return redirect("home")
    return page(request, member, "campaign/campaigns/delete.html", form=form, days=days)


def _gm_of_deleted_or_404(request: HttpRequest, campaign_id: int) -> Member:
    user = signed_in(request)
    if seat := user.seats.able_to_undelete().filter(campaign=campaign_id).first():
        return seat
    raise Stale(f"{member_or_404(user, campaign_id, gm=True).campaign} is not deleted.")


@require_http_methods(ACT)
def undelete(request: HttpRequest, campaign_id: int) -> HttpResponse:
    deleting.undelete_campaign(gm := _gm_of_deleted_or_404(request, campaign_id))
    messages.success(request, f"{gm.campaign} is back, as it was.")
    return redirect(gm.campaign)


@require_http_methods(FORM)
def purge(request: HttpRequest, campaign_id: int) -> HttpResponse:
    gm = _gm_of_deleted_or_404(request, campaign_id)
    form = DeleteCampaignForm.of(request, campaign=gm.campaign)
    if form.is_valid():
        deleting.purge_campaign(gm)
        messages.success(request, f"{gm.campaign} is purged. Backups keep it until they expire.")
        return redirect("home")
    return render(request, "campaign/campaigns/purge.html", {"form": form, "deleted": gm.campaign})
