"""A change to a sheet in the words that a player would use."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from more_itertools import map_reduce
from pydantic import BaseModel

from campaign.core.amounts import GOLD_IN, ZERO
from campaign.core.text import bidi_isolate, capitalized, list_names
from campaign.core.value_types import Text
from campaign.log.changes import MOST_LISTED, Change, listed
from campaign.log.events import Mention
from campaign.sheets.tracked_fields import HISTORY_NAMES, is_tracked
from campaign.treasure.coins import pile_in_words, short_for_coins
from campaign.treasure.paying import price_in_words

if TYPE_CHECKING:
    from campaign.sheets.events import SheetChanged

# `{on_behalf}` names whoever did it, unless that was the character's own player.
ACTIONS = {
    "gave": "{character} gave {item} to {other}{on_behalf}",
    "taken": "{by} took {item} from {character} for {other}",
    "received": "{character} got {item} from {other}{on_behalf}",
    "found": "{character} picked up {item}, which {other} left at {obstacle}{on_behalf}",
    "lost": "{character} lost {item} to {other}, who picked it up at {obstacle}{on_behalf}",
    "left": "{character} left {item} behind for {attempt}",
    "took off": "{character} took off {item} for {attempt}",
    "thrown": "{character} threw {item} to {place} of {obstacle}{on_behalf}",
    "laid": "{character} left {item} {place} of {obstacle}{on_behalf}",
    "hurt": "{character} took {damage} damage from {mishap}",
    "put right": (
        "{by} put right the damage from {character}'s {fall}, from {damage_was} to {damage}"
    ),
    "added": "{by} added {item} to {character}",
    "bought": "{character} bought {item} for {price}{on_behalf}",
    "sold": "{character} sold {item} for {price}{on_behalf}",
    "paid": "{character} spent {price}{on_behalf}",
    "removed": "{by} removed {item} from {character}",
    "restored": "{by} undid the removal of {item} from {character}",
    "packed": "{character} put {item} into {place}{on_behalf}",
    "carried": "{character} took up {item}{on_behalf}",
    "dropped": "{character} dropped {item}{at}{on_behalf}",
    "stored": "{character} stored {item}{at}{on_behalf}",
    "split": "{character} split off {item}{on_behalf}",
    "merged": "{character} merged stacks into {item}{on_behalf}",
    "used": "{character} used {item}{on_behalf}",
    "unused": "{by} gave {character} back {item}",
    "unhealed": "{by} took back {character}'s rest",
    "changed": "{by} changed {character}'s {name}",
    "cleared": "{by} cleared {character} from the table",
    "imported": "{by} updated {character} from a file",
}
SHARES = {
    **dict.fromkeys(["gave", "taken"], "{by} gave {other} {item} in dividing {character}"),
    "received": "{character} got {item} when {by} divided {other}{into}",
}
VERBS = {
    ("item dropped", "yes"): "dropped",
    ("item dropped", "no"): "picked up",
    ("item stored", "yes"): "stored",
    ("item stored", "no"): "fetched",
    ("item worn", "yes"): "put on",
    ("item worn", "no"): "took off",
}
FATES = {"dead": "died", "retired": "retired", "active": "came back"}
GIVING, GETTING = ("gave", "taken", "lost"), ("received", "found")
ON_THE_BOARD = ("left", "took off", "thrown", "laid")  # gear that is shed in everyone's sight


class Pile(BaseModel):
    name: Text
    quantity: int

    def __str__(self) -> str:
        return pile_in_words(self.name, self.quantity)


def piles_in_words(piles: Sequence[Pile]) -> str:
    """Names have commas of their own."""
    more = len(piles) - MOST_LISTED
    return "; ".join(map(str, piles[:MOST_LISTED])) + (f"; and {more} more" if more > 0 else "")


def _item(edit: "SheetChanged") -> str:
    if edit.action in ON_THE_BOARD:  # its `item` is a list, with its counts
        return bidi_isolate(short_for_coins(edit.item))
    lead = "and inside those," if edit.piles else "holding"
    holding = f" ({lead} {piles_in_words(edit.contents)})" if edit.contents else ""
    return piles_in_words(edit.named_piles) + holding


def _on_behalf(edit: "SheetChanged") -> str:
    is_own = edit.update and edit.is_by(edit.update.owner)
    return "" if is_own else f" (by {edit.author})"


class Count(NamedTuple):
    """A change that did nothing but move one count."""

    field: str
    by: int


def _count(edit: "SheetChanged") -> Count | None:
    own = [change for change in edit.changes if change.field != HISTORY_NAMES["load"]]
    if edit.action not in ("", "awarded") or len(own) != 1:
        return None
    field, before, after = own[0].field, own[0].before or "0", own[0].after
    if field == HISTORY_NAMES["hp"] and edit.hp_lost:
        return Count(field, -edit.hp_lost)
    is_count = field == HISTORY_NAMES["xp"] or field in GOLD_IN
    if is_count and before.isdecimal() and after.isdecimal() and before != after:
        return Count(field, int(after) - int(before))
    return None


def _counted(edit: "SheetChanged", count: Count, who: object) -> str:
    amount, is_gain = f"{abs(count.by):,}", count.by > 0
    if count.field == HISTORY_NAMES["xp"] and not _on_behalf(edit) and who == edit.character:
        return f"{who} {'gained' if is_gain else 'lost'} {amount} experience"
    if count.field == HISTORY_NAMES["xp"]:
        way = (
            f"gave {who} {amount} experience" if is_gain else f"took {amount} experience from {who}"
        )
        return f"{edit.author} {way}"
    if count.field == HISTORY_NAMES["hp"]:
        deed = f"healed {amount}" if is_gain else f"took {amount} damage"
    else:
        deed = f"{'gained' if is_gain else 'parted with'} {amount} {count.field}"
    return f"{who} {deed}{_on_behalf(edit)}"


def _notes(edit: "SheetChanged") -> list[Change]:
    return [change for change in edit.changes if not is_tracked(change.field)]


def _verb(edit: "SheetChanged") -> str:
    """For a change that only put an item on or off, or down or up."""
    match _notes(edit):
        case [only] | [only, Change(field="item whereabouts")] if edit.action == "changed":
            return VERBS.get((only.field, only.after), "")
    return ""


def opening(edit: "SheetChanged") -> str:
    if verb := _verb(edit):
        return f"{edit.character} {verb} {_item(edit)}{_on_behalf(edit)}"
    if count := _count(edit):
        return _counted(edit, count, edit.character)
    return (
        (SHARES if edit.is_share else ACTIONS)
        .get(edit.action, "{by} changed {character}")
        .format(
            by=edit.author,
            on_behalf=_on_behalf(edit),
            character=edit.character,
            other=edit.other,
            obstacle=edit.obstacle,
            item=_item(edit),
            name=bidi_isolate(edit.item),
            price=price_in_words(edit.price or ZERO),
            into=f", and put it into {bidi_isolate(edit.place)}" if edit.place else "",
            attempt=bidi_isolate(edit.occasion) or "a jump",
            mishap=bidi_isolate(edit.occasion) or "a fall",
            fall=bidi_isolate(edit.occasion) or "fall",
            damage=edit.damage,
            damage_was=edit.damage_was,
            place=bidi_isolate(edit.place),
            at=f" at {bidi_isolate(edit.place)}" if edit.place else "",
        )
    )


def sentence(edit: "SheetChanged") -> str:
    match edit.changes:
        case [Change(field="status", after=status)] if not edit.action and status in FATES:
            return f"{edit.character} {FATES[status]}{_on_behalf(edit)}."
        case [Change(field="status", after=status)] if edit.action == "cleared":
            return f"{opening(edit)}{', dead' if status == 'dead' else ''}."
    # No number of notes may push a fact that a roll depends on out of the sentence.
    notes = listed(_notes(edit)[bool(_verb(edit)) :])
    facts = [str(change) for change in edit.changes if is_tracked(change.field)]
    told = ", ".join(filter(None, [notes, *facts]))
    return f"{opening(edit)}: {told}." if told else f"{opening(edit)}."


def sentence_for_wounds(edits: Sequence["SheetChanged"]) -> str:
    """Blank unless they are all damage, or all healing, from one person."""
    counts = [each for each in map(_count, edits) if each and each.field == HISTORY_NAMES["hp"]]
    kinds = {(count.by > 0, edit.author) for count, edit in zip(counts, edits, strict=False)}
    if len(counts) < len(edits) or len(kinds) > 1:
        return ""
    first, last = edits[0], edits[-1]
    total = counts[0]._replace(by=sum(count.by for count in counts))
    net = first.changes[0].model_copy(update={"after": last.changes[0].after})
    return f"{_counted(last, total, last.character)}: {net}."


def _parties(edit: "SheetChanged") -> tuple[Mention, Mention]:
    """The giver and the receiver, from either half of a hand-over."""
    other = edit.other or edit.character
    return (edit.character, other) if edit.action in GIVING else (other, edit.character)


def _new_player(edit: "SheetChanged") -> str:
    is_only_that = [change.field for change in edit.changes] == [HISTORY_NAMES["owner"]]
    return edit.changes[0].after if is_only_that else ""


def action_key(edit: "SheetChanged") -> Hashable:
    if edit.action in (*GIVING, *GETTING):
        giver, receiver = _parties(edit)
        return giver.ref, "shares" if edit.is_share else receiver.ref, edit.obstacle is None
    if (count := _count(edit)) and count.field == HISTORY_NAMES["xp"]:
        return (edit.action, count.by > 0) if edit.action else count
    if player := _new_player(edit):
        return HISTORY_NAMES["owner"], player
    return edit.action if edit.action in ("imported", "cleared") else None


def _hand_overs(edits: Sequence["SheetChanged"]) -> list["SheetChanged"]:
    """One half of each, since a seal or a filter may have left out the other."""
    return [
        edit
        for previous, edit in zip([None, *edits], edits, strict=False)
        if not (edit.action in GETTING and previous and previous.action in GIVING)
        or _parties(previous) != _parties(edit)
    ]


def things_got(share: "SheetChanged") -> str:
    return _item(share) + (f", into {bidi_isolate(share.place)}" if share.place else "")


def _division(shares: Sequence["SheetChanged"]) -> str:
    takers = map_reduce(shares, things_got, lambda share: _parties(share)[1])
    told = [
        f"{list_names(people)} {'each ' * (len(people) > 1)}got {things}."
        for things, people in takers.items()
    ]
    lines = map(capitalized, told)
    return " ".join([f"{shares[0].author} divided {_parties(shares[0])[0]}.", *lines])


def sentence_for_all(edits: Sequence["SheetChanged"]) -> str:
    first, who = edits[0], list_names(edit.character for edit in edits)
    if first.is_share:
        return _division(_hand_overs(edits))
    if first.other:
        gifts = Counter(map(opening, _hand_overs(edits))).items()
        return " ".join(f"{gift}, {n} times." if n > 1 else f"{gift}." for gift, n in gifts)
    if _count(first):
        alike = map_reduce(edits, _count, lambda edit: edit.character)
        return " ".join(
            f"{_counted(first, count, list_names(people))}{' each' * (len(people) > 1)}."
            for count, people in alike.items()
            if count
        )
    if player := _new_player(first):
        return f"{first.author} gave {who} to {bidi_isolate(player)}."
    return ACTIONS[first.action].format(by=first.author, character=who) + "."
