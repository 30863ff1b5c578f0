"""A character's sheet, with its jump ranges, and the form on it that adds an item."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.equipment import (
    AddItemForm,
    container_choices,
)
from campaign.models import Character, Member
from campaign.rules import catalog
from campaign.services import equipment
from campaign.views.access import (
    FORM,
    READ,
    campaign_view,
    character_or_404,
    page,
)
from campaign.views.inventory_lines import lines
from jumps import lookups, timeline
from jumps.call_board import calls_on


def _sheet(
    request: HttpRequest, member: Member, character: Character, **forms: Any
) -> HttpResponse:
    jumper = character.jumper(character.inventory())
    items = jumper.sheet.items
    is_editable = character.is_editable_by(member)
    if is_editable:
        forms.setdefault("add_form", AddItemForm(containers=container_choices(items)))
    return page(
        request,
        member,
        "farledge/pages/sheet.html",
        character=character,
        jumper=jumper,
        rule=lookups.version_in_force(member.campaign).rule,
        scores=replace(jumper.sheet, items=()),
        can_roll=is_editable and character.is_active,
        rolled_up=timeline.rolling_up_of(member, character.ref),
        open_calls=calls_on(member, character) if is_editable else [],
        is_editable=is_editable,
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
    character = character_or_404(member, ref, editable=True)
    form = AddItemForm.of(request, containers=container_choices(character.inventory()))
    if form.is_valid():
        with form.showing_refusals():
            inside = form.cleaned_data["inside"]
            equipment.add_item(member, character=character, item=form.item(), inside=inside)
            return redirect(character)
    return _sheet(request, member, character, add_form=form)
