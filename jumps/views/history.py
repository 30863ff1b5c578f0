from itertools import chain

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404

from campaign import visibility
from campaign.models import Member
from campaign.views.access import FORM, READ, attachment, campaign_view, page
from jumps.forms.history import FilterForm, VerifyForm
from jumps.history import audit as auditing
from jumps.history import export, timeline
from jumps.history import fairness as statistics
from jumps.proof import verify as proof

CONTENT_TYPES = {"jsonl": "application/jsonl", "csv": "text/csv; charset=utf-8"}


@campaign_view(READ)
def history(request: HttpRequest, member: Member) -> HttpResponse:
    form = FilterForm(request.GET, member=member)
    entries, before = timeline.page_of(member, form.cleaned_data) if form.is_valid() else ([], None)
    return page(request, member, "jumps/history.html", form=form, entries=entries, before=before)


@campaign_view(READ)
def entry(request: HttpRequest, member: Member, seq: int) -> HttpResponse:
    found = get_object_or_404(visibility.entries(member), seq=seq)
    (told,) = timeline.tell(member, [found])
    return page(request, member, "jumps/entry.html", told=told, receipt=found.receipt)


@campaign_view(READ, gm=True)
def audit(request: HttpRequest, member: Member) -> HttpResponse:
    context = {"people": auditing.audit(member), "recent": auditing.RECENT_ENTRIES}
    return page(request, member, "jumps/audit.html", **context)


@campaign_view(READ)
def fairness(request: HttpRequest, member: Member) -> HttpResponse:
    context = {"fairness": statistics.fairness(member), "recent": statistics.RECENT_ROLLS}
    return page(request, member, "jumps/fairness.html", **context)


@campaign_view(FORM)
def verify(request: HttpRequest, member: Member) -> HttpResponse:
    form, report = VerifyForm.of(request), None
    if form.is_valid():
        with form.showing_refusals():
            receipts = filter(None, [form.cleaned_data["receipt"]])
            report = proof.verify(export.json_lines(member.campaign, member), receipts=receipts)
    return page(request, member, "jumps/verify.html", form=form, report=report)


@campaign_view(READ)
def download(request: HttpRequest, member: Member, extension: str) -> StreamingHttpResponse:
    # Without a byte-order mark, Excel misreads accented names.
    start = ["\ufeff"] if extension == "csv" else []
    return StreamingHttpResponse(
        chain(start, export.FORMATS[extension](member.campaign, member)),
        content_type=CONTENT_TYPES[extension],
        headers=attachment(f"{member.campaign.name} history", extension),
    )
