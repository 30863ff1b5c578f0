"""The events that add a sheet and change one, and the verifier's checks of them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self, TypedDict

from more_itertools import partition
from pydantic import BaseModel, Field

from campaign.campaigns.events import StartingState
from campaign.core.amounts import plain
from campaign.core.dice.released import respelled
from campaign.core.errors import require
from campaign.core.text import bidi_isolate, list_names
from campaign.core.value_types import AS_RECORDED, Exact, Ref, Text
from campaign.log.chain import Json
from campaign.log.changes import Change, as_text, require_listed
from campaign.log.events import Event, Mention, UnlessEmpty, UnlessNone
from campaign.log.replay import Replay
from campaign.log.state import CampaignState, CharacterState, SheetStep, known_tables
from campaign.sheets import sentences
from campaign.sheets.item_diffs import Placed, difference, only_grew, rearranged, with_refs
from campaign.sheets.load import Burden
from campaign.sheets.rule_tables import current_tables
from campaign.sheets.sentences import Pile
from campaign.sheets.sheet import (
    GM_FIELDS,
    ITEM,
    MOST_ITEMS,
    SHEET,
    STORAGE_ROLES,
    NamedRoll,
    Role,
    Sheet,
    SheetItem,
    Status,
    after_damage,
    check_inventory,
    item_data,
    reaches_next_level,
    sheet_data,
    walk,
    without_figures,
)
from campaign.sheets.tracked_fields import HISTORY_NAMES, is_tracked, named_roll_field
from campaign.treasure.coins import coins, is_cash, worth

# These leave as many of each thing as there were.
REARRANGING = ("packed", "carried", "dropped", "stored", "split", "merged")
# Whether each leaves the character with more of the item that it names, or less.
GAINS = {
    **dict.fromkeys(["added", "received", "found", "restored", "unused", "bought"], 1),
    **dict.fromkeys(["removed", "used", "gave", "taken", "lost", "sold"], -1),
}
# Whether each brings its `price` in coins, or costs it.
TRADES = {"bought": -1, "paid": -1, "sold": 1}
# The `outcome` column of the entries from which experience is offered.
AWARD, SHARE, GIFT = "award", "share", "gift"
LEAVING = ("left", "took off")
HURTING = ("hurt", "put right")


class PlacedItem(BaseModel):
    ref: Ref
    inside: Ref | None
    place: Annotated[int, Field(ge=0, le=MOST_ITEMS)]
    item: Json

    @classmethod
    def of(cls, row: Placed) -> Self:
        item = item_data(row.item)
        return cls(ref=row.item.ref, inside=row.inside or None, place=row.place, item=item)

    def value(self) -> Placed:
        item = ITEM.validate_python(self.item, context=AS_RECORDED)
        return Placed(replace(item, ref=self.ref), self.inside or "", self.place)


def _fields(sheet: Sheet) -> Json:
    return sheet_data(replace(sheet, items=()))


class Standing(BaseModel):
    owner: Ref | None
    role: Role
    status: Status

    @staticmethod
    def of(state: CharacterState) -> "Standing":
        return Standing(owner=state.owner, role=state.role, status=state.status)


class SheetUpdate(Standing):
    """A character after a change, less what stayed as it was."""

    fields: Json  # null for one that went back to its default
    items: tuple[PlacedItem, ...]


def _gained(before: CharacterState, after: CharacterState) -> Decimal:
    return worth(after.sheet.items) - worth(before.sheet.items)


def _hp_lost(before: CharacterState, after: CharacterState) -> int:
    """A change along with the maximum is neither damage nor healing."""
    old, new = before.sheet, after.sheet
    was, now = (old.max_hp if sheet.hp is None else sheet.hp for sheet in (old, new))
    return was - now if was is not None and now is not None and old.max_hp == new.max_hp else 0


class SheetEvent(Event):
    character: Mention

    @property
    def secret_subject(self) -> str:
        return f"character {self.character.ref}"

    def keep(self, replay: Replay, state: CharacterState) -> None:
        require(state.sheet.name == self.character.name, "It gives its character two names.")
        require(not (replay.is_secret and state.owner), "It hides a player's character.")
        replay.campaign.named(state.owner)
        check_inventory(state.sheet.items)
        replay.campaign.characters[self.character.ref] = state


class WholeSheet(SheetEvent):
    state_field = "standing"

    sheet: Json
    refs: tuple[Ref, ...] = ()  # of its items, each before what it holds
    standing: Standing | None = None

    @property
    def recorded_fields(self) -> dict[str, object]:
        """The fields that were recorded, to show. Any other is at its default."""
        fields = {
            key.replace("_", " "): as_text(value) for key, value in _fields(self.recorded).items()
        }
        items = [Pile(name=item.name, quantity=item.quantity) for item in walk(self.recorded.items)]
        if rolls := self.recorded.rolls:
            fields["rolls"] = "; ".join(f"{bidi_isolate(roll.name)}: {roll.dice}" for roll in rolls)
        weight = f"{plain(Burden.of(self.recorded.items).weight)} lb"
        return {**fields, "gear": "; ".join(map(str, items)) or "none", "weight carried": weight}

    @cached_property
    def recorded(self) -> Sheet:
        return SHEET.validate_python(self.sheet, context=AS_RECORDED)

    def rebuilt(self) -> CharacterState:
        assert self.standing
        sheet = self.recorded
        count = sum(1 for _ in walk(sheet.items))
        require(count == len(self.refs) == len(set(self.refs)), "Its items do not fit together.")
        sheet = replace(sheet, items=with_refs(sheet.items, iter(self.refs)))
        return CharacterState(sheet, **dict(self.standing))

    def check_state(self, replay: Replay) -> None:
        require(self.character.ref not in replay.campaign.characters, "It adds a character twice.")
        self.keep(replay, self.rebuilt())


class SheetCreated(WholeSheet):
    kind = "sheet.created"
    topic = "sheet"

    owner: Mention | None = None
    revealed: Annotated[bool, UnlessEmpty] = False  # a stash that was prepared out of sight

    def sentence(self) -> str:
        verb, role = "revealed" if self.revealed else "added", self.standing and self.standing.role
        what = {"stash": "the stash ", "animal": "the pack animal "}.get(role or "", "")
        return f"{self.author} {verb} {what}{self.character}."

    @property
    def action_key(self) -> Hashable:
        return None if self.revealed else self.kind

    def sentence_for_all(self, events: Sequence[Self]) -> str:
        return f"{self.author} added {list_names(event.character for event in events)}."

    def check_author(self, campaign: CampaignState) -> None:
        if self.owner != self.by or any(map(self.sheet.get, GM_FIELDS)):
            campaign.require_gm(self.by)
        campaign.member(self.by)

    def check_state(self, replay: Replay) -> None:
        assert self.standing
        require(self.standing.owner == (self.owner and self.owner.ref), "It gives two owners.")
        super().check_state(replay)
        replay.campaign.last_added = (replay.seq, self.character.ref)

    def commitment_holders(self, replay: Replay) -> set[str]:
        return set() if replay.is_secret else {self.character.ref}


class SheetStated(StartingState, WholeSheet):
    kind = "sheet.stated"

    standing: Standing

    def sentence(self) -> str:
        return f"{self.character}'s sheet was recorded as it stood."

    @property
    def action_key(self) -> Hashable:
        return self.kind

    def sentence_for_all(self, events: Sequence[Self]) -> str:
        names = list_names(event.character for event in events)
        return f"The sheets of {names} were recorded as they stood."


class RationsCounted(SheetEvent):
    """Formats 1 and 2 had no uses, so a week's rations were eaten at once."""

    kind = "sheet.rations_counted"
    topic = "sheet"
    USES: ClassVar[int] = 7
    WEIGHTS: ClassVar[tuple[Decimal, ...]] = (Decimal("7.5"), Decimal(20))

    touched: Annotated[tuple[Ref, ...], Field(min_length=1)]

    @classmethod
    def applies_to(cls, item: SheetItem) -> bool:
        return item.uses == 1 and item.weight in cls.WEIGHTS and "ration" in item.name.lower()

    def sentence(self) -> str:
        return self.sentence_for_all([self])

    @property
    def action_key(self) -> Hashable:
        return self.kind

    def sentence_for_all(self, events: Sequence[Self]) -> str:
        names = list_names(event.character for event in events)
        return f"Each week's rations of {names} now has {self.USES} uses."

    def check_author(self, campaign: CampaignState) -> None:
        require(self.by is None, "Only the site itself records this.")

    def check_state(self, replay: Replay) -> None:
        before, touched = replay.campaign.character(self.character.ref), set(self.touched)
        rations = {item.ref for item in walk(before.sheet.items) if self.applies_to(item)}
        require(touched <= rations, "It changes something other than a week's rations.")

        def counted(item: SheetItem) -> SheetItem:
            uses = self.USES if item.ref in touched else item.uses
            return replace(item, uses=uses, contents=tuple(map(counted, item.contents)))

        sheet = replace(before.sheet, items=tuple(map(counted, before.sheet.items)))
        self.keep(replay, replace(before, sheet=sheet))


