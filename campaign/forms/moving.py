"""Choosing several things on a sheet, and where they go."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms

from campaign.forms.base import Form, ValueField
from campaign.forms.equipment import container_choices
from campaign.models import Character, Member
from campaign.rules import sheet as values
from campaign.rules.amounts import parse_count
from campaign.rules.errors import Refused
from campaign.rules.text import isolated
from campaign.rules.values import Word

PLACES = {"carried": "Carry it loose", "dropped": "Drop it", "stored": "Store it"}
_TICKED = re.compile(r"([0-9a-f]{12}):([0-9]{1,7})")
_COUNTED = re.compile(r"n-([0-9a-f]{12})")


class MoveForm(Form):
    """A tick is all of a stack as the page showed it. A number is that many, ticked or not."""

    use_required_attribute = False

    to = forms.ChoiceField(
        label="Where to",
        required=False,
        error_messages={"invalid_choice": "That is no longer there. Choose again."},
    )
    whereabouts = ValueField(Word, "Left where", blank="", attrs={"placeholder": "Optional"})

    def __init__(
        self,
        *args: Any,
        member: Member,
        source: Character,
        items: Sequence[values.Item],
        others: Sequence[Character],
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.names = {item.ref: item.name for item in values.walk(items)}
        self.others = {each.ref: each for each in others if each.is_active and each != source}
        groups: dict[str, list[tuple[str, str]]] = {
            "Characters": [(r, str(c)) for r, c in self.others.items() if not c.is_storage],
            "Stashes and animals": [(r, str(c)) for r, c in self.others.items() if c.is_storage],
        }
        if source.is_editable_by(member):
            into = [(f"in:{ref}", f"Into {name}") for ref, name in container_choices(items)[1:]]
            loose = [("carried", "Out of its container")] if any(i.contents for i in items) else []
            places = loose if source.is_storage else [*PLACES.items()]
            groups = {"On this sheet": into + places} | groups
        self.fields["to"].choices = [("", "Choose…"), *(g for g in groups.items() if g[1])]  # type: ignore[attr-defined]
        if source.is_storage:
            own = (
                r for r, c in self.others.items() if c.owner_id == member.pk and not c.is_storage
            )
            self.initial["to"] = self.initial.get("to") or next(own, "")

    @property
    def ticked(self) -> dict[str, int]:
        picks = self.data.getlist("pick") if self.is_bound else []  # type: ignore[attr-defined]
        return {m[1]: int(m[2]) for m in map(_TICKED.fullmatch, picks) if m}

    @property
    def typed(self) -> dict[str, str]:
        counts = ((_COUNTED.fullmatch(key), str(text).strip()) for key, text in self.data.items())
        return {match[1]: text for match, text in counts if match and text}

    @property
    def is_removing(self) -> bool:
        return "remove" in self.data

    def clean(self) -> None:
        self.goods = self.ticked
        for ref, text in self.typed.items():
            try:
                self.goods[ref] = self._count(text)
            except Refused as refusal:
                self.add_error(None, f"{isolated(self.names.get(ref, 'One item'))}: {refusal}")
        if not (self.goods or self.errors):
            self.add_error(None, "Choose something, or type how many.")
        to = self.cleaned_data.get("to")
        if to == "" and not self.is_removing:
            self.add_error("to", "Choose where it goes.")

    @staticmethod
    def _count(text: str) -> int:
        if (count := parse_count(text)) < 1:
            raise Refused("Type a count of at least 1, or leave it blank.")
        return count
