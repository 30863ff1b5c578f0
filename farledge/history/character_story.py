"""A character's story, from the jumps that stand and the falls that they took."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Q

from campaign.core.amounts import plain
from campaign.core.text import bidi_isolate
from campaign.log import visibility
from campaign.log.visibility import event_for
from campaign.models import Character, Entry, Member
from jumps.dice.events import DiceRolled
from jumps.jump.events import JumpRolled
from jumps.models import Jump
from jumps.rolls.lookups import visible_instant_rolls
from jumps.sharing.posts import path_of

MOST_JUMPS = 1000
KEPT_FOR = 24 * 3600


class Feat(NamedTuple):
    rank: tuple[float, ...]
    figure: str
    where: str
    path: str


class Chapter(NamedTuple):
    """What one jump adds, as far as the reader can see."""

    leap: Feat | None
    fall: Feat | None


@dataclass(frozen=True)
class Story:
    longest_leap: Feat | None
    worst_fall: Feat | None


def _chapter(member: Member, character: Character, entry: Entry) -> Chapter:
    jump = event_for(member, entry, JumpRolled)
    where = f"at {jump.obstacle}" if jump.obstacle else f"at a {plain(jump.gap or 0)} ft gap"
    path, is_own = path_of(entry, jump), jump.character.ref == character.ref
    leap = fall = None
    if is_own and jump.leap is not None:
        leap = Feat((float(jump.leap),), f"{plain(jump.leap)} ft", where, path)
    if jump.obstacle_kind.is_a_fall(jump):
        damage = jump.damage.get(character.ref, 0)
        short = -(jump.spare or 0)
        unhurt = f"{plain(short)} ft short" if short else "Unhurt"
        fall = Feat((damage, float(short)), f"{damage} damage" if damage else unhurt, where, path)
    return Chapter(leap, fall)


def _chapters(member: Member, character: Character) -> list[Chapter]:
    """Oldest first. A result holds a whole sheet, so it is read again only if it is revealed."""
    aboard = Jump.objects.filter(Q(character=character) | Q(passenger=character), status="rolled")
    latest = visibility.only_visible(member, aboard).order_by("-pk")[:MOST_JUMPS]
    rows = latest.values_list("entry", "entry__hash", "entry__gap_seal__lifted")
    wanted = {pk: (digest, member.is_gm or lifted) for pk, digest, lifted in list(rows)[::-1]}
    known = cache.get(key := f"story:{character.campaign_id}:{character.ref}:{member.is_gm}", {})
    if unread := [pk for pk, version in wanted.items() if version not in known]:
        for entry in Entry.objects.filter(pk__in=unread).select_related("seal", "gap_seal"):
            known[wanted[entry.pk]] = _chapter(member, character, entry)
        cache.set(key, {version: known[version] for version in wanted.values()}, KEPT_FOR)
    return [known[version] for version in wanted.values()]


def _drops(member: Member, character: Character) -> Iterator[Feat]:
    """The falls that were no jump."""
    falls = character.moves.filter(place="bottom", told_at__gt=0, roll__gt="")
    if places := dict(falls.values_list("roll", "obstacle__name")):
        for roll in visible_instant_rolls(member).filter(ref__in=places):
            dice = event_for(member, roll.entry, DiceRolled)
            damage, path = max(dice.total or 0, 0), path_of(roll.entry, dice)
            yield Feat(
                (damage, 0), f"{damage} damage", f"at {bidi_isolate(places[roll.ref])}", path
            )


def story_of(member: Member, character: Character) -> Story | None:
    chapters, drops = _chapters(member, character), list(_drops(member, character))
    if not (chapters or drops):
        return None
    leaps = (chapter.leap for chapter in chapters if chapter.leap)
    falls = (*(chapter.fall for chapter in chapters if chapter.fall), *drops)
    longest, worst = (max(f, key=lambda feat: feat.rank, default=None) for f in (leaps, falls))
    return Story(longest, worst)
