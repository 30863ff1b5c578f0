"""Changing what a character carries: its items and the total load."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaign.core.amounts import grouped, plain
from campaign.core.errors import Stale
from campaign.core.http import ACT, FORM, READ, number_seen, page
from campaign.core.locking import acting
from campaign.gear import piles, removing, services
from campaign.gear.catalog_data import CATALOG
from campaign.gear.forms import (
    ItemForm,
    MoveItemsForm,
    TotalForm,
)
from campaign.gear.item_lines import ItemLines
from campaign.gear.own_items import remembered
from campaign.models import Character, Item, Member
from campaign.party.roster import recipients
from campaign.people.access import campaign_view, report_success
from campaign.sheets.access import character_or_404, source_or_404
from campaign.treasure.services import transfer


@campaign_view(FORM)
def total(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    form = TotalForm.of(request, instance=character)
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            if edits := form.edits():
                services.set_total(actor, character=character, **edits)
            return redirect(character)
    return page(request, member, "campaign/gear/total.html", character=character, form=form)


def _save_item(member: Member, item: Item, form: ItemForm) -> None:
    character, moved = item.character, item.ref
    with acting(member) as actor:
        edits = form.edits()
        if edits.keys() & {"dropped", "inside", "worn"}:
            piles.check_reach(actor, piles.current_item(character, moved, viewer=actor))
        if inside := edits.get("inside"):
            piles.check_reach(actor, piles.current_item(character, inside, viewer=actor))
        if form.moves_only_some(edits):
            count = edits.pop("quantity")
            moved = services.split_stack(actor, character=character, ref=moved, quantity=count)
        services.update_item(actor, character=character, ref=moved, **edits)


def _item_gone(
    request: HttpRequest, member: Member, character: Character, ref: str
) -> HttpResponse:
    fate = piles.what_became_of(member, ref, on=character)
    if not (fate or character.is_draft):
        raise Http404
    messages.warning(request, f"{character} no longer has that item. {fate}")
    return redirect(character)


@campaign_view(FORM)
def item(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    if (row := character.items.filter(ref=item_ref).first()) is None:
        return _item_gone(request, member, character, item_ref)
    form = ItemForm.of(request, item=row, member=member)
    if form.is_valid():
        with form.showing_refusals():
            _save_item(member, row, form)
            return redirect(character)
    return page(
        request,
        member,
        "campaign/gear/item.html",
        character=character,
        item=row,
        form=form,
        lying=form.lying,
        held=piles.pieces_inside(row),
    )


@campaign_view(ACT)
def delete_item(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    try:
        seen = number_seen(request, "seen")
        removing.delete_item(member, character=character, ref=item_ref, seen=seen)
    except Stale as refusal:
        messages.error(request, str(refusal))
        return redirect(character)
    return redirect(f"{character.get_absolute_url()}#equipment")  # where Undo is


@campaign_view(READ)
def item_names(request: HttpRequest, member: Member) -> HttpResponse:
    """Suggestions, which a sheet fetches only once someone starts to add an item."""
    names = [*(item.name for item in remembered(member.campaign).values()), *CATALOG["sw"]]
    return render(request, "campaign/gear/_item_names.html", {"names": names})


def _move(member: Member, source: Character, form: MoveItemsForm) -> str:
    """Returns what was done, in words."""
    to, goods, things = form.cleaned_data["to"], form.goods, form.in_words
    if form.is_removing:
        removing.remove_goods(member, character=source, goods=goods)
        return f"Removed {things}."
    if to in form.others:
        transfer(member, source=source, to=form.others[to], goods=goods)
        receiver = character_or_404(member, to)
        now = receiver.jumper()
        burden = f", who now carries {grouped(now.load)} lb at move {plain(now.move)}"
        return f"Moved {things} to {receiver}{'' if receiver.is_stash else burden}."
    if to.startswith("in:"):
        services.pack_goods(member, character=source, goods=goods, inside=to.removeprefix("in:"))
    else:
        where = form.cleaned_data["whereabouts"]
        services.place_goods(member, character=source, goods=goods, place=to, whereabouts=where)
    return f"Moved {things}."


@campaign_view(FORM)
def move_items(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    source = source_or_404(member, ref)
    items, others = source.inventory(), recipients(member, source)
    form = MoveItemsForm.of(
        request,
        member=member,
        source=source,
        items=items,
        others=others,
        initial={"to": request.GET.get("to", "")},
    )
    if form.is_valid():
        with form.showing_refusals():
            with acting(member) as actor:
                form.check_contents(source.inventory())
                done = _move(actor, source, form)
            report_success(request, member, done)
            # Whoever came from a stash to put something in goes back to it.
            came_from = form.others.get(request.GET.get("to", ""))
            return redirect(came_from or f"{source.get_absolute_url()}#equipment")
    lines = ItemLines.for_sheet(source.jumper(), is_editable=False).of(items)
    return page(
        request,
        member,
        "campaign/gear/move.html",
        character=source,
        form=form,
        rows=form.rows(lines),
        held=form.held(items),
        is_editable=source.is_editable_by(member),
    )


@campaign_view(ACT)
def undo(request: HttpRequest, member: Member, ref: str, removal: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    removing.undo_removal(member, character=character, ref=removal)
    return redirect(character)
