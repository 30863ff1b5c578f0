"""How a sheet's field is declared. The declarations themselves are on `Sheet`."""

from dataclasses import MISSING, dataclass, fields
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic.fields import FieldInfo


@dataclass(frozen=True)
class About:
    """All that is said of a field, besides its type and its default."""

    label: str = ""  # on forms. Like the next, it is the field's own name unless given.
    history_name: str = ""  # part of the history's format, so it never changes
    spellings: str = ""  # its headings in tables and stat blocks. The first names it in a menu.
    bears_on_jumps: bool = False  # if so, a change to it makes shown odds stale
    unit: str = ""
    is_signed: bool = False
    is_for_gms: bool = False
    is_in_api: bool = True
    is_folded: bool = False  # whether the form has it under "more"
    help: str = ""
    api_help: str | None = None
    placeholder: str = ""
    suggestions: str = ""  # the id of a <datalist>


@dataclass(frozen=True)
class SheetField:
    name: str
    key: str  # in files and the API
    type: Any
    default: Any
    about: About

    @property
    def label(self) -> str:
        words = self.about.label or self.name.replace("_", " ").capitalize()
        return f"{words}, {self.about.unit}" if self.about.unit else words

    @property
    def history_name(self) -> str:
        return self.about.history_name or self.key.replace("_", " ")

    @property
    def spellings(self) -> list[str]:
        return self.about.spellings.split(", ") if self.about.spellings else []

    @property
    def plain_type(self) -> Any:
        """Its type without any limits, and without None: `int`, `str` or a `Literal`, say."""
        plain = self.type
        while get_origin(plain) in (Annotated, Union, UnionType):
            plain = next(each for each in get_args(plain) if each is not NoneType)
        return plain


def declared_on(sheet: type) -> dict[str, SheetField]:
    """The dataclass's fields that are annotated with an `About`, by name and in order."""
    declared = {}
    for field in fields(sheet):
        plain, *notes = get_args(field.type) or [None]
        if about := next((note for note in notes if isinstance(note, About)), None):
            aliases = (note.alias for note in notes if isinstance(note, FieldInfo) and note.alias)
            checks = [note for note in notes if not isinstance(note, About | FieldInfo)]
            declared[field.name] = SheetField(
                name=field.name,
                key=next(aliases, field.name),
                type=Annotated[plain, *checks] if checks else plain,
                default=None if field.default is MISSING else field.default,
                about=about,
            )
    return declared
