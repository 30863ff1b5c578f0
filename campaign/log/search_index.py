"""The database's own index of every three letters in the history, so that it matches inside words.

A database that cannot have one is left without, and its searches read every entry. Like
the triggers, it is put back after migrations, since SQLite drops a rebuilt table's triggers.
"""

import logging

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction

logger = logging.getLogger(__name__)

TABLE = "entry_words"
# On SQLite a row's id is its campaign and then its place there, so that a range of ids is a
# stretch of one history.
IDS_PER_CAMPAIGN = 10**10


def _values(row: str) -> str:
    return f"{row}.campaign_id * {IDS_PER_CAMPAIGN} + {row}.seq, {row}.words"


_ADD = f"INSERT INTO {TABLE} (rowid, words) VALUES ({_values('NEW')});"
_DROP = f"INSERT INTO {TABLE} ({TABLE}, rowid, words) VALUES ('delete', {_values('OLD')});"
_TRIGGERS = {"insert": _ADD, "delete": _DROP, "update": _DROP + _ADD}
_CREATE_ON_SQLITE = [
    # It keeps neither the text nor where in an entry the letters are. The words are folded.
    f"""CREATE VIRTUAL TABLE {TABLE} USING fts5(
        words, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1')""",
    f"""INSERT INTO {TABLE} (rowid, words)
        SELECT {_values("entry")} FROM campaign_entry AS entry ORDER BY campaign_id, seq""",
]
_FOLLOW_ON_SQLITE = [
    f"CREATE TRIGGER IF NOT EXISTS {TABLE}_{event} AFTER {event} ON campaign_entry BEGIN {body} END"
    for event, body in _TRIGGERS.items()
]
REMOVE_FROM_SQLITE = [
    *(f"DROP TRIGGER IF EXISTS {TABLE}_{event}" for event in _TRIGGERS),
    f"DROP TABLE IF EXISTS {TABLE}",
]
_ON_POSTGRESQL = [
    "CREATE EXTENSION IF NOT EXISTS pg_trgm",
    # Every search reads the list of what is not yet merged, so that is kept to 256 kB.
    f"""CREATE INDEX IF NOT EXISTS {TABLE} ON campaign_entry
        USING gin (words gin_trgm_ops) WITH (gin_pending_list_limit = 256)""",
]


def install(using: str = DEFAULT_DB_ALIAS, **_: object) -> None:
    """Builds the search index, but only in the database in use: nobody searches a backup."""
    connection = connections[using]
    tables = connection.introspection.table_names()
    if using != DEFAULT_DB_ALIAS or "campaign_entry" not in tables:
        return
    on_sqlite = _FOLLOW_ON_SQLITE if TABLE in tables else _CREATE_ON_SQLITE + _FOLLOW_ON_SQLITE
    try:
        with transaction.atomic(using), connection.cursor() as cursor:
            for statement in on_sqlite if connection.vendor == "sqlite" else _ON_POSTGRESQL:
                cursor.execute(statement)
    except DatabaseError as error:
        logger.warning("The history has no search index, so long ones search slowly: %s", error)


def candidates(campaign_id: int, words: list[str], within: range, most: int) -> list[int] | None:
    """The newest entries that have every trigram of these words, and so may have the words.

    None if there is nothing to go by, or if the database uses its index without being told to.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    trigrams = {word[start : start + 3] for word in words for start in range(len(word) - 2)}
    if not trigrams or connection.vendor != "sqlite":
        return None
    if TABLE not in connection.introspection.table_names():
        return None
    query = " ".join('"{}"'.format(trigram.replace('"', '""')) for trigram in trigrams)
    base = campaign_id * IDS_PER_CAMPAIGN
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT rowid FROM {TABLE} WHERE {TABLE} MATCH %s AND rowid >= %s AND rowid < %s
                ORDER BY rowid DESC LIMIT %s""",
            [query, base + within.start, base + within.stop, most],
        )
        return [rowid - base for (rowid,) in cursor.fetchall()]
