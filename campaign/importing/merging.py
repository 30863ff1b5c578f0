"""What a file does to a character who is already there.

After a first import, only what a file says differently from last time is applied.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import TypeAdapter

from campaign.core.value_types import AS_RECORDED
from campaign.gear import catalog
from campaign.importing.figures import is_save_roll
from campaign.importing.formats.nesting import nested
from campaign.importing.reading import FoundCharacter
from campaign.sheets.load import Burden
from campaign.sheets.sheet import NamedRoll, Role, Sheet, SheetItem, walk
from campaign.treasure.coins import in_purse, purse

TRAITS = tuple(name for name in SheetItem.__slots__ if name not in ("contents", "ref"))
SUMMARY = frozenset({"armor", "load", "coins"})  # of gear that is not listed


@dataclass(eq=False)
class _Piece:
    item: SheetItem  # without its contents
    holder: "_Piece | None"

    @property
    def name(self) -> str:
        return self.item.name.casefold()

    @property
    def place(self) -> str:
        return self.holder.name if self.holder else ""

    def outward(self) -> Iterator["_Piece"]:
        piece: _Piece | None = self
        while piece:
            yield piece
            piece = piece.holder


def _pieces(items: Iterable[SheetItem], holder: _Piece | None = None) -> Iterator[_Piece]:
    for item in items:
        yield (piece := _Piece(replace(item, contents=()), holder))
        yield from _pieces(item.contents, piece)


_LIKENESSES: tuple[Callable[[_Piece], Hashable], ...] = (
    lambda piece: (replace(piece.item, ref=""), piece.place),
    lambda piece: (piece.name, piece.place),
    lambda piece: piece.name,
)


def _matches(these: list[_Piece], those: list[_Piece]) -> dict[_Piece, _Piece]:
    """Pairs up the pieces of two lists by name, the most alike first."""
    pairs: dict[_Piece, _Piece] = {}
    for likeness in _LIKENESSES:
        free: defaultdict[Hashable, deque[_Piece]] = defaultdict(deque)
        taken = set(pairs.values())
        for piece in (piece for piece in those if piece not in taken):
            free[likeness(piece)].append(piece)
        for piece in (piece for piece in these if piece not in pairs):
            if alike := free[likeness(piece)]:
                pairs[piece] = alike.popleft()
    return pairs


def merged_gear(
    current: Iterable[SheetItem], before: Iterable[SheetItem], after: Iterable[SheetItem]
) -> tuple[SheetItem, ...]:
    """What was used up or given away stays gone, unless the file now has more of it."""
    now, old, new = (list(_pieces(items)) for items in (current, before, after))
    was, became = _matches(new, old), _matches(old, now)
    since = set(now) - set(became.values())
    # Something new to the file may have been added on the sheet as well.
    mine = _matches([p for p in new if p not in was], [p for p in now if p in since])
    mine |= {piece: became[was[piece]] for piece in was if was[piece] in became}
    # A stack that was split in play is still one stack to the file.
    parts = [p for p in since - set(mine.values()) if not p.item.is_put_down]
    removed = {became[piece] for piece in set(old) - set(was.values()) if piece in became}
    recounted = {p.name for p in was if p.item.quantity != was[p].item.quantity and p in mine}
    recounted |= {piece.name for piece in removed}
    stacks = {piece.name for piece in old if piece.item.quantity > 1}
    removed |= {piece for piece in parts if piece.name in recounted & stacks}
    for piece in new:
        earlier, holder = was.get(piece), piece.holder and mine.get(piece.holder)
        if piece not in mine:
            if earlier is None or piece.item.quantity > earlier.item.quantity:
                now.append(mine.setdefault(piece, _Piece(piece.item, holder)))
            continue
        target, base = mine[piece], earlier.item if earlier else SheetItem("", quantity=-1)
        changed = (name for name in TRAITS if getattr(piece.item, name) != getattr(base, name))
        target.item = replace(target.item, **{name: getattr(piece.item, name) for name in changed})
        was_in = piece.holder and was.get(piece.holder, piece.holder)
        has_moved = was_in is not (earlier and earlier.holder)
        if has_moved and not (holder and target in holder.outward()):
            target.holder = holder
    for piece in now:
        if piece.holder and piece.holder in removed and piece.holder.item.is_put_down:
            piece.item = replace(piece.item, stored=True)
    kept = {piece: index for index, piece in enumerate(p for p in now if p not in removed)}
    holders = (piece.holder.outward() if piece.holder else () for piece in kept)
    places = [next((kept[each] for each in chain if each in kept), None) for chain in holders]
    return tuple(nested([piece.item for piece in kept], places))


NOT_FIELDS = SUMMARY | {"role"}


def _carried(sheet: Sheet) -> list[SheetItem]:
    return [item for item in sheet.items if not item.is_put_down]


def _armor(items: list[SheetItem]) -> SheetItem | None:
    return next((item for item in items if item.armor), None)


def would_lose_a_list(current: Sheet, found: FoundCharacter) -> bool:
    """A party's row has only an armor and a total, which is less than an itemized sheet knows."""
    carried = _carried(current)
    listed = (item for item in carried if item is not _armor(carried) and item.kind != "bundle")
    lost = (item for item in listed if not ("coins" in found.given and item.denomination))
    return bool(found.given & {"armor", "load"}) and any(lost)


def _with_coins(current: Sheet, found: FoundCharacter) -> tuple[SheetItem, ...]:
    piles = [item for item in found.sheet.items if item.denomination]
    told = purse(piles)
    kept = (i for i in current.items if not (in_purse(i) and i.denomination in told))
    return (*kept, *piles)


