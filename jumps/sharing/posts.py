"""An entry as text to paste elsewhere. Whatever people typed stays plain text there."""

import re
from collections.abc import Callable, Sequence

from django.urls import reverse

from campaign.log import visibility
from campaign.log.events import Event
from campaign.log.visibility import event_for
from campaign.models import Entry
from campaign.models.history import Topic
from jumps.dice.events import CallEvent
from jumps.rolls.events import InstantEvent

LONGEST_PIECE = 520
ZERO_WIDTH_SPACE = "\u200b"


def markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_~|\[\]<>#&])", r"\\\1", text).replace("@", f"@{ZERO_WIDTH_SPACE}")
    return escaped.replace("://", f":{ZERO_WIDTH_SPACE}//")


def bbcode_text(text: str) -> str:
    # Forums disagree on [noparse] and [plain], but none reads a tag that begins with this.
    return text.replace("[", f"[{ZERO_WIDTH_SPACE}")


STYLES: dict[str, tuple[Callable[[str], str], str, str]] = {
    "Plain text": (str, "{}", "{link} (receipt {receipt})"),
    "Markdown": (markdown_text, "**{}**", "<{link}> (receipt {receipt})"),
    "BBCode": (bbcode_text, "[b]{}[/b]", "[url={link}]Receipt {receipt}[/url]"),
}


def path_of(entry: Entry, event: Event) -> str:
    if isinstance(event, CallEvent):
        return reverse("call", args=[entry.campaign_id, event.call])
    # A jump's address leads on to a roll of any other kind. A sheet's entry may name a secret one.
    if entry.roll_ref and entry.topic != Topic.SHEET:
        page = "roll" if isinstance(event, InstantEvent) else "jump"
        return reverse(page, args=[entry.campaign_id, entry.roll_ref])
    if entry.topic == Topic.OBSTACLE:
        return reverse("obstacle", args=[entry.campaign_id, entry.obstacle])
    return reverse("entry", args=[entry.campaign_id, entry.seq])


def unfurling(copies: dict[str, str], public_link: str) -> dict[str, str]:
    """Markdown's angle brackets stop Discord's preview, which a public link is there to give."""
    bracketed, bare = f"\n<{public_link}>", f"\n{public_link}"
    return {style: post.replace(bracketed, bare) for style, post in copies.items()}


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_PIECE else line[:LONGEST_PIECE] + "…"


def as_post(
    entry: Entry,
    site: str,
    style: str,
    viewer: visibility.Viewer = visibility.PLAYERS,
    *,
    more: Sequence[str] = (),
    link: str = "",
) -> str:
    """An entry as text to paste. By default it holds only what the players may see."""
    escape, bold, footer = STYLES[style]
    event = event_for(viewer, entry)
    return "\n".join(
        [
            bold.format(escape(_one_line(event.sentence()))),
            *(escape(_one_line(detail)) for detail in (*event.details(), *more)),
            footer.format(link=link or site + path_of(entry, event), receipt=entry.receipt),
        ]
    )


def as_recaps(
    title: str, paragraphs: Sequence[list[str]], last: Entry, link: str
) -> dict[str, str]:
    """A recap as text, by style.

    Each quotes the last entry's receipt, which vouches for the rest.
    """
    event = event_for(visibility.PLAYERS, last)
    quoted = [f"Last entry: {event.sentence()}", *event.details()]
    copies = {}
    for style, (escape, bold, footer) in STYLES.items():
        texts = [
            "\n".join(escape(_one_line(line)) for line in lines) for lines in (*paragraphs, quoted)
        ]
        heading, receipt = (
            bold.format(escape(title)),
            footer.format(link=link, receipt=last.receipt),
        )
        copies[style] = "\n\n".join([heading, *texts]) + f"\n{receipt}"
    return copies
