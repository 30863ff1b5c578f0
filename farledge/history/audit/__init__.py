"""The GM's audit: players' own changes that bettered a roll's odds, largest gain first."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.core.cache import cache

from campaign.models import Campaign, Entry, Member
from campaign.models.history import Topic
from farledge.history.audit.gains import Gain, Stretch
from farledge.history.audit.suspects import LOOK_AHEAD, REACH
from farledge.history.forms import as_filter
from jumps.dice.events import DiceRolled
from jumps.jump.events import JumpCorrected, JumpRuled
from jumps.rolls.events import Result
from jumps.rolls.story import RollStory, stories_of

PAGE = 5000  # entries
LOOK_BACK = REACH + 250  # with room for what a change followed, such as the making of a character
MOST_FINDINGS, MOST_ON_TRUST = 50, 50
KEPT_FOR = 90 * 24 * 3600


class Judged(NamedTuple):
    """What was found of the rolls up to an entry."""

    through: int
    gains: list[Gain]
    on_trust: dict[str, int]  # the entry of each roll with typed dice or a bonus, by its ref

    def within(self, span: range) -> "Judged":
        gains = [gain for gain in self.gains if gain.seq in span]
        return Judged(span.stop - 1, gains, {r: n for r, n in self.on_trust.items() if n in span})


class Finding(NamedTuple):
    gain: Gain
    story: RollStory

    @property
    def entries(self) -> str:
        return as_filter([*{seq for seq, _ in self.gain.edits}, self.gain.seq, *self.gain.undoings])


@dataclass(frozen=True)
class Audit:
    first: Entry | None  # that it covers
    last: Entry | None
    findings: list[Finding]
    more_findings: int
    on_trust: list[RollStory]  # newest first
    more_on_trust: int


def _is_on_trust(result: Result) -> bool:
    has_bonus = isinstance(result, DiceRolled) and result.modifier > 0 and not result.call
    return bool(result.typed_by or has_bonus)


def _judge(campaign: Campaign, span: range) -> Judged:
    stretch = Stretch(campaign, range(span.start - LOOK_BACK, span.stop + LOOK_AHEAD))
    rolls = {ref: made for ref, made in stretch.rolls.items() if made.seq in span}
    gains = list(filter(None, map(stretch.gain_of, rolls.values())))
    on_trust = {ref: made.seq for ref, made in rolls.items() if _is_on_trust(made.result)}
    return Judged(span.stop - 1, gains, on_trust)


def _latest(campaign: Campaign, span: range) -> Judged:
    """No entry ever changes, so a roll with enough entries after it is judged only once."""

    def hash_at(seq: int) -> str | None:
        return campaign.entries.filter(seq=seq).values_list("hash", flat=True).first()

    key = f"audit:{campaign.pk}"
    head, settled = cache.get(key, (None, Judged(0, [], {})))
    if head != hash_at(settled.through + LOOK_AHEAD):  # it has been restored
        settled = Judged(0, [], {})
    new = _judge(campaign, range(max(span.start, settled.through + 1), span.stop))
    whole = Judged(new.through, settled.gains + new.gains, settled.on_trust | new.on_trust)
    if (through := campaign.revision - LOOK_AHEAD) > settled.through:
        kept = whole.within(range(span.start, through + 1))
        cache.set(key, (campaign.head, kept), KEPT_FOR)
    return whole.within(span)


def _ranked(gains: Iterable[Gain]) -> list[Gain]:
    """A change is told once, with the roll that it helped most."""
    ranked, told = [], set[tuple[object, bool]]()
    for gain in sorted(gains, key=lambda g: (g.size, bool(g.undoings), -g.seq), reverse=True):
        if not (edits := {(each, bool(gain.undoings)) for each in gain.edits}) <= told:
            ranked.append(gain)
            told |= edits
    return ranked


def _amended(campaign: Campaign, span: range) -> dict[str, int]:
    entries = campaign.entries.filter(seq__gte=span.start, seq__lt=span.stop)
    amendments = (
        entries.filter(topic=Topic.VOID),
        entries.filter(topic=JumpRuled.topic, kind=JumpRuled.kind),
        entries.filter(topic=JumpCorrected.topic, kind=JumpCorrected.kind),
    )
    found = [row for rows in amendments for row in rows.values_list("seq", "roll_ref")]
    return {ref: seq for seq, ref in sorted(found)}


def audit(gm: Member, before: int | None = None) -> Audit:
    """Of the latest entries, or of those before one."""
    campaign = gm.campaign
    stop = min(before or campaign.revision + 1, campaign.revision + 1)
    span = range(max(stop - PAGE, 1), stop)
    judged = _latest(campaign, span) if stop > campaign.revision else _judge(campaign, span)
    gains, on_trust = _ranked(judged.gains), judged.on_trust | _amended(campaign, span)
    shown = sorted(on_trust, key=on_trust.__getitem__, reverse=True)[:MOST_ON_TRUST]
    stories = stories_of(campaign, gm, {*shown, *(g.roll_ref for g in gains[:MOST_FINDINGS])})
    ends = {
        entry.seq: entry for entry in campaign.entries.filter(seq__in=[span.start, span.stop - 1])
    }
    return Audit(
        first=ends.get(span.start),
        last=ends.get(span.stop - 1),
        findings=[Finding(gain, stories[gain.roll_ref]) for gain in gains[:MOST_FINDINGS]],
        more_findings=len(gains[MOST_FINDINGS:]),
        on_trust=[stories[ref] for ref in shown],
        more_on_trust=len(on_trust) - len(shown),
    )
