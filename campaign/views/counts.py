"""Changing one number on a sheet."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse

from campaign.forms.counts import CountForm
from campaign.models import Member
from campaign.rules.amounts import grouped
from campaign.services import counts
from campaign.views.access import FORM, campaign_view, character_or_404, go_back, page


@campaign_view(FORM)
def count(request: HttpRequest, member: Member, ref: str, what: str) -> HttpResponse:
    """With JavaScript the form is a dialog over another page, which shows the result."""
    character, form = character_or_404(member, ref, editable=True), CountForm.of(request, what=what)
    is_in_place = "HX-Request" in request.headers
    if form.is_valid():
        with form.showing_refusals():
            before, now = counts.change_count(member, character=character, what=what, **form.change)
            if now != before.number and not is_in_place:
                change = f"{grouped(before.number)} → {grouped(now)}"
                messages.success(request, f"{character}, {before.name}: {change}.")
            return go_back(request, character)
    if is_in_place and form.errors:
        faults = (fault for faults in form.errors.values() for fault in faults)
        return JsonResponse({"detail": " ".join(map(str, faults))}, status=422)
    now_stands = counts.read_count(member, character_or_404(member, ref), what)
    context = {"character": character, "form": form, "what": what, "count": now_stands}
    return page(request, member, "campaign/count.html", **context)
