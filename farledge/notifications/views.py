from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.base import Form
from campaign.models import Member
from campaign.views.access import (
    ACT,
    FORM,
    campaign_view,
    page,
    report_success,
    site_address,
)
from farledge.notifications import webhooks


class WebhookForm(Form):
    address = forms.CharField(
        label="Discord webhook address",
        max_length=500,
        widget=forms.TextInput({"autocomplete": "off", "inputmode": "url"}),
        help_text="In Discord: channel settings, Integrations, Webhooks. It is never shown again.",
    )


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
    return page(request, member, "farledge/notifications/webhook.html", form=form)


@campaign_view(ACT, gm=True)
def remove_webhook(request: HttpRequest, member: Member) -> HttpResponse:
    webhooks.set_webhook(member, address="", site="")
    return redirect("settings", member.campaign_id)
