"""A player's own characters on the table, with the rolls and supplies that are pinned there."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms
from more_itertools import map_reduce

from campaign.core.forms import Form, Ticks
from campaign.core.text import bidi_isolate, capitalized
from campaign.gear.catalog import is_consumable
from campaign.gear.item_lines import is_usable
from campaign.models import Character, Member
from campaign.models.characters import inventories
from campaign.sheets.sheet import MOST_PINS, SheetItem, at_hand
from jumps.clock.lookups import lightable
from jumps.clock.supplies import supply_named
from jumps.dice.attempts import CHECKS, Attempt, Offer
from jumps.dice.forms import offer_code

MOST_SHOWN = 3  # of a player's characters; the party has them all
USUALLY_PINNED = 3  # rolls, and as many supplies


class PinnedRoll(NamedTuple):
    name: str
    dice: str
    code: str


class Supply(NamedTuple):
    name: str
    left: int
    ref: str  # of the stack to use from
    is_a_light: bool


class OwnCharacter(NamedTuple):
    character: Character
    rolls: list[PinnedRoll]
    supplies: list[Supply]


class Pins:
    """What a character could pin, by key. A key is a name, so it outlasts a new stack or dice."""

    def __init__(self, character: Character, items: Sequence[SheetItem]) -> None:
        self.character, self.sheet = character, character.sheet()
        attempts = [Attempt(named=roll.name) for roll in self.sheet.rolls]
        attempts += [Attempt(check=name) for name in (CHECKS[-1], *CHECKS[:-1])]
        self.rolls = {f"check:{a.check}" if a.check else f"roll:{a.named}": a for a in attempts}
        self.lightable = lightable(character, items)
        stacks = map_reduce(at_hand(items), lambda item: f"supply:{item.name}")
        self.supplies = {
            key: own
            for key, own in stacks.items()
            if key in (character.pinned or ())
            or any(is_usable(item) or item.ref in self.lightable for item in own)
        }

    @property
    def chosen(self) -> list[str]:
        if self.character.pinned is None:
            return self._usual()
        return [key for key in self.character.pinned if key in self.rolls or key in self.supplies]

    def _usual(self) -> list[str]:
        """The rolls that their player wrote, such as an attack, come before the usual ones."""
        given, named = {name.casefold() for name in self.character.usual_rolls}, self.sheet.rolls
        others = (roll.name for roll in named if not roll.is_a_save)
        rolls = [f"roll:{name}" for name in sorted(others, key=lambda n: n.casefold() in given)]
        save = [] if any(roll.is_a_save for roll in named) else ["check:save"]
        return [*rolls[:USUALLY_PINNED], *save, *self._usual_supplies()[:USUALLY_PINNED]]

    def _usual_supplies(self) -> list[str]:
        """Lights, food, and then such as arrows, wherever they are packed."""
        ranks = {"torch": 0, "lantern": 0, "candle": 0, "food": 1, None: 2}
        names = {key: stacks[0].name for key, stacks in self.supplies.items()}
        wanted = (
            (ranks[supply], key)
            for key, name in names.items()
            if (supply := supply_named(name)) in ranks and (supply or is_consumable(name))
        )
        return [key for _, key in sorted(wanted)]

    def roll(self, key: str) -> PinnedRoll:
        attempt = self.rolls[key]
        line = attempt.line(self.sheet)
        own = self.sheet.roll_named(attempt.named)
        code = offer_code(Offer(attempt, line))
        return PinnedRoll(capitalized(str(attempt)), own.dice if own else str(line), code)

    def supply(self, key: str) -> Supply:
        stacks = self.supplies[key]
        next_up = max(stacks, key=lambda stack: (stack.quantity > 0, stack.used > 0))
        left = sum(stack.uses_left for stack in stacks)
        return Supply(bidi_isolate(next_up.name), left, next_up.ref, next_up.ref in self.lightable)


def own_characters(member: Member, characters: list[Character]) -> list[OwnCharacter]:
    own = [each for each in characters if each.owner_id == member.pk and not each.is_storage]
    own = [each for each in own if each.present][:MOST_SHOWN] or own[:MOST_SHOWN]
    # Only the first has any unasked, so that the feed stays on a phone's first screen.
    pinning = [c for c in own if c.present and (c.pinned is not None or c is own[0])]
    items = inventories(pinning) if pinning else {}

    def with_pins(character: Character) -> OwnCharacter:
        if character not in pinning:
            return OwnCharacter(character, [], [])
        pins = Pins(character, items[character.pk])
        chosen = pins.chosen
        rolls = [pins.roll(key) for key in chosen if key in pins.rolls]
        supplies = [pins.supply(key) for key in chosen if key in pins.supplies]
        return OwnCharacter(character, rolls, supplies)

    return list(map(with_pins, own))


class PinsForm(Form):
    GONE = {"invalid_choice": "Something you chose is no longer on the sheet. Check the list."}

    rolls = forms.MultipleChoiceField(required=False, widget=Ticks, error_messages=GONE)
    supplies = forms.MultipleChoiceField(required=False, widget=Ticks, error_messages=GONE)

    def __init__(self, *args: Any, pins: Pins) -> None:
        super().__init__(*args, initial={"rolls": pins.chosen, "supplies": pins.chosen})
        rolls = {key: pins.roll(key).name for key in pins.rolls}
        supplies = {key: pins.supply(key).name for key in pins.supplies}
        self.fields["rolls"].choices = rolls  # type: ignore[attr-defined]
        self.fields["supplies"].choices = supplies  # type: ignore[attr-defined]

    @property
    def pinned(self) -> list[str]:
        data = self.cleaned_data
        return list(dict.fromkeys([*data.get("rolls", ()), *data.get("supplies", ())]))

    def clean(self) -> None:
        if (count := len(self.pinned)) > MOST_PINS:
            raise forms.ValidationError(f"Pin at most {MOST_PINS}. You chose {count}.")
