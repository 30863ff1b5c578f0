"""Uploading a file, and saying how to read it."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from django import forms
from django.core import signing
from django.forms import BoundField

from campaign.core.forms import Form
from campaign.gear.typed_item import OwnItems
from campaign.importing.detect import LARGEST_FILE, read_file
from campaign.importing.reading import TABLE_KINDS, Choices, Reading, TableKind, Unclear
from campaign.sheets.sheet import SHEET_FIELDS

_SALT = "farledge.import.file"
MEANINGS: list[tuple[str, Any]] = [
    ("", "Ignore it"),
    ("Of an item", [
        ("item", "Item"), ("quantity", "How many"), ("weight", "Weight, each"),
        ("weight cn", "Weight, each (cn)"), ("weight kg", "Weight, each (kg)"),
        ("total", "Total weight"), ("total cn", "Total weight (cn)"),
        ("value", "Value of each"), ("owner", "Owner"), ("container", "Container"),
        ("worn", "Worn"), ("carried", "Carried"), ("dropped", "Dropped"), ("stored", "Stored"),
        ("kind", "Kind of item"),
    ]),
    ("Of a character", [
        *((f.key, f.spellings[0].capitalize()) for f in SHEET_FIELDS.values() if f.spellings),
        ("monster", "Monster's name"), ("player", "Player"), ("role", "Role"), ("hd", "Hit dice"),
        ("load", "Load"), ("load cn", "Load, in coins"), ("armor", "Armor worn"),
        ("weapons", "Weapons"), ("other_gear", "Other gear"), ("death", "Save vs death"),
        ("wands", "Save vs wands"), ("paralysis", "Save vs paralysis"),
        ("breath", "Save vs breath"), ("spells", "Save vs spells"), ("pp", "Platinum pieces"),
        ("gp", "Gold pieces"), ("ep", "Electrum pieces"), ("sp", "Silver pieces"),
        ("cp", "Copper pieces"),
    ]),
]  # fmt: skip


@dataclass(frozen=True)
class Source:
    """The file travels in the page, signed, so that nothing is stored until it is saved."""

    content: bytes
    is_pasted: bool
    columns: Mapping[str, str]  # what each heading suggests
    answers: dict[str, Any]  # what the person has said instead

    @property
    def signed(self) -> str:
        held = [b64encode(self.content).decode(), self.is_pasted, self.columns, self.answers]
        return signing.dumps(held, salt=_SALT, compress=True)

    @classmethod
    def unsigned(cls, text: str) -> Self | None:
        try:
            content, *rest = signing.loads(text, salt=_SALT)
        except signing.BadSignature:
            return None
        return cls(b64decode(content), *rest)

    @property
    def pasted(self) -> str:
        return self.content.decode() if self.is_pasted else ""


class ReadingForm(Form):
    """Reads a file. Once it is cleaned, it holds what was read, or perhaps a question."""

    reading: Reading | None = None
    question: Unclear | None = None
    content = b""

    def __init__(self, *args: Any, own_items: OwnItems, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.own_items = own_items

    def read(self, kind: TableKind | None, columns: Mapping[str, str]) -> None:
        with self.showing_refusals():
            try:
                self.reading = read_file(self.content, Choices(kind, columns, self.own_items))
            except Unclear as question:
                self.question = question
                raise


class UploadForm(ReadingForm):
    file = forms.FileField(
        required=False,
        help_text=f"CSV, xlsx, JSON, Markdown or plain text, up to {LARGEST_FILE >> 20} MB.",
    )
    pasted = forms.CharField(
        label="Or paste a stat block, a list of gear, or cells with their header row",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
    )

    def clean(self) -> None:
        file, pasted = self.cleaned_data.get("file"), self.cleaned_data.get("pasted", "")
        if self.errors:
            return
        if bool(file) == bool(pasted.strip()):
            raise forms.ValidationError("Either choose a file or paste something.")
        self.content = file.read(LARGEST_FILE + 1) if file else pasted.encode()
        self.read(None, {})

    @property
    def source(self) -> Source:
        known = self.reading or self.question
        answers = {"kind": self.reading.kind} if self.reading else {}
        is_pasted = not self.cleaned_data.get("file")
        return Source(self.content, is_pasted, known.columns if known else {}, answers)


class ColumnsForm(ReadingForm):
    """What kind of table a file is, and what its columns mean."""

    kind = forms.TypedChoiceField(
        label="This table is",
        choices=list(
            zip(TABLE_KINDS, ("A party", "An inventory", "Gear by owner", "Monsters"), strict=True)
        ),
        required=False,
        empty_value=None,
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, source: Source, **kwargs: Any) -> None:
        super().__init__(*args, initial=source.answers, **kwargs)
        self.source, self.content, self.columns = source, source.content, source.columns
        for n, (title, meaning) in enumerate(self.columns.items()):
            self.fields[f"column{n}"] = forms.ChoiceField(
                label=f"Column “{title}”", choices=MEANINGS, initial=meaning, required=False
            )

    @cached_property
    def signed(self) -> str:
        answers = self.cleaned_data if self.is_bound else self.initial
        return replace(self.source, answers=dict(answers)).signed

    def column_fields(self) -> Iterator[BoundField]:
        return (self[f"column{n}"] for n in range(len(self.columns)))

    def clean(self) -> None:
        if not self.errors:
            changed = {
                title: chosen
                for n, (title, meaning) in enumerate(self.columns.items())
                if (chosen := self.cleaned_data[f"column{n}"]) != meaning
            }
            self.read(self.cleaned_data["kind"], changed)
