"""Adding and editing characters. The sheet's own page is in `farledge.pages`."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from campaign.core.amounts import GOLD_IN, grouped
from campaign.core.errors import Refused, Stale
from campaign.core.http import (
    ACT,
    FORM,
    NOTHING_CHANGED,
    READ,
    attachment,
    go_back,
    page,
    text_seen,
)
from campaign.core.locking import acting
from campaign.importing.formats.character_file import write_character
from campaign.log import visibility
from campaign.models import Character, Member
from campaign.people.access import campaign_view
from campaign.sheets import counts, services
from campaign.sheets.access import character_or_404, editable_character
from campaign.sheets.forms import (
    AnimalForm,
    CharacterForm,
    CountForm,
    EditStashForm,
    NamedRollsForm,
    NewCharacterForm,
    NewStashForm,
)
from campaign.treasure.paying import purse_in_words
from campaign.treasure.purses import purse_of


@campaign_view(FORM)
def new_character(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewCharacterForm.of(request, member=member)
    if request.GET.get("role") == Character.Role.HIRELING:
        form.initial["role"] = Character.Role.HIRELING
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            data = form.cleaned_data
            character = services.create_character(
                actor,
                sheet=form.sheet(),
                owner=data.get("owner"),
                role=data["role"],
                private_notes=data["private_notes"],
            )
            if character.character_class:
                services.give_usual_rolls(actor, character=character)
            messages.warning(request, form.remark())
            return redirect(character)
    return page(request, member, "campaign/sheets/character_form.html", form=form)


@campaign_view(FORM)
def new_stash(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewStashForm.of(request, member=member)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(services.create_character(member, **form.stash()))
    return page(request, member, "campaign/sheets/stash_form.html", form=form)


@campaign_view(FORM)
def new_animal(request: HttpRequest, member: Member) -> HttpResponse:
    form = AnimalForm.of(request)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(services.create_animal(member, sheet=form.sheet()))
    return page(request, member, "campaign/sheets/animal_form.html", form=form)


@campaign_view(FORM)
def edit(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    form: CharacterForm | EditStashForm
    if character.is_stash:
        form, template = (
            EditStashForm.of(request, instance=character),
            "campaign/sheets/stash_form.html",
        )
    else:
        form = CharacterForm.of(request, member=member, character=character)
        template = "campaign/sheets/character_form.html"
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            services.update_character(actor, character=character, **form.edits())
            return redirect(character)
    return page(request, member, template, form=form, character=character)


@campaign_view(FORM)
def named_rolls(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    """With JavaScript, its form opens on the sheet."""
    character = character_or_404(member, ref, editable=True)
    if character.is_stash:
        raise Refused(f"{character} is a stash, and cannot roll.")
    form = NamedRollsForm.of(request, instance=character)
    if form.is_valid():
        with form.showing_refusals(), acting(member) as actor:
            services.update_character(actor, character=character, **form.edits())
            return redirect(character)
    template = "campaign/sheets/named_rolls.html" + "#editor" * ("HX-Request" in request.headers)
    return page(request, member, template, form=form, character=character)


@campaign_view(ACT)
def usual_rolls(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref, editable=True)
    if not services.give_usual_rolls(member, character=character):
        messages.info(request, NOTHING_CHANGED)
    return redirect(character)


@campaign_view(ACT)
def share(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    """Lets the party take a dead companion's things, or stops them."""
    character = character_or_404(member, ref, editable=True)
    with acting(member) as actor:
        if editable_character(actor, character).status != Character.Status.DEAD:
            raise Stale(f"{character} is not dead.")
        is_shared = text_seen(request, "shared") == "yes"
        services.update_character(actor, character=character, shared=is_shared)
    return redirect(character)


@campaign_view(ACT, gm=True)
def reveal(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref)
    services.reveal_character(member, character=character)
    messages.success(request, f"The players can now see {character}.")
    return redirect(character)


@campaign_view(READ)
def download(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    character = character_or_404(member, ref)
    private_notes = visibility.private_notes(member, character)
    sheet = character.sheet(character.inventory(), for_gm=member.is_gm)
    text = write_character(sheet, character.role, private_notes)
    headers = attachment(character.name, "json")
    return HttpResponse(text, content_type="application/json", headers=headers)


@campaign_view(FORM)
def count(request: HttpRequest, member: Member, ref: str, what: str) -> HttpResponse:
    """Changes one number, such as hit points. With JavaScript, its form is a dialog."""
    character, form = character_or_404(member, ref, editable=True), CountForm.of(request, what=what)
    is_in_place = "HX-Request" in request.headers
    if form.is_valid():
        with form.showing_refusals():
            before, now = counts.change_count(
                member, character=character, what=form.what, **form.change
            )
            if before.number + form.change.get("by", 0) < 0 and what in GOLD_IN:
                left = purse_in_words(purse_of(character))
                messages.success(request, f"{character} paid in other coins, and has {left} left.")
            elif now != before.number and not is_in_place:
                change = f"{grouped(before.number)} → {grouped(now)}"
                messages.success(request, f"{character}, {before.name}: {change}.")
            return go_back(request, member.campaign if "from" in request.GET else character)
    if is_in_place and form.errors:
        faults = (fault for faults in form.errors.values() for fault in faults)
        return JsonResponse({"detail": " ".join(map(str, faults))}, status=422)
    now_stands = counts.read_count(member, character_or_404(member, ref), what)
    context = {"character": character, "form": form, "what": what, "count": now_stands}
    return page(request, member, "campaign/sheets/count.html", **context)
