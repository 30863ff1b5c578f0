"""Rules, rolls and calls are rebuilt from an imported history, so they cannot disagree with it."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from more_itertools import map_reduce

from campaign.log.chain import Json
from campaign.log.events import Event
from campaign.models import Campaign, Character, Entry, Member
from jumps.dice.events import CallEnded, CallMade, SkipUndone
from jumps.models import Awaited, Roll
from jumps.rolls.events import (
    Declined,
    Requested,
    Rolled,
    RolledAtOnce,
    RollEvent,
    Seeded,
    Voided,
    Withdrawn,
)
from jumps.rolls.kind import ROLL_KINDS
from jumps.rules.events import RulesSaved

ENDINGS = {
    Declined: Roll.Status.DECLINED,
    Withdrawn: Roll.Status.WITHDRAWN,
    Voided: Roll.Status.VOID,
}


@dataclass(frozen=True)
class Rebuilder:
    campaign: Campaign
    members: dict[str, Member]
    characters: dict[str, Character]
    # New rolls are inserted together, by when most have had their results.
    unsaved: dict[tuple[str, str], Roll] = field(default_factory=dict)

    def follow(self, entries: list[tuple[Entry, Event]]) -> None:
        for entry, event in entries:
            self._follow(entry, event)
        self._save()

    def _save(self) -> None:
        for rolls in map_reduce(self.unsaved.values(), type).values():
            type(rolls[0])._default_manager.bulk_create(rolls)
        self.unsaved.clear()

    def _follow(self, entry: Entry, event: Event) -> None:
        match event:
            case RulesSaved():
                self.campaign.rule_versions.create(number=event.rule.number, toml=event.toml)
            case Requested():
                self._add_roll(entry, event)
            case RolledAtOnce():
                columns = {"status": Roll.Status.ROLLED, "result_seal": entry.gap_seal}
                roll = self._add_roll(entry, event, **columns)
                if roll.call:
                    roll.call.awaited.filter(character=roll.character).delete()
            case Rolled():
                self._update(event, status=Roll.Status.ROLLED, entry=entry, **self._columns(event))
            case Declined() | Withdrawn() | Voided():
                (status,) = (end for kind, end in ENDINGS.items() if isinstance(event, kind))
                self._update(event, status=status)
            case SkipUndone():
                call = self.campaign.roll_calls.get(ref=event.call)
                call.awaited.create(character=self.characters[event.called[0].ref])
            case CallMade():
                call = self.campaign.roll_calls.create(ref=event.call, entry=entry)
                for each in event.called:
                    call.awaited.create(character=self.characters[each.ref])
            case CallEnded():
                ended = [self.characters[each.ref] for each in event.called]
                Awaited.objects.filter(call__ref=event.call, character__in=ended).delete()

    def _rolls(self, event: RollEvent) -> QuerySet[Any]:
        rolls: QuerySet[Any] = ROLL_KINDS[event.family].model._default_manager.all()
        return rolls.filter(campaign=self.campaign)

    def _columns(self, event: RollEvent) -> Json:
        return ROLL_KINDS[event.family].columns(self.campaign, event)

    def _update(self, event: RollEvent, **columns: Any) -> None:
        if roll := self.unsaved.get((event.family, event.roll_ref)):
            for name, value in columns.items():
                setattr(roll, name, value)
        else:
            self._rolls(event).filter(ref=event.roll_ref).update(**columns)

    def _add_roll(self, entry: Entry, event: Seeded, **columns: Any) -> Any:
        rolls = self._rolls(event)
        if event.replaces:
            self._save()
        self.unsaved[event.family, event.roll_ref] = roll = rolls.model(
            campaign=self.campaign,
            ref=event.roll_ref,
            character=event.character and self.characters[event.character.ref],
            seal=entry.seal,
            requester=event.by and self.members.get(event.by.ref),
            replaces=rolls.get(ref=event.replaces) if event.replaces else None,
            entry=entry,
            **columns | self._columns(event),
        )
        return roll