class RollsRespelled(SheetEvent):
    """The first notation read a few named rolls otherwise. They are respelled to mean the same."""

    kind = "sheet.rolls_respelled"
    topic = "sheet"

    changes: Annotated[tuple[Change, ...], Field(min_length=1)]

    @staticmethod
    def of(sheet: Sheet) -> tuple[tuple[NamedRoll, ...], tuple[Change, ...]]:
        rolls = {old: replace(old, dice=respelled(old.dice)) for old in sheet.rolls}
        return tuple(rolls.values()), tuple(
            Change(field=named_roll_field(old.name), before=old.dice, after=new.dice)
            for old, new in rolls.items()
            if old != new
        )

    def sentence(self) -> str:
        changes = "; ".join(map(str, self.changes))
        return f"{self.character}'s rolls were respelled, to keep their meaning: {changes}."

    def check_author(self, campaign: CampaignState) -> None:
        require(self.by is None, "Only the site itself records this.")

    def check_state(self, replay: Replay) -> None:
        is_due = known_tables(replay.campaign.tables).notation == 1
        require(is_due, "It comes after the notation had changed.")
        before = replay.campaign.character(self.character.ref)
        rolls, changes = self.of(before.sheet)
        require(changes == self.changes, "It changes what a roll means.")
        self.keep(replay, replace(before, sheet=replace(before.sheet, rolls=rolls)))


