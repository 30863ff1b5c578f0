"""The sheet, and the edits that are made on it in place."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign import visibility
from campaign.forms.equipment import (
    AddItemForm,
    CoinsForm,
    HandOverForm,
    ItemForm,
    PileForm,
    TotalForm,
    blank_add_form,
    container_choices,
)
from campaign.models import Character, Member
from campaign.rules import catalog
from campaign.rules.errors import Refused, Stale
from campaign.rules.sheet import strength_text
from campaign.services import equipment
from campaign.services.log import acting
from campaign.views.access import (
    ACT,
    FORM,
    READ,
    campaign_view,
    character_or_404,
    page,
    report_success,
)
from campaign.views.lines import lines

QUICK_EDITS: dict[str, dict[str, bool]] = {
    "drop": {"dropped": True},
    "take": {"dropped": False, "stored": False},
    "wear": {"worn": True},
    "doff": {"worn": False},
}


def _sheet(
    request: HttpRequest, member: Member, character: Character, **forms: Any
) -> HttpResponse:
    jumper = character.jumper(character.inventory())
    items = jumper.sheet.items
    kept = character.is_kept_by(member)
    # Only adding an item may replace that form: someone could be typing in it.
    if kept and (
        "HX-Request" not in request.headers or request.headers.get("HX-Trigger") == "add-item"
    ):
        forms.setdefault("add_form", blank_add_form(container_choices(items)))
    return page(
        request,
        member,
        "campaign/sheet.html",
        character=character,
        jumper=jumper,
        strength=strength_text(character.strength, character.exceptional),
        kept=kept,
        carried=list(lines(i for i in items if not (i.dropped or i.stored))),
        elsewhere=list(lines(i for i in items if i.dropped or i.stored)),
        catalog=catalog.CATALOG,
        **forms,
    )


@campaign_view(READ)
def sheet(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    return _sheet(request, member, character_or_404(member, ref))


@campaign_view(FORM)
def add_item(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    form = AddItemForm.of(request, containers=container_choices(character.inventory()))
    if form.is_valid():
        with form.showing_refusals():
            inside = form.cleaned_data["inside"]
            equipment.add_item(member, character=character, item=form.item(), inside=inside)
            return redirect(character)
    return _sheet(request, member, character, add_form=form)


@campaign_view(ACT)
def quick_edit(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    verb, _, item = request.POST.get("do", "").partition(":")
    if not item.isalnum() or verb not in {"use", *QUICK_EDITS}:
        raise Refused("That is not something that can be done to an item.")
    if verb == "use":
        equipment.use_one(member, character=character, ref=item)
    else:
        equipment.update_item(member, character=character, ref=item, **QUICK_EDITS[verb])
    return redirect(character)


@campaign_view(FORM)
def coins(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    form = CoinsForm.of(request, instance=character)
    if form.is_valid():
        with form.showing_refusals():
            with acting(member) as actor:
                edits = form.edits()
                counts = {name: edits[name] for name in catalog.COIN_NAMES if name in edits}
                equipment.set_coins(actor, character=character, counts=counts)
            now = ", ".join(f"{count:,} {name}" for name, count in counts.items())
            report_success(request, member, f"{character} now has {now}.")
            return redirect(character)
    return page(request, member, "campaign/coins.html", character=character, form=form)


@campaign_view(FORM)
def total(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    form = TotalForm.of(request, instance=character)
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            if edits := form.edits():
                equipment.set_total(actor, character=character, **edits)
            return redirect(character)
    return page(request, member, "campaign/total.html", character=character, form=form)


@campaign_view(FORM)
def item(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    row = character.items.filter(ref=item_ref).first()
    if row is None:
        if not (fate := equipment.what_became_of(member, item_ref, on=character)):
            raise Http404
        messages.warning(request, f"{character} no longer has that item. {fate}")
        return redirect(character)
    others = visibility.characters(member).filter(status="active").exclude(pk=character.pk)
    posted, giving = request.POST or None, "give-to" in request.POST
    form = ItemForm(None if giving else posted, item=row, member=member)
    give = HandOverForm(posted if giving else None, others=others.order_by("name"))
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            equipment.update_item(actor, character=character, ref=row.ref, **form.edits())
            return redirect(character)
    if give.is_valid():
        with give.showing_refusals():
            equipment.hand_over(member, character=character, ref=row.ref, **give.cleaned_data)
            count = give.cleaned_data["quantity"] or row.quantity
            given = f"{count:,} × {row}" if count > 1 else row
            messages.success(request, f"Handed {given} to {give.cleaned_data['to']}.")
            return redirect(character)
    context = {"character": character, "item": row, "form": form, "give": give}
    context["held"] = equipment.pieces_inside(row)
    return page(request, member, "campaign/item.html", **context, alone=not others.exists())


@campaign_view(ACT)
def delete_item(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    character, form = character_or_404(member, ref, kept=True), PileForm(request.POST)
    seen = form.cleaned_data["seen"] if form.is_valid() else None
    try:
        equipment.delete_item(member, character=character, ref=item_ref, seen=seen)
    except Stale as refusal:
        messages.error(request, str(refusal))
    return redirect(character)
