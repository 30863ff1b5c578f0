"""Importing characters from a file, with a preview of how each would jump."""

from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst
from pydantic import TypeAdapter

from campaign.core.amounts import counted
from campaign.core.errors import Refused, quoted
from campaign.core.http import ACT, FORM, page
from campaign.gear.own_items import remembered
from campaign.importing.reading import Reading
from campaign.importing.review_forms import SKIP, ReviewForm, review_forms
from campaign.importing.services import CharacterImport, import_characters
from campaign.importing.upload_forms import ColumnsForm, ReadingForm, Source, UploadForm
from campaign.models import Member
from campaign.people.access import campaign_view, report_success
from jumps.rules.services import version_in_force

# What was read travels in the review page, signed, so that nothing is stored until it is saved.
_READING = TypeAdapter(Reading)
_SALT = "farledge.import"


def _review(
    request: HttpRequest, member: Member, reading: Reading, forms: list[ReviewForm], **context: Any
) -> HttpResponse:
    data = _READING.dump_python(reading, mode="json", by_alias=True, exclude_defaults=True)
    notes: dict[str, list[str]] = {}
    only_name = f"{quoted(reading.found[0].sheet.name)}: " if len(reading.found) == 1 else ""
    for verb, note, is_important in reading.account():
        told = capfirst(note.removeprefix(only_name))
        told = f"Ignored: {told}" if is_important and verb == "Ignored" else told
        notes.setdefault("" if is_important else verb, []).append(told)
    context |= {"reading": reading, "forms": forms, "important": notes.pop("", []), "notes": notes}
    context["signed"] = signing.dumps(data, salt=_SALT, compress=True)
    context["rule"] = version_in_force(member.campaign).rule
    return page(request, member, "farledge/pages/import_review.html", **context)


def _preview_or_ask(
    request: HttpRequest, member: Member, form: ReadingForm, columns: ColumnsForm
) -> HttpResponse:
    if form.reading:
        forms = review_forms(member, form.reading, None)
        return _review(request, member, form.reading, forms, columns=columns)
    return page(request, member, "farledge/pages/import_columns.html", form=form, columns=columns)


def _start_over(request: HttpRequest, member: Member) -> HttpResponse:
    messages.error(request, "That preview is no longer valid. Upload the file again.")
    return redirect("import-characters", member.campaign_id)


@campaign_view(FORM)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    own_items = remembered(member.campaign) if request.method == "POST" else {}
    form = UploadForm.of(request, own_items=own_items)
    form.is_valid()
    if not (form.reading or form.question):
        return page(request, member, "farledge/pages/import.html", form=form)
    return _preview_or_ask(request, member, form, ColumnsForm(source=form.source, own_items={}))


@campaign_view(ACT)
def read_again(request: HttpRequest, member: Member) -> HttpResponse:
    if not (source := Source.unsigned(request.POST.get("source", ""))):
        return _start_over(request, member)
    form = ColumnsForm(request.POST, source=source, own_items=remembered(member.campaign))
    form.is_valid()
    return _preview_or_ask(request, member, form, form)


@campaign_view(ACT)
def review(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        reading = _READING.validate_python(
            signing.loads(request.POST.get("reading", ""), salt=_SALT)
        )
    except signing.BadSignature:
        return _start_over(request, member)
    forms, problem = review_forms(member, reading, request.POST), ""
    if not all(form.is_valid() for form in forms):
        problem = "Nothing was saved. Correct the fields marked below."
    elif "save" in request.POST and any(form.is_unseen_update for form in forms):
        problem = "Nothing is saved yet. Look at what would change, then import."
    elif "save" in request.POST:
        arrivals = [form.arrival for form in forms if form.chosen != SKIP]
        try:
            _refuse_double_updates(forms)
            saved = import_characters(member, arrivals=arrivals)
        except Refused as refusal:
            forms = review_forms(member, reading, request.POST)
            problem = f"Nothing was saved. {refusal}"
        else:
            report_success(request, member, _outcome(arrivals))
            return redirect(saved[0] if len(saved) == 1 else member.campaign)
    source = Source.unsigned(request.POST.get("source", ""))
    columns = source and ColumnsForm(source=source, own_items={})
    return _review(request, member, reading, forms, problem=problem, columns=columns)


def _outcome(arrivals: list[CharacterImport]) -> str:
    updated = sum(bool(arrival.updates) for arrival in arrivals)
    counts = {"imported": len(arrivals) - updated, "updated": updated}
    done = (f"{verb} {counted(count, 'character')}" for verb, count in counts.items() if count)
    return f"{' and '.join(done).capitalize()}."


def _refuse_double_updates(forms: list[ReviewForm]) -> None:
    targets = [form.arrival.updates for form in forms if form.arrival.updates]
    for target in (target for target in targets if targets.count(target) > 1):
        raise Refused(f"Two of these would update {target}. Choose one.")