class FiguresWithheld(Event):
    """Formats 1 and 2 recorded a creature's hit points and armor class."""

    kind = "creatures.withheld"
    topic = "proof"

    def sentence(self) -> str:
        return "From here on, creatures' hit points and armor class are known only to the GMs."

    def check_author(self, campaign: CampaignState) -> None:
        require(self.by is None, "Only the site itself records this.")

    def check_state(self, replay: Replay) -> None:
        characters, seats = replay.campaign.characters, replay.campaign.seats
        for ref, state in characters.items():
            if state.role == "creature" and (state.owner is None or seats[state.owner].is_gm):
                characters[ref] = replace(state, sheet=without_figures(state.sheet), owner=None)


def _counts(sheet: Sheet, *, of_uses: bool = False) -> Counter[str]:
    counts = Counter[str]()
    for item in walk(sheet.items):
        counts[item.name] += item.uses_left if of_uses else item.quantity
    return counts


def _cash_and_goods(sheet: Sheet) -> tuple[list[SheetItem], list[SheetItem]]:
    """Its coins and all else, without where any of it lies."""
    nowhere: Json = {"contents": (), "dropped": False, "stored": False, "whereabouts": ""}
    goods, cash = partition(is_cash, (replace(item, **nowhere) for item in walk(sheet.items)))
    return list(cash), list(goods)


class NextLevelReached(SheetEvent):
    """It follows an award. The level itself is for their player or a GM to change."""

    kind = "sheet.next_level_reached"
    topic = "sheet"
    is_news = True

    xp: int

    def sentence(self) -> str:
        return f"{self.character} has {self.xp:,} experience, enough for the next level."

    def check_state(self, replay: Replay) -> None:
        sheet = replay.campaign.character(self.character.ref).sheet
        is_true = (sheet.name, sheet.xp) == (self.character.name, self.xp)
        require(is_true and reaches_next_level(sheet.xp, sheet.next_level_xp), "It is not so.")


class EditNotes(TypedDict, total=False):
    """What only a service knows of a change. Each is the field of `SheetChanged` of that name."""

    changes: tuple[Change, ...]
    action: str
    item: str
    quantity: int
    piles: tuple[Pile, ...]
    contents: tuple[Pile, ...]
    place: str
    occasion: str
    price: Decimal
    is_share: bool
    other: Mention
    obstacle: Mention | None
    from_roll: str
    damage: int
    damage_was: int


