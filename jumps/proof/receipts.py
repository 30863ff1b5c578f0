"""Finding receipts in pasted text, and saying what each one vouches for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from campaign.core.errors import Refused, quoted
from campaign.log import chain
from campaign.log.events import Event
from jumps.rolls.events import Result, Voided

RECEIPT = r"([1-9][0-9]{0,11})[-‐‑–]\s*([0-9a-f]{8,64})"
# As a post ends. A result may hold other figures, even in a note about a receipt.
FOOTER = r"(?:\(|\])receipt "
PATTERNS = (rf"{FOOTER}{RECEIPT}(?:\)|\[/url\])\s*$", f"receipt {RECEIPT}", RECEIPT)
ADDRESS = r"https?://\S+"
COMPARED = 200  # letters and digits of each line, since a post cuts a long one short


def receipts_in(text: str) -> list[tuple[int, str]]:
    lowered = text.lower()
    found = next(filter(None, (re.findall(p, lowered, re.MULTILINE) for p in PATTERNS)), [])
    if not found:
        example = "One looks like 42-9f86d081884c7d65."
        raise Refused(f"{quoted(text)} is not a receipt, and holds none. {example}")
    if len(re.findall(rf"{FOOTER}[^”\n]*$", lowered, re.MULTILINE)) > len(found):
        raise Refused("One of those receipts is cut short or damaged. Copy it again.")
    return [(int(seq), start) for seq, start in found]


def _letters(text: str) -> str:
    """What is left of a sentence in any style of post."""
    return "".join(filter(str.isalnum, text.lower()))


def _has_words(text: str) -> bool:
    return bool(_letters(re.sub(f"{ADDRESS}|{RECEIPT}|receipt|url", "", text.lower())))


@dataclass
class Match:
    """A receipt vouches for its entry, and not for whatever was pasted with it."""

    seq: int
    receipt: str
    says: str = ""  # blank if the entry is sealed
    is_misquoted: bool = False
    fate: str = ""  # of a result that no longer stands

    def warnings(self) -> Iterator[str]:
        if not self.says:
            yield "Its entry is sealed, so any words pasted with it were not checked."
        if self.is_misquoted:
            yield "The pasted words differ from that. The receipt vouches only for the entry."
        if self.fate:
            yield self.fate


class Claims:
    def __init__(self, pasted: Iterable[str]) -> None:
        self.unmet: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
        for text in pasted:
            for seq, start in receipts_in(text):
                self.unmet[seq].append((start, text))
        self.matched: list[Match] = []
        self._results: defaultdict[str, list[Match]] = defaultdict(list)  # by the roll's ref

    def fit(self, seq: int, hash_: str) -> bool:
        return all(hash_.startswith(start) for start, _ in self.unmet.get(seq, ()))

    def follow(self, seq: int, hash_: str, event: Event | None) -> None:
        if self._results and isinstance(event, Result | Voided):
            became = "voided" if isinstance(event, Voided) else "corrected"
            for earlier in self._results.get(event.roll_ref, ()):
                earlier.fate = f"That result no longer stands: it was {became} at entry {seq}."
        if seq not in self.unmet:
            return
        posts = [_letters(text) for _, text in self.unmet.pop(seq) if _has_words(text)]
        self.matched.append(match := Match(seq, chain.receipt(seq, hash_)))
        if event:
            said = [event.sentence(), *event.details()]
            match.says = "".join(filter(str.isprintable, " ".join(" ".join(said).split())))
            match.is_misquoted = any(
                _letters(line)[:COMPARED] not in post for line in said for post in posts
            )
        if isinstance(event, Result):
            self._results[event.roll_ref].append(match)
