import secrets
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django.db import models

from campaign.core.amounts import PLACES

REF_LENGTH = 12

if TYPE_CHECKING:
    _Integer = models.Field[Any, Any]
else:
    _Integer = models.Field


def new_ref() -> str:
    """An id that survives a move between installations and says nothing about its neighbors."""
    return secrets.token_hex(REF_LENGTH // 2)


def choices(*values: str) -> list[tuple[str, str]]:
    return [(value, value.capitalize()) for value in values]


class ExactField(_Integer):
    """A decimal kept as a whole number of ten-thousandths, since SQLite's decimals are floats."""

    def get_internal_type(self) -> str:
        return "BigIntegerField"

    def get_prep_value(self, value: Any) -> int | None:
        return None if value is None else int(Decimal(value).scaleb(PLACES))

    def from_db_value(self, value: int | None, *_: object) -> Decimal | None:
        return None if value is None else Decimal(value) / 10**PLACES