class SheetChanged(SheetEvent):
    kind = "sheet.changed"
    topic = "sheet"
    state_field = "update"

    # Any notes on single items, and then what changed among the character's facts.
    changes: tuple[Change, ...] = ()
    touched: tuple[Text, ...] = ()  # the refs of the items that changed or went
    update: SheetUpdate | None = None
    tables: int = 1  # the version that gives the facts, such as a save from class and level
    gained: Annotated[Exact | None, UnlessEmpty] = None  # in gp, by what the items are worth
    hp_lost: Annotated[int, UnlessEmpty] = 0  # below zero for healing

    # If it is about items: one, or several `piles`.
    action: Text = ""
    item: Text = ""
    quantity: int = 1
    piles: tuple[Pile, ...] = ()
    contents: tuple[Pile, ...] = ()
    place: Text = ""
    price: Annotated[Exact | None, UnlessNone] = None  # in gp
    is_share: bool = False
    other: Mention | None = None
    obstacle: Mention | None = None

    # What gear was left for or damage came from, unless that is "a jump" or "a fall".
    occasion: Annotated[Text, UnlessEmpty] = ""

    # If it is about a fall: how much its roll has now taken in all, and how much it had.
    from_roll: Ref | Literal[""] = ""
    damage: Annotated[int, Field(ge=0)] = 0
    damage_was: Annotated[int, Field(ge=0)] = 0

    @classmethod
    def between(
        cls, character: Mention, before: CharacterState, after: CharacterState, notes: EditNotes
    ) -> Self:
        old, new = _fields(before.sheet), _fields(after.sheet)
        touched, placed = difference(before.sheet.items, after.sheet.items)
        update = SheetUpdate(
            owner=after.owner,
            role=after.role,
            status=after.status,
            fields={key: new.get(key) for key in old | new if old.get(key) != new.get(key)},
            items=tuple(map(PlacedItem.of, placed)),
        )
        return cls(
            character=character,
            update=update,
            touched=tuple(touched),
            tables=current_tables().version,
            gained=_gained(before, after) or None,
            hp_lost=_hp_lost(before, after),
            **notes,
        )

    def filters(self) -> dict[str, str]:
        return super().filters() | {"roll_ref": self.from_roll, "outcome": self._outcome}

    @property
    def _outcome(self) -> str:
        # Before format 3, its damage was all that told a drop from any other move.
        if self.action == "hurt" and self.obstacle:
            return "fell"
        # Nor were awards marked, so what was divided then may have been counted already.
        if self.action == "received" and self.tables >= 3:
            return SHARE if self.is_share else GIFT if self.gained else ""
        return AWARD if self.action == "awarded" and self.xp_gained > 0 else ""

    @property
    def xp_gained(self) -> int:
        xp = self.change_to(HISTORY_NAMES["xp"])
        return int(xp.after or 0) - int(xp.before or 0) if xp else 0

    @property
    def named_piles(self) -> tuple[Pile, ...]:
        return self.piles or (Pile(name=self.item, quantity=self.quantity),)

    def change_to(self, history_name: str) -> Change | None:
        return next((change for change in self.changes if change.field == history_name), None)

    @property
    def opening(self) -> str:
        return sentences.opening(self)

    def sentence(self) -> str:
        return sentences.sentence(self)

    @property
    def action_key(self) -> Hashable:
        return sentences.action_key(self)

    def sentence_for_all(self, events: Sequence[Self]) -> str:
        return sentences.sentence_for_all(events)

    def check_author(self, campaign: CampaignState) -> None:
        campaign.member(self.by)  # what they may do depends on the change

    def check_state(self, replay: Replay) -> None:
        campaign, update, ref = replay.campaign, self.update, self.character.ref
        assert update
        before = campaign.character(ref)
        after = self.applied_to(before)
        is_restricted = update.fields.keys() & GM_FIELDS or after.owner != before.owner
        if is_restricted or replay.is_secret or self.action == "awarded":
            campaign.require_gm(self.by)
        is_allowed = campaign.may_act_for(self.by, ref) or self._is_open_to_all(
            replay, before, after
        )
        require(is_allowed, "It was done by neither the character's player nor a GM.")
        if self.action in (*GAINS, *REARRANGING, *TRADES):
            is_about_items = replace(after, sheet=before.sheet) == before and not update.fields
            is_true = is_about_items and self._tells_of(before.sheet, after.sheet)
            require(is_true, "It does not do what it says.")
        if self.action == "awarded":
            is_true = after == replace(before, sheet=replace(before.sheet, xp=after.sheet.xp))
            require(is_true, "It does not do what it says.")
        require((self.price is None) != (self.action in TRADES), "It misstates a price.")
        is_true = not self.gained or self.gained == _gained(before, after)
        require(
            is_true and self.hp_lost in (0, _hp_lost(before, after)), "It misstates a loss or gain."
        )
        if self.from_roll or self.action in HURTING:
            self._check_damage(replay, before, after)
        tables = campaign.advance_tables(self.tables)

        def facts(state: CharacterState) -> dict[str, Any]:
            return state.tracked_fields(
                campaign.named(state.owner), campaign.settings.carrying, tables
            )

        told = [change for change in self.changes if is_tracked(change.field)]
        require_listed(told, facts(before), facts(after))
        self.keep(replay, after)
        campaign.last_change = SheetStep(replay.seq, ref, self.action, self._named, before)

    def _check_damage(self, replay: Replay, before: CharacterState, after: CharacterState) -> None:
        is_withheld = before.is_gms_creature and before.sheet == without_figures(before.sheet)
        hp = None if is_withheld else after_damage(before.sheet, self.damage - self.damage_was)
        is_true = after == replace(before, sheet=replace(before.sheet, hp=hp))
        require(is_true and self.action in HURTING, "It does not do what it says.")
        whose = f"{self.from_roll} {self.character.ref}"
        taken = replay.stored.get(f"taken {whose}") or 0
        require(self.damage_was == taken, "It misstates the damage that was taken earlier.")
        if not self.from_roll:
            replay.campaign.require_gm(self.by)
            return
        rolled = replay.stored.get(f"damage {whose}")
        # A roll that is sealed from this reader is not there to compare.
        is_right = replay.unread if rolled is None else self.damage in (0, rolled)
        require(is_right, "Its damage is not that of its roll.")
        replay.stored[f"taken {whose}"] = self.damage

    @property
    def _named(self) -> tuple[tuple[str, int], ...]:
        return tuple((pile.name, pile.quantity) for pile in self.named_piles)

    def _tells_of(self, before: Sheet, after: Sheet) -> bool:
        """Whether the things that it names really came or went."""
        if self.action in REARRANGING:
            return _counts(before) == _counts(after)
        if self.action in TRADES:
            return self._is_a_trade(before, after)
        less, more = (before, after) if GAINS[self.action] > 0 else (after, before)
        named, of_uses = Counter[str](), self.action in ("used", "unused")
        moved = _counts(more, of_uses=of_uses) - _counts(less, of_uses=of_uses)
        for name, quantity in self._named:
            named[name] += quantity
        if self.action != "taken":
            return min(named.values()) >= 0 and named <= moved
        # Anyone may write this of a shared stash, so it must name all that went.
        for pile in self.contents:
            named[pile.name] += pile.quantity
        return named == moved

    def _is_a_trade(self, before: Sheet, after: Sheet) -> bool:
        """Whether the coins moved by just its price, and nothing else moved but what it names."""
        (cash_before, had), (cash_after, has) = _cash_and_goods(before), _cash_and_goods(after)
        moved = Counter[str]()
        for things, sign in ((had, 1), (has, -1)):
            for item in things:
                moved[item.name] += sign * item.quantity * TRADES[self.action]
        for pile in () if self.action == "paid" else (*self.named_piles, *self.contents):
            require(pile.quantity >= 0, "It names less than nothing.")
            moved[pile.name] -= pile.quantity
        brought = (worth(cash_after) - worth(cash_before)) * TRADES[self.action]
        return brought == self.price and brought >= 0 and not any(moved.values())

    def _is_open_to_all(
        self, replay: Replay, before: CharacterState, after: CharacterState
    ) -> bool:
        """Anyone may take what was left lying, take or sell what is shared, or give a thing."""
        if self.action == "lost":
            return after.burden == before.burden
        if self.action == "used":  # a flask, for their own lantern
            used = _counts(before.sheet, of_uses=True) - _counts(after.sheet, of_uses=True)
            is_shared = before.role == "animal" and before.sheet.shared
            is_one = used == Counter({self.item: 1})
            return is_shared and is_one and only_grew(after.sheet.items, before.sheet.items)
        is_loot = before.sheet.shared and (before.role in STORAGE_ROLES or before.status == "dead")
        if self.action == "taken":
            return is_loot and only_grew(after.sheet.items, before.sheet.items)
        if self.action == "sold":
            (purse, had), (cash, has) = map(_cash_and_goods, (before.sheet, after.sheet))
            new = (pile for pile in cash if pile.ref not in {each.ref for each in purse})
            is_plain = all(
                replace(p, ref="") == coins(p.denomination or "gp", p.quantity) for p in new
            )
            return is_loot and is_plain and only_grew(purse, cash) and only_grew(has, had)
        given = replay.campaign.last_change
        is_given = given and given.action in ("gave", "taken") and given.seq == replay.seq - 1
        return (
            bool(is_given and given and given.piles == self._named)
            and self.action == "received"
            and only_grew(before.sheet.items, after.sheet.items)
        )

    def applied_to(self, before: CharacterState) -> CharacterState:
        sheet, items, update = before.sheet, before.sheet.items, self.update
        assert update
        if update.fields:
            data = {k: v for k, v in (_fields(sheet) | update.fields).items() if v is not None}
            sheet = SHEET.validate_python(data, context=AS_RECORDED)
        if self.touched or update.items:
            placed = (row.value() for row in update.items)
            items = rearranged(items, set(self.touched), placed)
        return CharacterState(replace(sheet, items=items), update.owner, update.role, update.status)
