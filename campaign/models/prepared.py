"""For the queries on every page, which the ORM takes longer to word than the database to answer."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


def prepared(query: Callable[..., QuerySet[Row]]) -> Callable[..., list[Row]]:
    """Word a query once for each set of keyword arguments. The positional ones are database ids.

    It runs as a raw query, so it cannot use `select_related`.
    """

    @cache
    def worded(stand_ins: range, **options: Hashable) -> tuple[type[Row], str, tuple[Any, ...]]:
        rows = query(*stand_ins, **options)
        return rows.model, *rows.query.sql_with_params()

    def run(*ids: int, **options: Hashable) -> list[Row]:
        stand_ins = range(-len(ids), 0)  # no real id is negative
        model, sql, params = worded(stand_ins, **options)
        real = dict(zip(stand_ins, ids, strict=True))
        return list(model._default_manager.raw(sql, [real.get(each, each) for each in params]))

    return run
