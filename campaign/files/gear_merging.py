"""Making the changes between two lists of gear in a third, which has been played with since."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from campaign.files.nesting import nested
from campaign.rules.sheet import Item

TRAITS = tuple(name for name in Item.__slots__ if name not in ("contents", "ref"))


@dataclass(eq=False)
class _Piece:
    item: Item  # without its contents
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


def _pieces(items: Iterable[Item], holder: _Piece | None = None) -> Iterator[_Piece]:
    for item in items:
        yield (piece := _Piece(replace(item, contents=()), holder))
        yield from _pieces(item.contents, piece)


_LIKENESSES: tuple[Callable[[_Piece], Hashable], ...] = (
    lambda piece: (replace(piece.item, ref=""), piece.place),
    lambda piece: (piece.name, piece.place),
    lambda piece: piece.name,
)


def _matches(these: list[_Piece], those: list[_Piece]) -> dict[_Piece, _Piece]:
    """Each of these with one of those that has its name, the most alike first."""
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
    current: Iterable[Item], before: Iterable[Item], after: Iterable[Item]
) -> tuple[Item, ...]:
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
        target, base = mine[piece], earlier.item if earlier else Item("", quantity=-1)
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
