"""A character's token: a color and a letter or two, the same on every page."""

import unicodedata
from collections.abc import Iterable

from django.core.cache import cache
from django.utils.html import format_html

from campaign.log.events import Mention
from campaign.models import Campaign, Character

TINTS = 8


def _is_a_picture(letter: str) -> bool:
    """Signs such as ° and ™ come before the sun, and a flag is two symbols."""
    is_symbol = unicodedata.category(letter) == "So" and letter >= "\N{BLACK SUN WITH RAYS}"
    return is_symbol and not unicodedata.name(letter, "").startswith("REGIONAL INDICATOR")


def letters_of(name: str) -> str:
    """There is room for two: Borin is Bo, Kobold 2 is K2, and Kobold 12 is 12. Or for an emoji."""
    words = name.split() or ["?"]
    if words[-1].isdecimal():
        return (words[0][0] * (len(words) > 1) + words[-1])[-2:]
    if emoji := next(filter(_is_a_picture, name), None):
        return emoji
    return words[0][0] + words[-1][0].upper()[0] if len(words) > 1 else words[0][:2]


def tint_of(character_id: int) -> int:
    """The color of a character's token. Those who were added together get different ones."""
    return character_id % TINTS


def drawn(character_id: int, name: str) -> str:
    """The style sheet writes the letters, so that they are not read aloud or copied."""
    tag = '<span class="token tint-{}" data-letters="{}" aria-hidden="true"></span>'
    return format_html(tag, tint_of(character_id), letters_of(name))


def token(character: Character | None) -> str:
    return drawn(character.pk, character.name) if character and not character.is_stash else ""


def tokens_of(campaign: Campaign, mentions: Iterable[Mention]) -> dict[str, str]:
    """By ref. A ref's id never changes, so each is looked up once, and not by every open page."""
    wanted = {f"id:{campaign.pk}:{mention.ref}": mention for mention in mentions}
    ids = cache.get_many(wanted)
    if unknown := {mention.ref: key for key, mention in wanted.items() if key not in ids}:
        rows = campaign.characters.filter(ref__in=unknown).values_list("ref", "pk")
        ids |= (found := {unknown[ref]: pk for ref, pk in rows})
        cache.set_many(found, timeout=None)
    return {wanted[key].ref: drawn(pk, wanted[key].name) for key, pk in ids.items()}


def with_token(character: Character) -> str:
    """A character's token and name, for a label."""
    return format_html("{} {}", token(character), character)
