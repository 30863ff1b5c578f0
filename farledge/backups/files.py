"""Writing and reading a backup, whichever database the site runs on."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.apps.registry import Apps
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils import timezone
from more_itertools import chunked

from campaign.core.errors import Refused
from campaign.core.progress import tracked
from campaign.log import search_index
from farledge import database
from farledge.backups import grants
from farledge.corruption import Damaged, is_damage

BATCH = 1000
PAGE_BYTES = 4096
# A restore ends every session, and no page is still waiting for its long work.
LEFT_OUT = ("django_session", "campaign_work")
NOT_A_BACKUP = (
    "That is not a whole Farledge backup. Nothing was changed. "
    "If it is one campaign's file, use farledge import."
)


class Label(NamedTuple):
    secret_key: str
    # Older backups have neither of these.
    address: str = ""  # of the database that it was taken from
    made_at: str = "1970-01-01T00:00:00+00:00"

    def is_from_here(self) -> bool:
        return self.secret_key == settings.SECRET_KEY and self.address in ("", database.address())


@contextmanager
def attached(path: Path, alias: str) -> Iterator[str]:
    """Opens a file as a database.

    Under the default alias, services work on it and not the site's.
    """
    usual = connections[alias] if alias == DEFAULT_DB_ALIAS else None
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {}}
    connections[alias] = DatabaseWrapper({**connection.settings_dict, **sqlite}, alias)
    try:
        yield alias
    finally:
        connections[alias].close()
        if usual:
            connections[alias] = usual
        else:
            del connections[alias]


def own_models(registry: Apps) -> list[type[Model]]:
    return [model for model in registry.get_models() if model._meta.app_label in database.OWN_APPS]


def copy_rows(models: list[type[Model]], source: str, target: str) -> None:
    """Foreign keys are checked at the commit, so the order does not matter."""
    for model in (model for model in models if model._meta.db_table not in LEFT_OUT):
        stored = model._base_manager.using(source).order_by("pk")
        doing = f"Copying each {model._meta.verbose_name}"
        for batch in chunked(tracked(stored.iterator(BATCH), doing, stored.count()), BATCH):
            model._base_manager.using(target).bulk_create(batch)


def no_room(folder: Path) -> Refused:
    return Refused(f"The disk that holds {folder} is too full for a backup.")


def _snapshot_sqlite(draft: Path, room: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        if cursor.fetchone()[0] > room:
            raise no_room(draft.parent.parent)
        cursor.execute("VACUUM INTO %s", [str(draft)])


def _snapshot_postgresql(draft: Path, room: int) -> None:
    """Copies PostgreSQL into the draft, in the schema that it now has, which may be an old one."""
    database.needs_migrating(DEFAULT_DB_ALIAS, "This database")  # refuses one that is newer
    loader = MigrationExecutor(connection).loader
    latest = list(
        dict(sorted(loader.applied_migrations.keys() & loader.graph.nodes.keys())).items()
    )
    try:
        with attached(draft, "draft") as file:
            connections[file].cursor().execute(f"PRAGMA max_page_count = {room // PAGE_BYTES + 1}")
            models = own_models(MigrationExecutor(connections[file]).migrate(latest).apps)
            with transaction.atomic(), transaction.atomic(file), connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                copy_rows(models, DEFAULT_DB_ALIAS, file)
    except OperationalError as error:
        if getattr(error.__cause__, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL:
            raise no_room(draft.parent.parent) from None
        raise


def _finish(label: Label) -> None:
    """Completes a draft, which must be standing in for the site's database."""
    tables = connection.introspection.table_names()
    with connection.cursor() as cursor:
        # Nothing reads a draft that was cut off, so it needs no journal and no room for one.
        for pragma in ("journal_mode=OFF", "fullfsync=ON", "secure_delete=ON"):
            cursor.execute(f"PRAGMA {pragma}")
        # The SQLite that restores it may not be able to read the index.
        for statement in search_index.REMOVE_FROM_SQLITE:
            cursor.execute(statement)
        for table in set(LEFT_OUT) & set(tables):
            cursor.execute(f"DELETE FROM {table}")
        cursor.execute("DROP TABLE IF EXISTS farledge_backup")
        cursor.execute(
            "CREATE TABLE farledge_backup AS SELECT %s AS secret_key, %s AS address, %s AS made_at",
            label,
        )


@contextmanager
def drafting(folder: Path, room: int, prefix: str = ".draft-") -> Iterator[Path]:
    """Yields a checked copy of the installation at one moment, taken without stopping anyone."""
    if room <= 0:
        raise no_room(folder)
    with TemporaryDirectory(prefix=prefix, dir=folder) as private:
        snapshot = _snapshot_sqlite if connection.vendor == "sqlite" else _snapshot_postgresql
        now = timezone.now()
        snapshot(draft := Path(private) / "draft", room)
        label, held = Label(settings.SECRET_KEY, database.address(), now.isoformat()), set[str]()
        with attached(draft, DEFAULT_DB_ALIAS):
            _finish(label)
            if not is_whole(draft):
                raise Damaged("The database is damaged: a copy of it failed its check.")
            with suppress(Refused):  # a restore may be about to replace a newer version's
                if not database.needs_migrating(DEFAULT_DB_ALIAS, "This database"):
                    held = set(grants.in_force())
        with suppress(OperationalError):  # a backup matters most when the site's own disk is full
            grants.note_seen(dict.fromkeys(held, now))
        yield draft


def publish(draft: Path, path: Path) -> None:
    """Moves a draft into place. It appears whole, and is on disk before anything older goes."""
    draft.chmod(0o600)
    draft.replace(path)
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        with suppress(OSError):  # not every file system can
            os.fsync(folder)
        os.close(folder)


def back_up(path: Path) -> None:
    with drafting(path.parent, shutil.disk_usage(path.parent).free) as draft:
        publish(draft, path)


def back_up_before(event: str) -> Path:
    folder: Path = settings.DATA / "backups"
    folder.mkdir(0o700, exist_ok=True)
    back_up(path := folder / f"before-{event}-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3")
    return path


def is_whole(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as file:
            return bool(file.execute("PRAGMA integrity_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def label_of(path: Path) -> Label | None:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as file:
        if row := file.execute("SELECT * FROM farledge_backup").fetchone():
            return Label(*row[: len(Label._fields)])
    return None


def checked_label(path: Path) -> Label:
    if not ((label := label_of(path)) and is_whole(path)):
        raise Refused(NOT_A_BACKUP)
    return label
