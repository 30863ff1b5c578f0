"""What a member may see. Pages, filters, exports, the API and notifications all ask here."""

import json
from dataclasses import dataclass
from typing import Protocol, TypeVar, overload

from django.db.models import Model, Q, QuerySet

from campaign.log import chain
from campaign.log.events import Event
from campaign.models import Campaign, Character, Entry, Member, Seal

AnyModel = TypeVar("AnyModel", bound=Model)
AnyEvent = TypeVar("AnyEvent", bound=Event)


class Viewer(Protocol):
    @property
    def is_gm(self) -> bool: ...


@dataclass(frozen=True)
class Audience:
    is_gm: bool


PLAYERS = Audience(is_gm=False)
GMS = Audience(is_gm=True)


def onlooker(campaign: Campaign) -> Member:
    """A player who has no seat, and so sees only what every player may. No row has this key."""
    return Member(pk=0, campaign=campaign, is_gm=False)


def sees_behind(viewer: Viewer, seal: Seal | None) -> bool:
    return viewer.is_gm or seal is None or seal.lifted


def only_visible(
    viewer: Viewer, rows: QuerySet[AnyModel], seal: str = "seal"
) -> QuerySet[AnyModel]:
    """Narrow any model that has a seal, or leads to one."""
    return rows if viewer.is_gm else rows.filter(Q((seal, None)) | Q((f"{seal}__lifted", True)))


def characters(member: Member) -> QuerySet[Character]:
    return only_visible(member, member.campaign.characters.select_related("seal", "owner"))


def private_notes(member: Member, character: Character) -> str:
    return character.private_notes if character.is_editable_by(member) else ""


def entries(member: Member) -> QuerySet[Entry]:
    return only_visible(member, member.campaign.entries.select_related("seal", "gap_seal"))


def parts(viewer: Viewer, entry: Entry) -> chain.Json:
    """The sealed parts of an entry that the viewer may see.

    The GAP part holds a hidden gap, or the result of a blind roll.
    """
    if entry.parts == "{}" or not sees_behind(viewer, entry.seal):
        return {}
    visible = entry.all_parts()
    if not sees_behind(viewer, entry.gap_seal):
        visible.pop(chain.GAP, None)
    return visible


def read(viewer: Viewer, entry: Entry) -> chain.Json:
    return chain.unseal(json.loads(entry.body), parts(viewer, entry))


@overload
def event_for(viewer: Viewer, entry: Entry) -> Event: ...
@overload
def event_for(viewer: Viewer, entry: Entry, kind: type[AnyEvent]) -> AnyEvent: ...
def event_for(viewer: Viewer, entry: Entry, kind: type[Event] = Event) -> Event:
    """What the entry says to this viewer. `kind` is what the caller knows it to be."""
    return kind.read(read(viewer, entry))


def line(viewer: Viewer, entry: Entry) -> str:
    """The entry as one line of a history file."""
    visible = parts(viewer, entry)
    tail = f',"parts":{chain.canonical(visible)}' if visible else ""
    return (
        f'{{"seq":{entry.seq},"prev":"{entry.prev}","hash":"{entry.hash}",'
        f'"body":{entry.body}{tail}}}'
    )
