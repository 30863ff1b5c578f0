"""Who may see a character, change them, or take things from them."""

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from campaign.core.locking import Actor
from campaign.log import visibility
from campaign.models import Character, Member

NOT_YOURS = "Only a character's player or a GM can do that."
NOT_SHARED = "That is not shared, so only its player or a GM can take from it."


def character_or_404(member: Member, ref: str, *, editable: bool = False) -> Character:
    character = get_object_or_404(visibility.characters(member), ref=ref)
    if editable and not character.is_editable_by(member):
        raise PermissionDenied(NOT_YOURS)
    return character


def source_or_404(member: Member, ref: str) -> Character:
    """A character or stash that the member may take from."""
    character = character_or_404(member, ref)
    if not character.is_open_to(member):
        raise PermissionDenied(NOT_SHARED)
    return character


def editable_character(actor: Member, character: Character) -> Character:
    """The character as they stand now, if the actor may act for them."""
    current = visibility.characters(actor).filter(pk=character.pk).first()
    if current is None or not current.is_editable_by(actor):
        raise PermissionDenied(NOT_YOURS)
    return current


def source_character(actor: Actor, character: Character) -> Character:
    """The character as they stand under the lock, if the actor may take things from them."""
    current = visibility.characters(actor).filter(pk=character.pk).first()
    if current is None or not current.is_open_to(actor):
        raise PermissionDenied(NOT_SHARED)
    return current
