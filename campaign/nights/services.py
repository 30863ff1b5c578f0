from campaign.core.errors import Refused, Stale
from campaign.core.locking import Actor, acting
from campaign.core.text import bidi_isolate
from campaign.log.events import Event
from campaign.log.services import record
from campaign.log.visibility import event_for
from campaign.models import Entry, Member
from campaign.nights.events import NightRenamed, NightStarted
from campaign.nights.lookups import Nights, namings


def _check_as_seen(gm: Actor, seen: int | None) -> None:
    if seen is not None and (since := namings(gm.campaign).filter(seq__gt=seen).last()):
        news = event_for(gm, since).sentence()
        raise Stale(f"This changed after you opened the page. {news} Send it again to go ahead.")


def _record(gm: Actor, event: Event, label: str) -> None:
    gm.campaign.label = label
    gm.campaign.save(update_fields=["label"])
    record(gm, event)


def start_night(member: Member, *, name: str, seen: int | None = None) -> None:
    """With no name, nights go by their dates from here on."""
    with acting(member, as_gm=True) as gm:
        _check_as_seen(gm, seen)
        if name == gm.campaign.label:
            problem = f"“{bidi_isolate(name)}” is already under way." if name else "Give it a name."
            raise Refused(problem, field="name")
        _record(gm, NightStarted(), name)


def rename_night(member: Member, *, entry: Entry, name: str, seen: int | None = None) -> None:
    """Renames the night that the entry is in, or names its day."""
    with acting(member, as_gm=True) as gm:
        _check_as_seen(gm, seen)
        night = (nights := Nights(gm.campaign)).night_of(gm, entry)
        if name != night.name:
            until = night.span.stop if night.later and not night.name else None
            renaming = NightRenamed(night=night.span.start, until=until, name=name, was=night.name)
            nights.rename(renaming)
            _record(gm, renaming, nights.name_at(gm.campaign.revision + 1))
