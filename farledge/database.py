"""The site's database: where it is, what state it is in, and who is using it."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.utils.text import slugify
from filelock import FileLock, Timeout

from campaign.core.errors import Refused
from campaign.models import Campaign, User
from farledge import paths
from farledge.corruption import Damaged

logger = logging.getLogger(__name__)

OWN_APPS = ("campaign", "jumps")
UPGRADE_LOCK, BACKUP_LOCK = 0xFA21ED6E, 0xFA21ED6F
JOURNALS = ("-wal", "-shm", "-journal")
QUIET_SECONDS = 3  # a server of any version uses its database every second
OTHER_USERS = f"""
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND query ~ '"(campaign|jumps)_'
    AND (state = 'active' OR state_change > now() - interval '{QUIET_SECONDS} seconds')"""


def sqlite_file() -> Path | None:
    return (
        Path(connection.settings_dict["NAME"]).resolve() if connection.vendor == "sqlite" else None
    )


def with_journals(file: Path) -> list[Path]:
    return [Path(f"{file}{suffix}") for suffix in ("", *JOURNALS)]


def has_content(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def whereabouts() -> str:
    if connection.vendor == "sqlite":
        return str(settings.DATA)
    return f"the PostgreSQL database {connection.settings_dict['NAME']}"


def address() -> str:
    """A name that tells one database from another, and holds no password."""
    return str(sqlite_file() or "{HOST}:{PORT}/{NAME}".format_map(connection.settings_dict))


def marker() -> Path:
    """This file says that there was a database, so that its loss is not taken for a new site.

    It holds the folder that backups last went to.
    """
    name = slugify(Path(connection.settings_dict["NAME"]).stem)
    return Path(settings.DATA, f"{name}-{connection.vendor}.in-use")


def refuse_own_file(path: Path) -> None:
    own = with_journals(file) if (file := sqlite_file()) else []
    if path.resolve() in (*own, settings.DATA / paths.KEY_FILE):
        raise Refused(f"{path} is in use by this installation. Choose another name.")


@cache
def _as_first_seen(name: str) -> os.stat_result:
    return os.stat(name)


def is_missing() -> bool:
    """An open connection would go on writing to a file that has been deleted or replaced."""
    if connection.vendor != "sqlite":
        return False
    name = str(connection.settings_dict["NAME"])
    try:
        return not os.path.samestat(_as_first_seen(name), os.stat(name))
    except FileNotFoundError:
        return True


def checkpoint() -> None:
    """Brings SQLite's main file up to date, so that little rests on its journal alone."""
    if connection.vendor == "sqlite" and not is_missing():
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


def has_tables() -> bool:
    return "django_migrations" in connection.introspection.table_names()


def is_empty() -> bool:
    """Whether there are no accounts and no campaigns, in a database of any version."""
    tables = connection.introspection.table_names()
    return not any(
        m._meta.db_table in tables and m._base_manager.exists() for m in (User, Campaign)
    )


def _make_private(file: Path) -> None:
    """SQLite gives a new journal the mode of its database."""
    if not file.exists():
        file.touch(0o600)
    for path in with_journals(file):
        try:
            if path.exists() and path.stat().st_mode & 0o077:
                path.chmod(0o600)
        except OSError as error:
            logger.warning("%s could not be made private: %s", path, error.strerror)


def _was_emptied(file: Path) -> bool:
    """A folder from before the marker still has its key, which is older than the empty file."""
    key: Path = settings.DATA / paths.KEY_FILE
    return file.exists() and key.exists() and key.stat().st_mtime < file.stat().st_mtime


def connect() -> None:
    """Raises `Damaged` rather than start a new site in the place of an old one."""
    if file := sqlite_file():
        if not has_content(file) and (marker().exists() or _was_emptied(file)):
            raise Damaged(f"The database {file} is {'empty' if file.exists() else 'missing'}.")
        _make_private(file)
    if not has_tables() and marker().exists():
        raise Damaged(f"The database {address()} is empty.")


def check_pages(pragma: str = "quick_check") -> None:
    """SQLite notices a damaged page only when it reads it."""
    if file := sqlite_file():
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA {pragma}")
            if cursor.fetchall() != [("ok",)]:
                raise Damaged(f"The database {file} is damaged.")


def needs_migrating(alias: str, what: str) -> bool:
    executor = MigrationExecutor(connections[alias])
    unknown = executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys()
    if any(app in OWN_APPS for app, _ in unknown):
        raise Refused(f"{what} is from a newer version of Farledge. Upgrade Farledge to use it.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate(alias: str) -> None:
    call_command("migrate", database=alias, verbosity=0, skip_checks=True)


@contextmanager
def alone() -> Iterator[None]:
    """Several processes may start at once, on one machine or on many."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA / "lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [UPGRADE_LOCK])
    try:
        yield
    finally:
        if connection.connection:  # Django's commands close it, which lets go of the lock too
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [UPGRADE_LOCK])


@cache
def _backup_lock() -> FileLock:
    return FileLock(settings.DATA / "backups.lock")


def claim_backups() -> bool:
    """True in one process of a site. It keeps the claim until it or its connection ends."""
    if connection.vendor == "sqlite":
        with suppress(Timeout):
            _backup_lock().acquire(blocking=False)
        return _backup_lock().is_locked
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [BACKUP_LOCK])
        return bool(cursor.fetchone()[0])


def serving(port: int) -> FileLock:
    """Held by a server for as long as it runs. The system lets go of it if the server dies."""
    return FileLock(settings.DATA / f"serving-{port}.lock")


def _is_open_elsewhere(file: Path) -> bool:
    """Whether another program has the SQLite file open. Even an idle one holds a shared lock."""
    if not has_content(file):
        return False
    connection.close()
    try:
        with closing(sqlite3.connect(file, timeout=QUIET_SECONDS)) as probe:
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False


def _is_queried_elsewhere() -> bool:
    """Whether another program is using PostgreSQL. It looks twice: a server never goes quiet."""
    with connection.cursor() as cursor:
        for pause in (0, QUIET_SECONDS):
            time.sleep(pause)
            if not cursor.execute(OTHER_USERS).fetchone():
                return False
    return True


def refuse_if_served(then: str) -> None:
    """Refuses if a server is using this database, from this data folder or any other."""
    for path in settings.DATA.glob("serving-*.lock"):
        try:
            FileLock(path).acquire(blocking=False).lock.release()
        except Timeout:
            port = path.stem.removeprefix("serving-")
            raise Refused(
                f"Farledge is still serving on port {port}. Stop it first, {then}."
            ) from None
    if _is_open_elsewhere(file) if (file := sqlite_file()) else _is_queried_elsewhere():
        raise Refused(
            "Another program is using the database, such as a Farledge that is still serving. "
            f"Stop it first, {then}."
        )
