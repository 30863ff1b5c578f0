"""The two kinds of roll that are made at once: any dice, and rolling up a character."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, acting
from campaign.core.value_types import validated
from campaign.log.chain import Json
from campaign.log.events import Event
from campaign.log.visibility import event_for
from campaign.models import Campaign, Character, Member
from campaign.sheets.access import editable_character
from campaign.sheets.rule_tables import current_tables
from campaign.sheets.services import (
    check_character_limit,
    create_character,
    create_creatures,
    give_usual_rolls,
    update_character,
)
from campaign.sheets.sheet import MOST_HIT_POINTS, SHEET_FIELDS, NamedRoll, Sheet
from jumps.dice.attempts import ONE_THING, Attempt
from jumps.dice.chances import chances_of
from jumps.dice.events import DiceRolled, DiceVoided, RolledUp, RolledUpVoided, recorded
from jumps.dice.throwing import as_rolled, roll_up, throw_each
from jumps.jump.consequences import apply_ledge_drop, effects_of_void
from jumps.models import InstantRoll, RollCall
from jumps.proof.faces import DiceSource
from jumps.rolls.kind import InstantAsk, InstantFields, InstantKind, Throwing, register
from jumps.rolls.services import roll_at_once

MOST_RECENT = 6


@dataclass(frozen=True, kw_only=True)
class DiceAsk(InstantAsk):
    attempt: Attempt
    shown: str = ""  # the dice that the page gave for it, before any modifier
    call: RollCall | None = None


class DiceKind(InstantKind[DiceAsk]):
    name = "dice"
    rolled: type[DiceRolled] = DiceRolled
    voided: type[DiceVoided] = DiceVoided

    def prepare(self, actor: Actor, roll: InstantRoll, ask: DiceAsk) -> Throwing:
        attempt, sheet = ask.attempt, roll.character.sheet() if roll.character else None
        if attempt.named and attempt.dice and not ask.call:
            raise Refused(ONE_THING)
        if sheet and not ask.call and not ask.replaces and (own := sheet.roll_named(attempt.named)):
            attempt = replace(attempt, named=own.name)
        if ask.shown not in ("", now := str(attempt.unmodified(sheet))):
            change = f"{roll.character}'s sheet has changed: this is now {now}, not {ask.shown}."
            raise Stale(f"{change} Nothing was rolled.")
        line, roll.call = attempt.line(sheet), ask.call
        first = event_for(actor, ask.replaces.entry, DiceRolled) if ask.replaces else None

        def throwing(dice: DiceSource, common: InstantFields) -> DiceRolled:
            return self.rolled(
                **common,
                character=roll.character_mention,
                call=ask.call.ref if ask.call else "",
                first_by=first.own_roller if first else None,
                sheet_check=attempt.check,
                named=attempt.named,
                notation=attempt.dice,
                modifier=attempt.modifier,
                formula=str(line),
                tables=current_tables().version,
                **recorded(chances_of(line), dice.throw(partial(throw_each, line))),
            )

        return throwing

    def void_event(self, gm: Member, roll: InstantRoll, reason: str) -> DiceVoided:
        rolled = event_for(gm, roll.entry, DiceRolled)
        return self.voided(
            roll_ref=roll.ref,
            character=roll.character_mention,
            call=rolled.call,
            first_by=rolled.own_roller,
            sheet_check=rolled.sheet_check,
            named=rolled.named,
            notation=rolled.notation,
            modifier=rolled.modifier,
            note=rolled.note,
            reason=reason,
        )

    def follow_through(self, actor: Actor, roll: InstantRoll) -> None:
        if roll.replaces or roll.status == InstantRoll.Status.VOID:
            apply_ledge_drop(actor, roll)

    def effects_of_void(self, roll: InstantRoll) -> list[str]:
        return effects_of_void(roll, [roll.character] if roll.character else [])

    def second_try(self, gm: Member, roll: InstantRoll, seen: int | None = None) -> DiceAsk:
        first = event_for(gm, roll.entry, DiceRolled)
        if roll.character and seen is not None:
            changes = gm.campaign.entries.filter(character=roll.character.ref, topic="sheet")
            if changes.filter(seq__gt=seen).exists() and (first.sheet_check or first.named):
                raise Stale(f"{roll.character}'s sheet has changed. Check the odds, then roll.")
        return DiceAsk(
            attempt=first.terms,
            note=first.note,
            character=roll.character,
            call=roll.call,
            secret=roll.is_secret,
            blind=roll.is_blind,
            replaces=roll,
        )

    def columns(self, campaign: Campaign, event: Event) -> Json:
        assert isinstance(event, DiceRolled)
        return {"call": campaign.roll_calls.get(ref=event.call) if event.call else None}


DICE = DiceKind()
register(DICE)


def roll_dice(member: Member, ask: DiceAsk) -> InstantRoll:
    return roll_at_once(member, DICE, ask)


def roll_from_the_box(member: Member, ask: DiceAsk, typed: str) -> InstantRoll:
    """What was typed becomes a button, and a secret roll's button stays secret."""
    with acting(member) as actor:
        roll = roll_dice(actor, ask)
        button = [" ".join(typed.split()), roll.is_secret or roll.is_blind]
        # One that is there already keeps its place, so that no button moves under a finger.
        if typed and button not in actor.recent_dice:
            actor.recent_dice = [button, *actor.recent_dice][:MOST_RECENT]
            actor.save(update_fields=["recent_dice"])
        return roll


