from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.files.character_file import write_character
from campaign.forms.characters import CharacterForm, CreatureForm, NewCharacterForm
from campaign.models import Member
from campaign.services import characters
from campaign.services.locking import acting
from campaign.views.access import (
    ACT,
    FORM,
    READ,
    attachment,
    campaign_view,
    character_or_404,
    page,
)


@campaign_view(FORM)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewCharacterForm.of(request, member=member)
    if form.is_valid():
        with form.showing_refusals():
            data = form.cleaned_data
            character = characters.create_character(
                member, sheet=form.sheet(), owner=data.get("owner"), role=data["role"]
            )
            messages.warning(request, form.remark())
            return redirect(character)
    return page(request, member, "campaign/character_form.html", form=form)


@campaign_view(FORM, gm=True)
def new_creatures(request: HttpRequest, member: Member) -> HttpResponse:
    form = CreatureForm.of(request, member=member)
    if form.is_valid():
        with form.showing_refusals():
            data = form.cleaned_data
            characters.create_creatures(
                member, sheet=form.sheet(), count=data["count"] or 1, hidden=data["hidden"]
            )
            messages.warning(request, form.remark())
            return redirect(member.campaign)
    return page(request, member, "campaign/creature_form.html", form=form)


@campaign_view(FORM)
def edit(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    form = CharacterForm.of(request, member=member, character=character)
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            characters.update_character(actor, character=character, **form.edits())
            return redirect(character)
    return page(request, member, "campaign/character_form.html", form=form, character=character)


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref)
    characters.reveal_character(member, character=character)
    messages.success(request, f"The players can now see {character}.")
    return redirect(character)


@campaign_view(READ)
def download(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref)
    text = write_character(character.sheet(character.inventory()), character.role)
    headers = attachment(character.name, "json")
    return HttpResponse(text, content_type="application/json", headers=headers)
