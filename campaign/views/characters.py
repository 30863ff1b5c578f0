from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign import visibility
from campaign.files.character_file import write_character
from campaign.forms.characters import CharacterForm, CreatureForm, NewCharacterForm
from campaign.forms.storage import AnimalForm, EditStashForm, NewStashForm
from campaign.models import Character, Member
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
    if request.GET.get("role") == Character.Role.HIRELING:
        form.initial["role"] = Character.Role.HIRELING
    if form.is_valid():
        with form.showing_refusals():
            data = form.cleaned_data
            character = characters.create_character(
                member,
                sheet=form.sheet(),
                owner=data.get("owner"),
                role=data["role"],
                private_notes=data["private_notes"],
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
def new_stash(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewStashForm.of(request, member=member)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(characters.create_character(member, **form.stash()))
    return page(request, member, "campaign/stash_form.html", form=form)


@campaign_view(FORM)
def new_animal(request: HttpRequest, member: Member) -> HttpResponse:
    form = AnimalForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(characters.create_animal(member, sheet=form.sheet()))
    return page(request, member, "campaign/animal_form.html", form=form)


@campaign_view(FORM)
def edit(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    form: CharacterForm | EditStashForm
    if character.is_stash:
        form, template = EditStashForm.of(request, instance=character), "campaign/stash_form.html"
    else:
        form = CharacterForm.of(request, member=member, character=character)
        template = "campaign/character_form.html"
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            characters.update_character(actor, character=character, **form.edits())
            return redirect(character)
    return page(request, member, template, form=form, character=character)


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref)
    characters.reveal_character(member, character=character)
    messages.success(request, f"The players can now see {character}.")
    return redirect(character)


@campaign_view(READ)
def download(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref)
    private_notes = visibility.private_notes(member, character)
    text = write_character(character.sheet(character.inventory()), character.role, private_notes)
    headers = attachment(character.name, "json")
    return HttpResponse(text, content_type="application/json", headers=headers)
