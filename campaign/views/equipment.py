"""Changing what a character carries: items, coins and the total load."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign import visibility
from campaign.forms.equipment import (
    CoinsForm,
    HandOverForm,
    ItemForm,
    PileForm,
    SplitForm,
    TotalForm,
)
from campaign.models import Member
from campaign.rules import catalog
from campaign.rules.errors import Refused, Stale
from campaign.services import arranging, equipment, piles
from campaign.services.locking import acting
from campaign.views.access import (
    ACT,
    FORM,
    campaign_view,
    character_or_404,
    page,
    report_success,
)

QUICK_EDITS: dict[str, dict[str, bool]] = {
    "drop": {"dropped": True},
    "take": {"dropped": False, "stored": False},
    "wear": {"worn": True},
    "doff": {"worn": False},
}


@campaign_view(ACT)
def quick_edit(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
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
    character = character_or_404(member, ref, editable=True)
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
    character = character_or_404(member, ref, editable=True)
    form = TotalForm.of(request, instance=character)
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            if edits := form.edits():
                equipment.set_total(actor, character=character, **edits)
            return redirect(character)
    return page(request, member, "campaign/total.html", character=character, form=form)


@campaign_view(FORM)
def item(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    row = character.items.filter(ref=item_ref).first()
    if row is None:
        fate = piles.what_became_of(member, item_ref, on=character)
        if not (fate or character.is_draft):
            raise Http404
        messages.warning(request, f"{character} no longer has that item. {fate}")
        return redirect(character)
    others = visibility.characters(member).filter(status="active").exclude(pk=character.pk)
    posted, giving = request.POST or None, "give-to" in request.POST
    splitting = "split-quantity" in request.POST
    form = ItemForm(None if giving or splitting else posted, item=row, member=member)
    split = SplitForm(posted if splitting else None)
    give = HandOverForm(posted if giving else None, others=others.order_by("name"))
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            edits, moved = form.edits(), row.ref
            if inside := edits.get("inside"):
                piles.check_reach(actor, piles.current_item(character, inside, viewer=actor))
            if form.moves_only_some(edits):
                count = edits.pop("quantity")
                moved = arranging.split_stack(actor, character=character, ref=moved, quantity=count)
            equipment.update_item(actor, character=character, ref=moved, **edits)
            return redirect(character)
    if split.is_valid():
        with split.showing_refusals():
            arranging.split_stack(member, character=character, ref=row.ref, **split.cleaned_data)
            return redirect(character)
    if give.is_valid():
        with give.showing_refusals():
            equipment.hand_over(member, character=character, ref=row.ref, **give.cleaned_data)
            count = give.cleaned_data["quantity"] or row.quantity
            given = f"{count:,} × {row}" if count > 1 else row
            messages.success(request, f"Gave {given} to {give.cleaned_data['to']}.")
            return redirect(character)
    context = {"character": character, "item": row, "form": form, "give": give, "split": split}
    context["lying"] = None if member.is_gm else piles.lying_with(row)
    context["held"] = piles.pieces_inside(row)
    return page(request, member, "campaign/item.html", **context, alone=not others.exists())


@campaign_view(ACT)
def delete_item(request: HttpRequest, member: Member, ref: str, item_ref: str) -> HttpResponse:
    character, form = character_or_404(member, ref, editable=True), PileForm(request.POST)
    seen = form.cleaned_data["seen"] if form.is_valid() else None
    try:
        equipment.delete_item(member, character=character, ref=item_ref, seen=seen)
    except Stale as refusal:
        messages.error(request, str(refusal))
        return redirect(character)
    return redirect(f"{character.get_absolute_url()}#equipment")  # where Undo is
