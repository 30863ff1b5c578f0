"""Telling a damaged database from one that is only busy, full or away."""

import sqlite3

DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Damaged(Exception):
    """The database is missing, empty or malformed, where there was a site."""


def is_damage(error: BaseException) -> bool:
    code = getattr(error.__cause__ or error, "sqlite_errorcode", 0)
    return isinstance(error, Damaged) or code & 0xFF in DAMAGE_CODES
