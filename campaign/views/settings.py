from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.campaigns import DeleteCampaignForm, LabelForm, SettingsForm
from campaign.models import Member
from campaign.services import campaigns
from campaign.views.access import FORM, campaign_view, page


@campaign_view(FORM, gm=True)
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    form = SettingsForm.of(request, initial=vars(member.campaign))
    if form.is_valid():
        campaigns.change_settings(member, **form.edits)
        messages.success(request, "Saved.")
        return redirect("settings", member.campaign_id)
    return page(request, member, "campaign/settings.html", form=form)


@campaign_view(FORM, gm=True)
def label(request: HttpRequest, member: Member) -> HttpResponse:
    form = LabelForm.of(request, initial={"label": member.campaign.label})
    if form.is_valid():
        campaigns.set_label(member, label=form.cleaned_data["label"])
        return redirect(member.campaign)
    return page(request, member, "campaign/label.html", form=form)


@campaign_view(FORM, gm=True)
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    form = DeleteCampaignForm.of(request, campaign=member.campaign)
    if form.is_valid():
        campaigns.delete_campaign(member)
        messages.success(request, f"{member.campaign.name} is deleted.")
        return redirect("home")
    return page(request, member, "campaign/delete.html", form=form)
