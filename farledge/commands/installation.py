import sys
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connection

from campaign import triggers
from campaign.rules.errors import Refused
from farledge import backup as backups
from farledge import database
from farledge.commands.progress import showing_progress
from farledge.services.starting import record_missing_starting_states


def prepare() -> None:
    with database.alone():
        if database.needs_migrating(DEFAULT_DB_ALIAS, "This database"):
            if connection.vendor == "sqlite" and connection.introspection.table_names():
                saved = backups.back_up_before("upgrade")
                print(f"Upgrading the database. The old one is kept as {saved}", file=sys.stderr)
            database.migrate(DEFAULT_DB_ALIAS)
            return
        # An upgrade may have been cut off after its migrations.
        if not triggers.are_installed():
            triggers.install()
        record_missing_starting_states()


def backup(file: Path) -> None:
    if database.is_empty():  # or a job with the wrong settings would overwrite a good backup
        raise Refused(
            f"There is nothing to back up in {database.whereabouts()}. "
            "Check FARLEDGE_DATA and DATABASE_URL."
        )
    with showing_progress():
        backups.back_up(file)
    print(f"Backed up to {file}. It holds every secret, so keep it private.", file=sys.stderr)


def restore(file: Path) -> None:
    database.refuse_if_served()
    with showing_progress():
        earlier = backups.restore(file)
    if earlier:
        print(f"What was here before is kept as {earlier}", file=sys.stderr)
    print("Restored. Start the server again.", file=sys.stderr)
