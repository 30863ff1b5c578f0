"""The sheet, and the edits that are made on it in place."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaign import visibility
from campaign.forms.equipment import (
    AddItemForm,
    CoinsForm,
    HandOverForm,
    ItemForm,
    TotalForm,
    blank_add_form,
    container_choices,
)
from campaign.models import Character, Member
from campaign.rules import catalog
from campaign.rules.errors import Refused
from campaign.rules.sheet import strength_text
from campaign.services import equipment
from campaign.views.access import ACT, FORM, READ, campaign_view, character_or_404, page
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
    form = CoinsForm.of(request, items=character.inventory())
    if form.is_valid():
        with form.showing_refusals():
            counts = {name: form.edits[name] for name in catalog.COIN_NAMES if name in form.edits}
            equipment.set_coins(member, character=character, counts=counts)
            return redirect(character)
    return page(request, member, "campaign/coins.html", character=character, form=form)


@campaign_view(FORM)
def total(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    form = TotalForm.of(request, initial={"total": character.jumper().load})
    if form.is_valid():
        with form.showing_refusals():
            equipment.set_total(member, character=character, total=form.cleaned_data["total"])
            return redirect(character)
    return page(request, member, "campaign/total.html", character=character, form=form)


@campaign_view(FORM)
def item(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    row = get_object_or_404(character.items, ref=item_ref)
    others = visibility.characters(member).filter(status="active").exclude(pk=character.pk)
    posted, giving = request.POST or None, "give-to" in request.POST
    form = ItemForm(None if giving else posted, item=row, items=character.inventory())
    give = HandOverForm(posted if giving else None, others=others.order_by("name"))
    if form.is_valid():
        with form.showing_refusals():
            equipment.update_item(member, character=character, ref=row.ref, **form.edits)
            return redirect(character)
    if give.is_valid():
        with give.showing_refusals():
            equipment.hand_over(member, character=character, ref=row.ref, **give.cleaned_data)
            return redirect(character)
    context = {"character": character, "item": row, "form": form, "give": give}
    return page(request, member, "campaign/item.html", **context, alone=not others.exists())


@campaign_view(ACT)
def delete_item(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    character = character_or_404(member, ref, kept=True)
    equipment.delete_item(member, character=character, ref=item_ref)
    return redirect(character)
