"""Gear by the armful: adding a list, moving several things, and undoing a removal."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from campaign import visibility
from campaign.entries.sheets import Pile, in_words
from campaign.forms.adding import GearListForm
from campaign.forms.moving import MoveForm
from campaign.models import Character, Member
from campaign.rules.amounts import counted, grouped, plain
from campaign.rules.gear import CATALOG, PACKS
from campaign.services import arranging, equipment, removing, transfers
from campaign.services.own_items import remembered
from campaign.views.access import (
    ACT,
    FORM,
    READ,
    campaign_view,
    character_or_404,
    page,
    report_success,
    source_or_404,
)
from campaign.views.inventory_lines import Lines


@campaign_view(READ)
def item_names(request: HttpRequest, member: Member) -> HttpResponse:
    """Suggestions, which a sheet fetches only once someone starts to add an item."""
    names = [item.name for item in (*remembered(member.campaign).values(), *CATALOG)]
    return render(request, "campaign/_item_names.html", {"names": names})


def _typed_list(request: HttpRequest) -> QueryDict | None:
    """A link can bring a list to preview, but not save one. A pack is added to what is typed."""
    typed = request.POST.copy()
    if request.method != "POST" and "text" in request.GET:
        typed["text"] = request.GET["text"]
    if pack := PACKS.get(typed.get("pack", "")):
        typed["text"] = f"{typed.get('text', '')}\n{pack}".strip()
    return typed if typed or request.method == "POST" else None


@campaign_view(FORM)
def add_list(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    form = GearListForm(_typed_list(request), own=remembered(member.campaign))
    if form.is_valid() and form.is_saving:
        with form.showing_refusals():
            equipment.add_items(member, character=character, items=form.items(character))
            messages.success(request, f"Added {counted(len(form.rows), 'item')} to {character}.")
            return redirect(character)
    context: dict[str, Any] = {"character": character, "form": form, "packs": PACKS}
    if form.rows:
        now, items = character.jumper(), form.items(character)
        worn = next((item for item in items if item.worn and item.armor), None)
        burden = replace(now.burden.plus(items), armor=worn.armor if worn else now.burden.armor)
        context |= {"now": now, "after": replace(now, burden=burden), "worn": worn}
        context["is_unsettled"] = not all(row.item for row in form.rows)
        context["has_changed"] = "save" in form.data and not form.is_saving
    return page(request, member, "campaign/gear_list.html", **context)


def _move(member: Member, source: Character, form: MoveForm) -> str:
    """Returns what was done, in words."""
    to, goods = form.cleaned_data["to"], form.goods
    things = in_words([Pile(name=form.names.get(ref, ""), quantity=n) for ref, n in goods.items()])
    if form.is_removing:
        removing.remove_goods(member, character=source, goods=goods)
        return f"Removed {things}."
    if to in form.others:
        transfers.transfer(member, source=source, to=form.others[to], goods=goods)
        receiver = character_or_404(member, to)
        now = receiver.jumper()
        burden = f", who now carries {grouped(now.load)} lb at move {plain(now.move)}"
        return f"Moved {things} to {receiver}{'' if receiver.is_stash else burden}."
    if to.startswith("in:"):
        arranging.pack_goods(member, character=source, goods=goods, inside=to.removeprefix("in:"))
    else:
        where = form.cleaned_data["whereabouts"]
        arranging.place_goods(member, character=source, goods=goods, place=to, whereabouts=where)
    return f"Moved {things}."


@campaign_view(FORM)
def move(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    source = source_or_404(member, ref)
    items, others = source.inventory(), list(visibility.characters(member).order_by("name"))
    form = MoveForm.of(
        request,
        member=member,
        source=source,
        items=items,
        others=others,
        initial={"to": request.GET.get("to", "")},
    )
    if form.is_valid():
        with form.showing_refusals():
            report_success(request, member, _move(member, source, form))
            # Whoever came from a stash to put something in goes back to it.
            came_from = form.others.get(request.GET.get("to", ""))
            return redirect(came_from or f"{source.get_absolute_url()}#equipment")
    ticked, typed = form.ticked, form.typed
    lines = Lines.for_request(request, source.jumper(), is_editable=False).of(items)
    return page(
        request,
        member,
        "campaign/move.html",
        character=source,
        form=form,
        rows=[(line, line.ref in ticked, typed.get(line.ref, "")) for line in lines],
        is_editable=source.is_editable_by(member),
    )


@campaign_view(ACT)
def merge(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    arranging.merge_stacks(member, character=character)
    return redirect(character)


@campaign_view(ACT)
def undo(request: HttpRequest, member: Member, ref: str, removal: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    removing.undo_removal(member, character=character, ref=removal)
    return redirect(character)
