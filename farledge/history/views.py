from itertools import chain

from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from campaign.core.http import FORM, READ, Gone, attachment, page, site_address
from campaign.log import visibility
from campaign.log.chain import fresh_receipt
from campaign.models import Member
from campaign.models.history import Topic
from campaign.nights.lookups import Night, Nights
from campaign.people.access import campaign_view
from farledge.history import audit as auditing
from farledge.history import downloads, filters, folding, summary
from farledge.history import fairness as statistics
from farledge.history.forms import FilterForm, PageForm, VerifyForm
from jumps.proof import verify as proof
from jumps.proof.events import CampaignRestored
from jumps.rolls import timeline

MOST_RECEIPTS = 20
NIGHTS_A_PAGE = 20
CONTENT_TYPES = {"jsonl": "application/jsonl", "csv": "text/csv; charset=utf-8"}


@campaign_view(READ)
def history(request: HttpRequest, member: Member) -> HttpResponse:
    nights = Nights(member.campaign)
    form = FilterForm(request.GET, member=member, nights=nights)
    entries, before = filters.page_of(member, form.cleaned_data) if form.is_valid() else ([], None)
    # A search or a link shows each entry that it found, so that none hides in a fold.
    is_folded = not (form.data.get("text") or form.data.get("entries"))
    by_night = folding.by_night(nights, entries, folded=is_folded)
    context = {"form": form, "entries": entries, "nights": by_night, "before": before}
    return page(request, member, "farledge/history/history.html", is_folded=is_folded, **context)


@campaign_view(READ)
def nights(request: HttpRequest, member: Member) -> HttpResponse:
    end, every = PageForm(request.GET).end or member.campaign.revision + 1, Nights(member.campaign)
    found: list[Night] = []
    entry = visibility.entries(member).filter(seq__lt=end).order_by("seq").last()
    while entry and len(found) < NIGHTS_A_PAGE:
        found.append(every.night_of(member, entry))
        entry = found[-1].earlier
    before = entry.seq + 1 if entry else None
    return page(request, member, "farledge/history/nights.html", nights=found, before=before)


@campaign_view(READ)
def night(request: HttpRequest, member: Member, seq: int) -> HttpResponse:
    """The night that an entry belongs to."""
    entry = get_object_or_404(visibility.entries(member), seq=seq)
    found = Nights(member.campaign).night_of(member, entry)
    told, link = summary.of_span(member.campaign, found.span), site_address(request) + request.path
    copies = told.copies(f"{member.campaign}: {found.title}", link) if told.sections else {}
    context = {"night": found, "summary": told, "copies": copies}
    return page(request, member, "farledge/history/night.html", **context)


@campaign_view(READ)
def entry(request: HttpRequest, member: Member, seq: int) -> HttpResponse:
    found = get_object_or_404(member.campaign.entries.select_related("seal", "gap_seal"), seq=seq)
    if not visibility.sees_behind(member, found.seal):
        raise Gone(f"Entry {seq} is sealed", "Only a GM can read it, unless they reveal it.")
    (entry,) = timeline.for_member(member, [found])
    context = {"entry": entry, "receipt": found.receipt, "line": visibility.line(member, found)}
    return page(request, member, "farledge/history/entry.html", **context)


@campaign_view(READ, gm=True)
def audit(request: HttpRequest, member: Member) -> HttpResponse:
    found = auditing.audit(member, PageForm(request.GET).end)
    return page(request, member, "farledge/history/audit.html", audit=found)


@campaign_view(READ)
def fairness(request: HttpRequest, member: Member) -> HttpResponse:
    """Links to this have been posted."""
    return redirect(reverse("verify", args=[member.campaign_id]) + "#fairness")


@campaign_view(FORM)
def trust(request: HttpRequest, member: Member) -> HttpResponse:
    form, context = VerifyForm.of(request), dict[str, object]()
    if form.is_valid():
        pasted = filter(None, [form.cleaned_data["receipt"]])
        with form.showing_refusals():
            try:
                report = proof.verify(
                    downloads.json_lines(member.campaign, member), receipts=pasted
                )
                context = {"report": report, "limits": list(report.limits())}
            except proof.BadEntry as broken:
                context = {"broken": broken}
    if "broken" not in context:
        context |= {"fairness": statistics.fairness(member), "recent": statistics.RECENT_ROLLS}
    return page(request, member, "farledge/history/trust.html", form=form, **context)


@campaign_view(READ)
def receipts(request: HttpRequest, member: Member) -> HttpResponse:
    """The receipts of the entries that `witness.js` asks for. It never says what it remembers."""
    asked = request.GET.getlist("entry")[:MOST_RECEIPTS]
    numbers = [int(seq) for seq in asked if seq.isdecimal() and len(seq) <= 15]
    entries = member.campaign.entries.order_by("-seq")
    restores = entries.filter(topic=Topic.RULES, kind=CampaignRestored.kind)
    held = entries.filter(seq__in=numbers).values_list("seq", "prev", "body")
    return JsonResponse(
        {
            "receipts": [fresh_receipt(*entry) for entry in held],
            "restored_at": restores.values_list("at", flat=True).first(),
        }
    )


@campaign_view(READ)
def download(request: HttpRequest, member: Member, extension: str) -> StreamingHttpResponse:
    # Without a byte-order mark, Excel misreads accented names.
    start = ["\ufeff"] if extension == "csv" else []
    return StreamingHttpResponse(
        chain(start, downloads.FORMATS[extension](member.campaign, member)),
        content_type=CONTENT_TYPES[extension],
        headers=attachment(f"{member.campaign.name} history", extension),
    )
