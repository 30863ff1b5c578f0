"""Adding a typed list of gear to a sheet, or buying it."""

from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from campaign.core.amounts import ZERO, counted
from campaign.core.errors import Refused
from campaign.core.http import FORM, page
from campaign.core.text import bidi_isolate, list_names
from campaign.gear import services
from campaign.gear.adding_forms import GearListForm
from campaign.gear.catalog import Catalog
from campaign.gear.catalog_data import PACKS
from campaign.gear.own_items import catalog_of
from campaign.importing.typed_lists import read_list
from campaign.models import Character, Member
from campaign.people.access import campaign_view
from campaign.sheets.access import character_or_404
from campaign.sheets.sheet import SheetItem, walk
from campaign.treasure import trading
from campaign.treasure.paying import price_in_words, purse_in_words
from campaign.treasure.prices import PriceList
from campaign.treasure.purses import purse_of


def _typed_list(request: HttpRequest) -> QueryDict | None:
    """A link can bring a list to preview, but not save one. A pack is added to what is typed."""
    typed = request.POST.copy()
    if request.method != "POST" and "text" in request.GET:
        typed["text"] = request.GET["text"]
    if pack := PACKS.get(typed.get("pack", "")):
        typed["text"] = f"{typed.get('text', '')}\n{pack}".strip()
    return typed if typed or request.method == "POST" else None


def _packs(character: Character) -> list[tuple[str, Decimal]]:
    """Each starting pack, with what it costs."""
    listed = PriceList.of(character.campaign)
    return [
        (name, sum((listed.price_of(item) or ZERO for item in walk(_in_pack(text))), ZERO))
        for name, text in PACKS.items()
    ]


@cache
def _in_pack(text: str) -> tuple[SheetItem, ...]:
    return read_list(text, Catalog()).items


def _add_list(member: Member, form: GearListForm) -> str:
    """Returns what was done, in words."""
    character, bill, things = form.character, form.bill, counted(len(form.rows), "item")
    if "pay" not in form.data:
        services.add_items(member, character=character, items=form.items)
        return f"Added {things} to {character}."
    if not (bill and bill.was_shown):
        raise Refused("Nothing is bought yet. These are new prices, so check them first.")
    if bill.faults:
        raise Refused("Nothing is bought yet. Each thing needs its price, which may be 0.")
    changed = trading.buy(member, character=character, items=form.items, prices=bill.prices)
    kept = f" The campaign remembers your price for {list_names(map(bidi_isolate, changed))}."
    return f"{character} bought {things} for {price_in_words(bill.total)}.{kept * bool(changed)}"


def _after_adding(form: GearListForm) -> dict[str, Any]:
    now, items, bill = form.character.jumper(), form.items, form.bill
    worn = next((item for item in items if item.is_worn_suit), None)
    burden = replace(now.burden.plus(items), armor=worn.armor if worn else now.burden.armor)
    context = {"now": now, "after": replace(now, burden=burden), "worn": worn, "bill": bill}
    if bill and not bill.shortfall:
        context["paid"] = replace(
            now, burden=replace(burden, other=burden.other - bill.lightens_by)
        )
    return context


@campaign_view(FORM)
def add_list(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    form = GearListForm(
        _typed_list(request), character=character, known=catalog_of(member.campaign)
    )
    if form.is_valid() and form.is_ready:
        with form.showing_refusals():
            messages.success(request, _add_list(member, form))
            return redirect(character)
    context = _after_adding(form) if form.read else {}
    context["was_not_saved"] = "save" in form.data or "pay" in form.data
    context |= {"character": character, "form": form, "packs": _packs(character)}
    context["purse"] = purse_in_words(purse_of(character))
    return page(request, member, "campaign/gear/gear_list.html", **context)
