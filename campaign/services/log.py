"""Taking a campaign's lock, and appending to its history."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import F, Q
from django.utils import timezone
from django.utils.module_loading import import_string

from campaign import visibility
from campaign.models import Campaign, Entry, Member, Seal
from campaign.models.history import Topic
from campaign.models.prepared import prepared
from campaign.proof import chain
from campaign.services.once import writing

TOPICS = {
    "campaign": Topic.RULES,
    "rules": Topic.RULES,
    "member": Topic.PEOPLE,
    "invite": Topic.PEOPLE,
    "sheet": Topic.SHEET,
    "obstacle": Topic.OBSTACLE,
    "jump.requested": Topic.REQUEST,
    "jump.withdrawn": Topic.REQUEST,
    "jump.ruled": Topic.RULING,
    "jump.declined": Topic.RULING,
    "jump.rolled": Topic.ROLL,
    "jump.corrected": Topic.ROLL,
    "jump.voided": Topic.VOID,
}
SEARCHED_KEYS = {"name", "note", "reason", "item", "label", "outcome", "field", "from", "to"}
UNSEARCHED_KEYS = {"sheet", "opens", "commits"}

_lock = prepared(lambda pk: Campaign.objects.select_for_update().filter(pk=pk))
_seat = prepared(lambda pk: Member.objects.active().filter(pk=pk))


@contextmanager
def locked(campaign_id: int) -> Iterator[Campaign]:
    """One writer at a time for each campaign. On SQLite the transaction itself is the lock."""
    with writing():
        campaign = next(iter(_lock(campaign_id)), None)
        if campaign is None:
            raise PermissionDenied("This campaign has been deleted.")
        revision, campaign.is_locked = campaign.revision, True
        try:
            yield campaign
        finally:
            campaign.is_locked = False
        if campaign.revision != revision:
            campaign.save(update_fields=["revision", "head", "changed_at"])


@contextmanager
def acting(member: Member, *, as_gm: bool = False) -> Iterator[Member]:
    """The member as they stand under the lock. Pass that on to call one service from another."""
    if member.campaign.is_locked:
        if as_gm and not member.is_gm:
            raise PermissionDenied("Only a GM can do that.")
        yield member
        return
    with locked(member.campaign_id) as campaign:
        current = next(iter(_seat(member.pk)), None)
        if current is None:
            raise PermissionDenied("You are no longer in this campaign.")
        current.campaign = campaign
        with acting(current, as_gm=as_gm) as actor:
            yield actor


def append(
    author: Member | Campaign,
    kind: str,
    data: chain.Json,
    *,
    seal: Seal | None = None,
    gap_seal: Seal | None = None,
    gap: chain.Json | None = None,
) -> Entry:
    """Add an entry. `gap` is whatever would give away a width; it is sealed while that is."""
    campaign = author.campaign if isinstance(author, Member) else author
    if not campaign.is_locked:
        raise RuntimeError("The history can be appended to only under the campaign's lock.")
    # Date filters rely on time never running backward along the chain.
    campaign.changed_at = max(timezone.now(), campaign.changed_at)
    seal = seal if seal and not seal.lifted else None
    gap_seal = gap_seal if gap and gap_seal and not gap_seal.lifted else None
    clear = {
        **data,
        "kind": kind,
        "at": campaign.changed_at.isoformat(timespec="microseconds"),
        "by": author.mention if isinstance(author, Member) else None,
        "label": campaign.label,
    }
    body, parts = chain.seal(
        clear if gap_seal else {**clear, **(gap or {})},
        whole=seal is not None,
        gap=gap if gap_seal else None,
    )
    text, seq = chain.canonical(body), campaign.revision + 1
    entry = Entry.objects.create(
        campaign=campaign,
        seq=seq,
        prev=campaign.head,
        hash=chain.entry_hash(seq, campaign.head, text),
        body=text,
        parts=chain.canonical(parts),
        seal=seal,
        gap_seal=gap_seal,
        **filter_columns(parts[chain.WHOLE]["value"] if seal else body),
    )
    campaign.revision, campaign.head = seq, entry.hash
    return entry


def tell_open_pages(campaign_id: int) -> None:
    """Of a change that has no entry."""
    Campaign.objects.filter(pk=campaign_id).update(unrecorded_changes=F("unrecorded_changes") + 1)


def sentence(body: chain.Json) -> str:
    return str(import_string(settings.ENTRY_WORDING)(body))


def filter_columns(body: chain.Json) -> dict[str, Any]:
    """`body` must be without any sealed gap, or a search would give that away."""

    def ref(key: str) -> str:
        return str((body.get(key) or {}).get("ref", ""))

    kind = body["kind"]
    return {
        "at": datetime.fromisoformat(body["at"]),
        "kind": kind,
        "topic": TOPICS.get(kind) or TOPICS.get(kind.partition(".")[0], Topic.PROOF),
        # A roll belongs to whoever asked for it, rather than to the GM who confirmed it.
        "person": ref("asked_by") or ref("by"),
        "character": ref("character"),
        "obstacle": ref("obstacle"),
        "jump": body.get("jump", ""),
        "outcome": body.get("outcome", ""),
        "label": body["label"],
        "words": "\n".join(dict.fromkeys([kind, sentence(body), *_searchable(body)])).casefold(),
    }


def _searchable(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for each in value:
            yield from _searchable(each)
    elif isinstance(value, dict):
        for key, each in value.items():
            if key in SEARCHED_KEYS and isinstance(each, str):
                yield each
            elif key not in UNSEARCHED_KEYS:
                yield from _searchable(each)


def lift(gm: Member, seal: Seal, subject: chain.Json) -> Entry:
    """Publish, with their salts, the parts that players can see once this seal is gone."""
    held = gm.campaign.entries.filter(Q(seal=seal) | Q(gap_seal=seal))
    seal.lifted = True
    seal.save(update_fields=["lifted"])
    opens = [
        {"seq": entry.seq, "part": name, **part}
        for entry in held.select_related("seal", "gap_seal").order_by("seq")
        for name, part in visibility.parts(visibility.PLAYERS, entry).items()
        if name == chain.GAP or entry.seal_id == seal.pk
    ]
    return append(gm, "seal.lifted", {**subject, "opens": opens})
