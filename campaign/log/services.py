"""Appending to a campaign's history."""

from django.db.models import F, Q
from django.utils import timezone

from campaign.core.errors import Refused
from campaign.core.locking import Actor, LockedCampaign, held_lock
from campaign.log import chain, visibility
from campaign.log.events import Event, Opening, SealLifted
from campaign.log.indexing import filter_columns
from campaign.models import Campaign, Entry, Member, Seal

LONGEST_ENTRY = chain.LONGEST_LINE // 4  # so that it can be read back, even escaped to ASCII


def record(
    author: Actor | LockedCampaign,
    event: Event,
    *,
    seal: Seal | None = None,
    gap_seal: Seal | None = None,
) -> Entry:
    """Add an entry. `seal` hides all of it, and `gap_seal` its kind's `gap_fields`."""
    data = event.data()
    gap = {name: data.pop(name) for name in event.gap_fields if name in data}
    campaign = held_lock(author.campaign_id if isinstance(author, Member) else author.pk)
    if campaign is None:
        raise RuntimeError("The history can be appended to only under the campaign's lock.")
    seal = seal if seal and not seal.lifted else None
    gap_seal = gap_seal if gap and gap_seal and not gap_seal.lifted else None
    clear = {
        **data,
        "kind": event.kind,
        **_times_after(campaign),
        "by": author.mention.model_dump() if isinstance(author, Member) else None,
        "label": campaign.label,
    }
    body, parts = chain.seal(
        clear if gap_seal else {**clear, **gap},
        whole=seal is not None,
        gap=gap if gap_seal else None,
    )
    text, seq = chain.canonical(body), campaign.revision + 1
    held = chain.canonical(parts)
    if len(text.encode()) + len(held.encode()) > LONGEST_ENTRY:
        raise Refused(f"That would be recorded in more than the limit of {LONGEST_ENTRY >> 20} MB.")
    entry = Entry.objects.create(
        campaign=campaign,
        seq=seq,
        prev=campaign.head,
        hash=chain.entry_hash(seq, campaign.head, text),
        body=text,
        parts=held,
        seal=seal,
        gap_seal=gap_seal,
        **filter_columns(body, parts),
    )
    campaign.revision, campaign.head = seq, entry.hash
    campaign.changed_at, campaign.chain_at = entry.at, entry.chain_at
    return entry


def _times_after(campaign: Campaign) -> chain.Json:
    """`at` never falls, so once a clock has been set back, an entry has that clock's time too."""
    now, latest = timezone.now(), campaign.chain_at or campaign.changed_at
    times = {"at": latest, "clock": now} if now < latest else {"at": now}
    return {key: time.isoformat(timespec="microseconds") for key, time in times.items()}


def tell_open_pages(campaign_id: int, *, gms_only: bool = False) -> None:
    """Has open pages refresh, after a change that makes no entry in the history."""
    Campaign.objects.filter(pk=campaign_id).update(
        unrecorded_changes=F("unrecorded_changes") + 1,
        gm_only_changes=F("gm_only_changes") + int(gms_only),
    )


def lift_seal(gm: Actor, seal: Seal, reveal: SealLifted) -> Entry:
    """Record the reveal, with the parts and salts that players can see once this seal is gone."""
    held = gm.campaign.entries.filter(Q(seal=seal) | Q(gap_seal=seal))
    seal.lifted = True
    seal.save(update_fields=["lifted"])
    opens = tuple(
        Opening(seq=entry.seq, part=name, salt=part["salt"], value=part["value"])
        for entry in held.select_related("seal", "gap_seal").order_by("seq")
        for name, part in visibility.parts(visibility.PLAYERS, entry).items()
        if name == chain.GAP or entry.seal_id == seal.pk
    )
    return record(gm, reveal.model_copy(update={"opens": opens}))