def keep_named_rolls(member: Member, rolls: tuple[NamedRoll, ...]) -> None:
    """A GM's own. Like private notes, they are not in the history until they are rolled."""
    with acting(member, as_gm=True) as gm:
        gm.named_rolls = [asdict(roll) for roll in rolls]
        gm.save(update_fields=["named_rolls"])


@dataclass(frozen=True, kw_only=True)
class RollUpAsk(InstantAsk):
    name: str


class RollUpKind(InstantKind[RollUpAsk]):
    name, voided = "scores", RolledUpVoided

    def prepare(self, actor: Actor, roll: InstantRoll, ask: RollUpAsk) -> Throwing:
        if roll.seal or roll.result_seal:
            raise Refused("A character is rolled up in the open.")
        check_character_limit(actor.campaign)
        score_dice = actor.campaign.settings.score_dice

        def throwing(dice: DiceSource, common: InstantFields) -> RolledUp:
            rolled = dice.throw(partial(roll_up, score_dice))
            roll.character = create_character(actor, sheet=as_rolled(Sheet(ask.name), rolled))
            return RolledUp(
                **common, character=roll.character.mention, score_dice=score_dice, scores=rolled
            )

        return throwing

    def objection_to_second_try(self, gm: Member, roll: InstantRoll) -> str:
        return "Scores are rolled only into a new sheet. Roll up another character."

    def second_try(self, gm: Member, roll: InstantRoll, seen: int | None = None) -> RollUpAsk:
        raise Refused(self.objection_to_second_try(gm, roll))


ROLL_UP = RollUpKind()
register(ROLL_UP)


def roll_up_character(member: Member, ask: RollUpAsk) -> InstantRoll:
    return roll_at_once(member, ROLL_UP, ask)


def _hit_dice(actor: Actor, ask: DiceAsk) -> list[int]:
    """Each roll's total, which is at least 1."""
    rolled = event_for(actor, roll_dice(actor, ask).entry, DiceRolled)
    return [min(max(each.total, 1), MOST_HIT_POINTS) for each in rolled.thrown]


def _hit_points(actor: Actor, character: Character, typed: int | str, **seeded: Any) -> int:
    if isinstance(typed, int):
        return typed
    ask = DiceAsk(attempt=Attempt(dice=typed), character=character, note="Hit points", **seeded)
    return _hit_dice(actor, replace(ask, secret=character.is_gms_creature))[0]


def finish_character(
    member: Member,
    *,
    character: Character,
    character_class: str,
    hit_points: int | str,
    name: str = "",
    ancestry: str = "",
    client_seed: str = "",
    commitment: str = "",
) -> None:
    """Gives a class, hit points and the usual rolls to one who has just been rolled up."""
    with acting(member) as actor:
        character = editable_character(actor, character)
        if not character.is_unfinished:
            raise Stale(f"{character} already has a class or hit points. Edit the sheet instead.")
        named = {"name": name or character.name, "ancestry": ancestry or character.ancestry}
        update_character(actor, character=character, character_class=character_class, **named)
        seeded = {"client_seed": client_seed, "commitment": commitment}
        hp = _hit_points(actor, character, hit_points, **seeded)
        update_character(actor, character=character, hp=hp, max_hp=hp)
        give_usual_rolls(actor, character=character)


def go_up_a_level(
    member: Member,
    *,
    character: Character,
    level: int,
    hit_points: int | str,
    next_level_xp: int | None = None,
    client_seed: str = "",
    commitment: str = "",
) -> int:
    """Returns the hit points gained. `level` is the new one, as the page gave it."""
    with acting(member) as actor:
        character = editable_character(actor, character)
        if level != character.level + 1:
            raise Stale(f"{character} is now level {character.level}, so nothing was changed.")
        validated(SHEET_FIELDS["level"].type, level)
        if character.max_hp is None:
            raise Refused(f"{character} has no maximum hit points yet. Edit the sheet first.")
        seeded = {"client_seed": client_seed, "commitment": commitment}
        gained = _hit_points(actor, character, hit_points, **seeded)
        gained = min(gained, MOST_HIT_POINTS - max(character.max_hp, character.hit_points))
        figures = {"hp": character.hit_points + gained, "max_hp": character.max_hp + gained}
        character = update_character(
            actor, character=character, level=level, next_level_xp=next_level_xp, **figures
        )
        if (offer := character.usual_offer) and offer.updated:
            give_usual_rolls(actor, character=character)
        return gained


def add_creatures(
    member: Member, *, sheet: Sheet, count: int, hidden: bool, hit_dice: str = ""
) -> None:
    """With `hit_dice`, one secret roll gives each its own hit points."""
    with acting(member, as_gm=True) as gm:
        added = create_creatures(gm, sheet=sheet, count=count, hidden=hidden)
        if hit_dice:
            attempt, note = Attempt(dice=f"{count}x {hit_dice}"), "Hit points of new creatures"
            totals = _hit_dice(gm, DiceAsk(attempt=attempt, note=note, secret=True))
            for creature, hp in zip(added, totals, strict=True):
                update_character(gm, character=creature, hp=hp, max_hp=hp)
