"""Making the database ready: creating it, upgrading it, or refusing it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from campaign.models import Campaign, User
from campaign.rules.errors import Refused
from farledge.services.starting import record_missing_starting_states

OWN_APPS = ("campaign", "jumps")
UPGRADE_LOCK = 0xFA21ED6E


def whereabouts() -> str:
    if connection.vendor == "sqlite":
        return str(settings.DATA)
    return f"the PostgreSQL database {connection.settings_dict['NAME']}"


def is_empty() -> bool:
    return not (User.objects.exists() or Campaign.objects.exists())


def needs_migrating(alias: str, what: str) -> bool:
    executor = MigrationExecutor(connections[alias])
    unknown = executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys()
    if any(app in OWN_APPS for app, _ in unknown):
        raise Refused(f"{what} is from a newer version of Farledge. Upgrade Farledge to use it.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate(alias: str) -> None:
    call_command("migrate", database=alias, verbosity=0, skip_checks=True)


def finish_upgrade(using: str, **_: object) -> None:
    """Entries are written by today's code, so this cannot be a migration of its own."""
    if using == DEFAULT_DB_ALIAS and not needs_migrating(using, "This database"):
        record_missing_starting_states()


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
            cursor.execute("SELECT pg_advisory_unlock(%s)", [UPGRADE_LOCK])


def serving(port: int) -> FileLock:
    """Held by a server for as long as it runs. The system lets go of it if the server dies."""
    return FileLock(settings.DATA / f"serving-{port}.lock")


def refuse_if_served() -> None:
    for path in settings.DATA.glob("serving-*.lock"):
        try:
            FileLock(path).acquire(blocking=False).lock.release()
        except Timeout:
            port = path.stem.removeprefix("serving-")
            raise Refused(f"Farledge is still serving on port {port}. Stop it first.") from None
