"""The whole installation as one SQLite file, whichever database it runs on."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model
from django.utils import timezone
from more_itertools import chunked

from campaign import search_index, triggers
from campaign.models import Campaign
from campaign.progress import tracked
from campaign.rules.errors import Refused
from campaign.services.locking import locked
from farledge import database, paths
from farledge.services.managing import mark_interruption
from jumps.entries.interruptions import CampaignRestored

BATCH = 1000


def _models() -> list[type[Model]]:
    labels = (*database.OWN_APPS, "sessions")
    return [model for label in labels for model in apps.get_app_config(label).get_models()]


@contextmanager
def _attached(path: Path) -> Iterator[str]:
    alias = str(path)  # a restore has two open: the backup, and a copy of what it replaces
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {}}
    connections.settings[alias] = {**connection.settings_dict, **sqlite}
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def _copy_rows(source: str, target: str) -> None:
    """Foreign keys are checked at the commit, so the order does not matter."""
    for model in _models():
        stored = model._base_manager.using(source).order_by("pk")
        doing = f"Copying each {model._meta.verbose_name}"
        for batch in chunked(tracked(stored.iterator(BATCH), doing, stored.count()), BATCH):
            model._base_manager.using(target).bulk_create(batch)


def _snapshot(draft: Path) -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(draft)])
        return
    with _attached(draft) as file:
        database.migrate(file)
        with transaction.atomic(), transaction.atomic(file), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            _copy_rows(DEFAULT_DB_ALIAS, file)


def back_up(path: Path) -> None:
    """One moment of the installation, taken without stopping anyone."""
    in_use = Path(str(connection.settings_dict["NAME"]))
    if path.resolve() in (in_use.resolve(), settings.DATA / paths.KEY_FILE):
        raise Refused(f"{path} is in use by this installation. Choose another name for the backup.")
    with TemporaryDirectory(dir=path.parent) as folder:
        _snapshot(draft := Path(folder) / "draft")
        with closing(sqlite3.connect(draft)) as file, file:
            file.execute("PRAGMA fullfsync=ON")
            # The SQLite that restores it may not be able to read the index.
            for statement in search_index.REMOVE_FROM_SQLITE:
                file.execute(statement)
            file.execute("DROP TABLE IF EXISTS farledge_backup")
            file.execute(
                "CREATE TABLE farledge_backup AS SELECT ? AS secret_key", [settings.SECRET_KEY]
            )
        draft.chmod(0o600)
        draft.replace(path)


def back_up_before(event: str) -> Path:
    path: Path = (
        settings.DATA / "backups" / f"before-{event}-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"
    )
    path.parent.mkdir(exist_ok=True)
    back_up(path)
    return path


def _secret_key_in(path: Path) -> str:
    try:
        with closing(sqlite3.connect(path)) as file:
            (key,) = file.execute("SELECT secret_key FROM farledge_backup").fetchone()
            if file.execute("PRAGMA integrity_check").fetchone() == ("ok",):
                return str(key)
    except sqlite3.DatabaseError:
        pass
    raise Refused("That is not a whole Farledge backup. Nothing was changed.")


def _replace_everything(source: str) -> None:
    models, operations = _models(), connection.ops
    triggers.remove()
    operations.execute_sql_flush(
        operations.sql_flush(no_style(), [m._meta.db_table for m in models])
    )
    _copy_rows(source, DEFAULT_DB_ALIAS)
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in operations.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    triggers.install()


def restore(path: Path) -> Path | None:
    """All or nothing. Returns where whatever was here before has been put."""
    with TemporaryDirectory(dir=settings.DATA) as folder:
        copy = shutil.copyfile(path, Path(folder) / "copy")
        key = _secret_key_in(copy)
        with _attached(copy) as file:
            if database.needs_migrating(file, "This backup"):
                database.migrate(file)
            earlier = None if database.is_empty() else back_up_before("restore")
            with transaction.atomic():
                _replace_everything(file)
                for campaign_id in Campaign.objects.values_list("pk", flat=True):
                    with locked(campaign_id) as campaign:
                        mark_interruption(campaign, CampaignRestored.kind)
    paths.store_secret_key(settings.DATA, key)
    return earlier
