from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from campaign.core.forms import Form
from campaign.core.http import FORM, READ, attachment
from campaign.models import Member
from campaign.people.access import campaign_view, signed_in
from farledge import archive

LARGEST_UPLOAD = 200 * 1024 * 1024


class ArchiveForm(Form):
    file = forms.FileField(
        label="Campaign file", help_text=f"Exported from Farledge, up to {LARGEST_UPLOAD >> 20} MB."
    )


@require_http_methods(FORM)
def import_campaign(request: HttpRequest) -> HttpResponse:
    form = ArchiveForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            gm = archive.import_campaign(form.cleaned_data["file"], user=signed_in(request))
            messages.success(request, f"{gm.campaign} is here. Send each player their own link.")
            return redirect("people", gm.campaign_id)
    return render(request, "farledge/archive/import.html", {"form": form})


@campaign_view(READ, gm=True)
def export(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        archive.export_campaign(member.campaign_id),
        content_type="application/jsonl",
        headers=attachment(member.campaign.name, "farledge.jsonl"),
    )
