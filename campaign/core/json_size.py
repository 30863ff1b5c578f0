"""Refusing JSON before it is parsed, since three bytes of it can take seventy in memory."""

import re

from campaign.core.errors import Refused

MOST_VALUES = 300_000
_STRING = re.compile(r'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)


def _marks(text: str) -> int:
    """Every value but the outermost comes after one of these."""
    return sum(map(text.count, ",[{"))


def check_json_size(text: str, most: int = MOST_VALUES) -> None:
    # A value has at most two strings, so any that this leaves in are already too many.
    if _marks(text) > most and _marks(_STRING.sub("", text, count=2 * most)) > most:
        raise Refused(f"This JSON has more than the limit of {most:,} values.")
