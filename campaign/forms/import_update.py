"""What importing would do to a character who is already there."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

from campaign.files.merging import Said, keeps_its_list, merged
from campaign.files.reading import Found
from campaign.files.updating import SUMMARY
from campaign.models import Character, Member
from campaign.rules.amounts import plain
from campaign.rules.changes import Change, changes_between, facts
from campaign.rules.errors import Refused, quoted
from campaign.rules.load import Jumper
from campaign.rules.sheet import Item, Role, Sheet, walk
from campaign.services.imports import last_said


def _inventory(sheet: Sheet) -> Counter[str]:
    holders = {id(inner): item.name for item in walk(sheet.items) for inner in item.contents}

    def told(item: Item) -> str:
        parts = [f"{item.quantity} × {item.name}", f"{plain(item.weight * item.quantity)} lb"]
        parts += [name for name in ("worn", "dropped", "stored") if getattr(item, name)]
        parts += [] if item.value is None else [f"{plain(item.value)} gp"]
        return ", ".join(parts + ([f"in {holders[id(item)]}"] if id(item) in holders else []))

    return Counter(map(told, walk(sheet.items)))


@dataclass
class Update:
    target: Character
    found: Found
    by: Member
    player: Member | None  # whom the file names
    overwrite: bool
    give_up_list: bool

    @cached_property
    def current(self) -> Sheet:
        return self.target.sheet(self.target.inventory())

    @cached_property
    def said(self) -> Said | None:
        return last_said(self.target)

    @property
    def _baseline(self) -> Said | None:
        """What the file's changes are measured from."""
        return None if self.overwrite else self.said

    @cached_property
    def _merged(self) -> Sheet | Refused:
        try:
            return merged(self.current, self.found, self._baseline, give_up_list=self.give_up_list)
        except Refused as refusal:  # the two lists together nest too deeply
            return refusal

    @property
    def sheet(self) -> Sheet:
        return self._merged if isinstance(self._merged, Sheet) else self.current

    @property
    def keeps_its_list(self) -> bool:
        return keeps_its_list(self.current, self.found, self._baseline)

    @property
    def replaces_its_list(self) -> bool:
        return "items" in self.found.given and not (self.said and "items" in self.said.given)

    @property
    def private_notes(self) -> str | None:
        is_old = self._baseline and self._baseline.private_notes == self.found.private_notes
        return None if is_old else self.found.private_notes

    def _new_standing(self) -> dict[str, tuple[Any, str]]:
        """A role or an owner that the file has changed, each with any reason that it cannot be."""
        found, said, target, new = self.found, self._baseline, self.target, {}
        if "role" in found.given and found.role not in (target.role, said and said.role):
            why_not = "The role stays: no import makes or unmakes a stash."
            new["role"] = found.role, why_not if "stash" in (found.role, target.role) else ""
        known = (target.owner.name if target.owner else "", said.player if said else "", "")
        if found.player.casefold() in map(str.casefold, known):
            return {**new}
        return {**new, "owner": (self.player, self._why_the_player_stays())}

    def _why_the_player_stays(self) -> str:
        if not self.player:
            return f"The player stays: {quoted(self.found.player)} is not in this campaign."
        if not self.by.is_gm:
            return "The player stays: only a GM can give a character to someone else."
        return "What is hidden cannot belong to a player." if self.target.is_hidden else ""

    @property
    def standing(self) -> dict[str, Any]:
        return {name: new for name, (new, why_not) in self._new_standing().items() if not why_not}

    @property
    def not_applied(self) -> list[str]:
        reasons = [why_not for _, why_not in self._new_standing().values() if why_not]
        return [str(self._merged), *reasons] if isinstance(self._merged, Refused) else reasons

    def applied(self, found: Found) -> Found:
        """What could not be applied is still news to the next import."""
        if self.keeps_its_list and not self.give_up_list:
            found = replace(found, given=found.given - SUMMARY)
        is_refused = "owner" in self._new_standing().keys() - self.standing
        return replace(found, player="") if is_refused else found

    def differences(self, after: Jumper) -> list[Change]:
        target, notes = self.target, self.private_notes
        before = Jumper.of(self.current, after.carrying, role=cast(Role, target.role))
        was = {"role": target.role, "player": target.owner, "private notes": target.private_notes}
        now = {
            "role": after.role,
            "player": self.standing.get("owner", target.owner),
            "private notes": target.private_notes if notes is None else notes,
        }
        old, new = _inventory(before.sheet), _inventory(after.sheet)
        return [
            *changes_between(facts(before) | was, facts(after) | now),
            *({"field": "loses", "from": item, "to": ""} for item in old - new),
            *({"field": "gains", "from": "", "to": item} for item in new - old),
        ]
