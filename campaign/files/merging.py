"""Importing again: only what a file says differently from last time is applied."""

from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import TypeAdapter

from campaign.files.gear_merging import merged_gear
from campaign.files.reading import Found
from campaign.files.updating import NOT_FIELDS, SUMMARY, updated, would_lose_a_list
from campaign.rules.sheet import Item, NamedRoll, Role, Sheet, walk
from campaign.rules.values import AS_RECORDED


@dataclass(frozen=True)
class Said:
    """The last thing that any imported file said about each part of a character."""

    sheet: Sheet
    given: tuple[str, ...] = ()
    summary: tuple[Item, ...] = ()  # what stood for an armor, a load and coins
    role: Role | None = None
    player: str = ""
    private_notes: str | None = None

    @classmethod
    def read(cls, data: Any) -> "Said":
        return SAID.validate_python(data, context=AS_RECORDED)

    @property
    def data(self) -> Any:
        return SAID.dump_python(self, mode="json", by_alias=True, exclude_defaults=True)

    def and_then(self, found: Found) -> Self:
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


SAID = TypeAdapter(Said)


def _is_news(name: str, said: Said, found: Found) -> bool:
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


def _follows(current: Sheet, found: Found, said: Said | None) -> bool:
    """Whether what stood for the last armor and load is still on the sheet, to be changed."""
    if said is None or found.given & SUMMARY != SUMMARY.intersection(said.given):
        return False
    names = {item.name for item in walk(current.items)}
    return all(item.name in names or item.denomination for item in said.summary)


def keeps_its_list(current: Sheet, found: Found, said: Said | None) -> bool:
    """Whether the file's armor and load go unused, unless the list of gear is given up."""
    return would_lose_a_list(current, found) and not _follows(current, found, said)


def merged(current: Sheet, found: Found, said: Said | None, *, give_up_list: bool = False) -> Sheet:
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
