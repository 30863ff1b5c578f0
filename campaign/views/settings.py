from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.campaigns import DeleteCampaignForm, LabelForm
from campaign.models import Member
from campaign.services import campaigns
from campaign.services.locking import acting
from campaign.views.access import FORM, campaign_view, page


@campaign_view(FORM, gm=True)
def label(request: HttpRequest, member: Member) -> HttpResponse:
    form = LabelForm.of(request, instance=member.campaign)
    if form.is_valid():
        with form.showing_refusals(), acting(member) as gm:
            campaigns.set_label(gm, label=form.edits().get("label", gm.campaign.label))
            return redirect(member.campaign)
    return page(request, member, "campaign/label.html", form=form)


@campaign_view(FORM, gm=True)
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    form = DeleteCampaignForm.of(request, campaign=member.campaign)
    if form.is_valid():
        campaigns.delete_campaign(member)
        messages.success(request, f"{member.campaign} is deleted.")
        return redirect("home")
    return page(request, member, "campaign/delete.html", form=form)
