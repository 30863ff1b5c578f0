"""Creating or upgrading the database. These guard every way of migrating, Django's own included."""

import sys

from django.db import DEFAULT_DB_ALIAS

from campaign.core.locking import locked
from campaign.log import triggers
from campaign.log.indexing import index_old_entries
from campaign.models import Campaign
from farledge import database
from farledge.backups import files
from farledge.managing.old_sheets import upgrade_all_sheets
from farledge.managing.starting_state import record_missing_starting_states
from jumps.sharing.services import end_links_of_former_members


def before_migrating(using: str, plan: list[object], **_: object) -> None:
    if using != DEFAULT_DB_ALIAS or not database.has_tables():
        return
    database.needs_migrating(using, "This database")  # refuses one from a newer version
    if plan:
        # What an older version wrote to an upgraded history would not verify.
        database.refuse_if_served("and this version will then upgrade the database")
        if not database.is_empty():
            saved = files.back_up_before("upgrade")
            print(f"Upgrading the database. The old one is kept as {saved}", file=sys.stderr)


def after_migrating(using: str, **_: object) -> None:
    if using == DEFAULT_DB_ALIAS and not database.needs_migrating(using, "This database"):
        _finish()


def _finish() -> None:
    """Entries are written by today's code, so this cannot be a migration of its own."""
    if not database.marker().exists():
        database.marker().touch()
    index_old_entries()
    record_missing_starting_states()
    upgrade_all_sheets()
    with_stale_links = Campaign.objects.filter(public_links__by__left_at__isnull=False)
    for campaign_id in with_stale_links.distinct().values_list("pk", flat=True):
        with locked(campaign_id) as campaign:
            end_links_of_former_members(campaign)


def bring_up_to_date() -> None:
    """Call it inside `database.alone`."""
    if database.needs_migrating(DEFAULT_DB_ALIAS, "This database"):
        database.migrate(DEFAULT_DB_ALIAS)
        return
    # An upgrade may have been cut off after its migrations.
    if not triggers.are_installed():
        triggers.install()
    _finish()
