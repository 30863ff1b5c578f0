"""Importing characters from a file, with a preview of how each would jump."""

from functools import partial

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from pydantic import TypeAdapter

from campaign import visibility
from campaign.files.reading import Reading
from campaign.forms.imports import MOST_CORRECTABLE_ITEMS, SKIP, ReviewForm, UploadForm
from campaign.models import Member
from campaign.rules.amounts import counted
from campaign.rules.errors import Refused
from campaign.rules.sheet import walk
from campaign.services.imports import import_characters
from campaign.views.access import (
    ACT,
    FORM,
    campaign_view,
    page,
    report_success,
)
from jumps import lookups

# What was read travels in the review page, signed, so that nothing is stored until it is saved.
_READING = TypeAdapter(Reading)
_SALT = "farledge.import"


def _forms(member: Member, reading: Reading, posted: QueryDict | None) -> list[ReviewForm]:
    items = sum(1 for found in reading.found for _ in walk(found.sheet.items))
    form = partial(
        ReviewForm,
        posted,
        member=member,
        present={c.ref: c for c in visibility.characters(member).order_by("name")},
        players={m.name.casefold(): m.ref for m in member.campaign.members.filter(left_at=None)},
        with_items=items <= MOST_CORRECTABLE_ITEMS,
    )
    return [form(found=found, prefix=f"c{n}") for n, found in enumerate(reading.found)]


def _review(
    request: HttpRequest,
    member: Member,
    reading: Reading,
    forms: list[ReviewForm],
    problem: str = "",
) -> HttpResponse:
    data = _READING.dump_python(reading, mode="json", by_alias=True, exclude_defaults=True)
    signed = signing.dumps(data, salt=_SALT, compress=True)
    context = {"reading": reading, "forms": forms, "signed": signed, "problem": problem}
    context["rule"] = lookups.version_in_force(member.campaign).rule
    return page(request, member, "farledge/pages/import_review.html", **context)


@campaign_view(FORM)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm.of(request)
    if form.is_valid():
        return _review(request, member, form.reading, _forms(member, form.reading, None))
    return page(request, member, "farledge/pages/import.html", form=form)


@campaign_view(ACT)
def review(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        reading = _READING.validate_python(
            signing.loads(request.POST.get("reading", ""), salt=_SALT)
        )
    except signing.BadSignature:
        messages.error(request, "That preview is no longer valid. Upload the file again.")
        return redirect("import-characters", member.campaign_id)
    forms, problem = _forms(member, reading, request.POST), ""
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
            forms, problem = _forms(member, reading, request.POST), f"Nothing was saved. {refusal}"
        else:
            report_success(request, member, f"Imported {counted(len(saved), 'character')}.")
            return redirect(saved[0] if len(saved) == 1 else member.campaign)
    return _review(request, member, reading, forms, problem)


def _refuse_double_updates(forms: list[ReviewForm]) -> None:
    targets = [form.arrival.updates for form in forms if form.arrival.updates]
    for target in (target for target in targets if targets.count(target) > 1):
        raise Refused(f"Two of these would update {target}. Choose one.")