def _summarized(current: Sheet, found: FoundCharacter) -> tuple[SheetItem, ...]:
    carried = _carried(current)
    old = _armor(carried)
    coins = [item for item in carried if item.denomination and "coins" in found.given]
    said = next((item for item in found.sheet.items if item.kind == "armor"), None)
    armor = said if "armor" in found.given else old
    if "load" in found.given:
        total = Burden.of(found.sheet.items).weight
    else:
        rest = Burden.of(item for item in carried if item is not old).weight
        total = rest + (armor.weight if armor else 0)
    set_aside = (item for item in current.items if item.is_put_down)
    total -= min(total, Burden.of(coins).weight)
    return (*catalog.armor_and_total(armor, total), *coins, *set_aside)


def updated(current: Sheet, found: FoundCharacter, *, give_up_list: bool = False) -> Sheet:
    """Whatever the file does not speak of stays as it is."""
    told = {name: getattr(found.sheet, name) for name in found.given - NOT_FIELDS}
    if (saves := told.get("rolls")) and all(map(is_save_roll, saves)):
        names = {roll.name.casefold() for roll in saves}
        told["rolls"] = (*(r for r in current.rolls if r.name.casefold() not in names), *saves)
    sheet = replace(current, **told)
    if "coins" in found.given:
        sheet = replace(sheet, items=_with_coins(sheet, found))
    if found.given & {"armor", "load"} and (give_up_list or not would_lose_a_list(current, found)):
        sheet = replace(sheet, items=_summarized(sheet, found))
    return sheet


@dataclass(frozen=True)
class LastImported:
    """The last thing that any imported file said about each part of a character."""

    sheet: Sheet
    given: tuple[str, ...] = ()
    summary: tuple[SheetItem, ...] = ()  # what stood for an armor, a load and coins
    role: Role | None = None
    player: str = ""
    private_notes: str | None = None

    @classmethod
    def read(cls, data: Any) -> "LastImported":
        return LAST_IMPORTED.validate_python(data, context=AS_RECORDED)

    @property
    def data(self) -> Any:
        return LAST_IMPORTED.dump_python(self, mode="json", by_alias=True, exclude_defaults=True)

    def and_then(self, found: FoundCharacter) -> Self:
        told = {name: getattr(found.sheet, name) for name in found.given - NOT_FIELDS}
        is_summary = bool(found.given & SUMMARY)
        earlier = set(self.given) - (SUMMARY if is_summary else set())
        return replace(
            self,
            sheet=replace(self.sheet, **told),
            given=tuple(sorted(earlier | found.given)),
            summary=found.sheet.items if is_summary else self.summary,
            role=found.role if "role" in found.given else self.role,
            player=found.player or self.player,
            private_notes=found.private_notes or self.private_notes,
        )


LAST_IMPORTED = TypeAdapter(LastImported)


def _is_news(name: str, said: LastImported, found: FoundCharacter) -> bool:
    names = ("strength", "exceptional") if name in ("strength", "exceptional") else (name,)
    is_same = all(getattr(said.sheet, each) == getattr(found.sheet, each) for each in names)
    return name not in said.given or not is_same


def _rolls(current: Sheet, before: Sheet, after: Sheet) -> tuple[NamedRoll, ...]:
    now, old, new = ({r.name.casefold(): r for r in s.rolls} for s in (current, before, after))
    kept = {name: roll for name, roll in now.items() if name in new or name not in old}
    return tuple((kept | {name: r for name, r in new.items() if r != old.get(name)}).values())


def _hit_points(current: Sheet, before: Sheet, after: Sheet) -> dict[str, int]:
    """A file that raises both figures alike says nothing of wounds, so those stay."""
    if None in (current.hp, before.hp, before.max_hp, after.hp, after.max_hp):
        return {}
    now, was, was_most, is_, most = (
        n or 0 for n in (current.hp, before.hp, before.max_hp, after.hp, after.max_hp)
    )
    wounds = (current.max_hp or was_most) - now
    return {"hp": most - wounds} if most > was_most and most - is_ == was_most - was else {}


def _follows(current: Sheet, found: FoundCharacter, said: LastImported | None) -> bool:
    """Whether what stood for the last armor and load is still on the sheet, to be changed."""
    if said is None or found.given & SUMMARY != SUMMARY.intersection(said.given):
        return False
    names = {item.name for item in walk(current.items)}
    return all(item.name in names or item.denomination for item in said.summary)


def keeps_its_list(current: Sheet, found: FoundCharacter, said: LastImported | None) -> bool:
    """Whether the file's armor and load go unused, unless the list of gear is given up."""
    return would_lose_a_list(current, found) and not _follows(current, found, said)


def merged(
    current: Sheet, found: FoundCharacter, said: LastImported | None, *, give_up_list: bool = False
) -> Sheet:
    if said is None:
        return updated(current, found, give_up_list=give_up_list)
    news = {name for name in found.given - NOT_FIELDS if _is_news(name, said, found)}
    told: dict[str, Any] = _hit_points(current, said.sheet, found.sheet) if "hp" in news else {}
    if "rolls" in news and "rolls" in said.given:
        told["rolls"] = _rolls(current, said.sheet, found.sheet)
    if "items" in news and "items" in said.given:
        told["items"] = merged_gear(current.items, said.sheet.items, found.sheet.items)
    summary = found.given & SUMMARY
    is_new = said.summary != found.sheet.items or not summary <= set(said.given)
    if summary and _follows(current, found, said) and not give_up_list:
        told["items"] = merged_gear(current.items, said.summary, found.sheet.items)
    elif is_new or give_up_list:
        news |= summary
    rest = replace(found, given=frozenset(news - told.keys()))
    return replace(updated(current, rest, give_up_list=give_up_list), **told)
