from collections.abc import Iterable

from django.utils.text import get_text_list


def names(people: Iterable[object], most: int = 8) -> str:
    """Joined with "and". Past `most` the rest are counted, unless there is only one more."""
    named = list(map(str, people))
    if len(named) > most + 1:
        named[most:] = [f"{len(named) - most} others"]
    return get_text_list(list(named), "and")
