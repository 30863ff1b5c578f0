"""Restoring a backup. A copy of it is made ready first, and then takes the database's place."""

import gc
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, transaction
from django.utils import timezone

from campaign import models
from campaign.core.errors import Refused
from campaign.core.locking import locked
from campaign.log import search_index, triggers
from campaign.log.chain import entry_hash
from campaign.models import Campaign, Entry, Installation, Invite, Setup, User
from campaign.models.fields import new_ref
from farledge import database, paths, upgrading
from farledge.backups import files, grants
from farledge.backups.grants import Grant, GrantKind
from farledge.backups.revoking import Revocations, in_words
from farledge.corruption import Damaged, is_damage
from farledge.managing.services import mark_interruption
from jumps.models import Channel, PublicLink
from jumps.proof.events import CampaignImported, CampaignRestored, Interruption

# No other site has these by chance, as it can an account's name and number.
UNIQUE: tuple[GrantKind, ...] = ("password", "token", "campaign")
ACCESS_MODELS = (
    User, Campaign, Invite, Channel, PublicLink, Installation, Setup,
    models.ApiToken, models.Member, models.BackedUpGrant,
)  # fmt: skip


class Contents(NamedTuple):
    """What a backup holds."""

    label: files.Label
    is_from_here: bool
    is_older: bool
    grants: dict[str, Grant]


@dataclass
class Replaced:
    """What could be learned from the database that is being replaced."""

    was_a_site: bool
    is_damaged: bool = False
    kept_as: Path | None = None
    grants: dict[str, Grant] = field(default_factory=dict)
    revoked: dict[str, datetime] = field(default_factory=dict)  # and when each was last in force
    installation: Installation | None = None  # None if it could not be read
    setups: int = 0

    def read(self, backup: Contents) -> None:
        if self.is_damaged:  # it may still have all of these
            for model in ACCESS_MODELS:
                database.check_pages(f"integrity_check({model._meta.db_table})")
        current, seen = grants.in_force(), grants.last_seen()
        if not all(
            _begins_whole(grant.row) for grant in current.values() if grant.kind == "campaign"
        ):
            raise Damaged("A campaign is known by its first entry, and one is damaged.")
        if backup.is_older and backup.label.secret_key == settings.SECRET_KEY:
            with suppress(DatabaseError):
                seen |= dict.fromkeys(_once_here(backup.grants, current), timezone.now())
        self.setups, self.installation = Setup.objects.count(), Installation.current()
        self.grants = current
        self.revoked = {digest: at for digest, at in seen.items() if digest not in current}


@dataclass
class Restored:
    replaced: Replaced
    still_revoked: list[str]
    back_again: list[str]  # what may have been revoked since
    without_password: list[str]
    campaigns: list[str]
    not_in_the_backup: list[str]
    deleted: list[str]
    gm_invites: list[tuple[str, str]]  # a campaign's name, and the invite's path
    last_played: datetime | None
    is_paused: bool


def _begins_whole(campaign: Campaign) -> bool:
    first = campaign.entries.filter(seq=1).first()
    return first is not None and first.hash == entry_hash(1, first.prev, first.body)


def _runs_on_from(then: Campaign) -> bool:
    entries, breaks = Entry.objects.filter(campaign=then.pk), (CampaignImported, CampaignRestored)
    later = entries.filter(seq__gt=then.revision, topic=Interruption.topic)
    has_its_end = entries.filter(seq=then.revision, hash=then.head).exists()
    return has_its_end and not later.filter(kind__in=[each.kind for each in breaks]).exists()


def _once_here(held: dict[str, Grant], current: dict[str, Grant]) -> list[str]:
    """An older version noted no grants, but histories that run on unbroken vouch for some."""
    shared = [g.row for digest, g in held.items() if g.kind == "campaign" and digest in current]
    if not (shared and all(map(_runs_on_from, shared))):
        return []
    people = {g.row.pk for digest, g in held.items() if g.kind == "account" and digest in current}
    people |= {g.row.user_id for g in held.values() if g.kind == "seat" and g.campaign in shared}

    def is_vouched_for(grant: Grant) -> bool:
        if grant.campaign:
            return grant.campaign in shared
        return (grant.row.user_id if grant.kind == "token" else grant.row.pk) in people

    return [digest for digest, grant in held.items() if is_vouched_for(grant)]


def _upgrade(copy: Path, what: str) -> bool:
    """Returns whether it was from an older version."""
    with files.attached(copy, "copy") as alias:
        if is_older := database.needs_migrating(alias, what):
            database.migrate(alias)
    return is_older


def _open(copy: Path) -> Contents:
    label, is_older = files.checked_label(copy), _upgrade(copy, "This backup")
    with files.attached(copy, DEFAULT_DB_ALIAS):
        held = grants.in_force()
    return Contents(label, label.is_from_here(), is_older, held)


def _examine(backup: Contents, folder: Path) -> Replaced:
    try:
        database.connect()
        database.check_pages("integrity_check")
        replaced = Replaced(was_a_site=not database.is_empty())
    except (Damaged, DatabaseError) as error:
        if not is_damage(error):
            raise
        replaced = Replaced(was_a_site=True, is_damaged=True)
    if replaced.was_a_site and not replaced.is_damaged:
        replaced.kept_as = files.back_up_before("restore")
    if (file := database.sqlite_file()) and not database.has_content(file):
        return replaced  # opening it would delete its journal
    with suppress(Damaged, DatabaseError, Refused):  # it is too damaged, or from a newer version
        if not database.needs_migrating(DEFAULT_DB_ALIAS, "This database"):
            replaced.read(backup)
        elif replaced.kept_as:
            _upgrade(copy := Path(shutil.copy(replaced.kept_as, folder)), "This database")
            with files.attached(copy, DEFAULT_DB_ALIAS):
                replaced.read(backup)
    return replaced


def _settle_installation(replaced: Replaced, is_from_here: bool) -> bool:
    """Returns whether notices are paused. Anywhere but where it was made, it may be a trial."""
    site = replaced.installation or Installation.current()
    has_readers = Channel.objects.exists() or User.objects.filter(wants_mail=True).exists()
    is_paused = has_readers and (site.is_paused or not is_from_here)
    ref = site.ref if is_from_here or replaced.installation else new_ref()
    Installation.objects.all().delete()
    Installation.change(ref=ref, is_paused=is_paused)
    return is_paused


def _end_sessions_and_links(replaced: Replaced) -> None:
    """A reset link is signed with the last sign-in, and a setup link with the count of its uses."""
    Session.objects.all().delete()
    User.objects.update(last_login=timezone.now())
    uses = Setup.objects.count()
    numbers = range(uses, max(uses, replaced.setups) + 1)
    Setup.objects.bulk_create(Setup(number=number) for number in numbers)


def _is_same_site(backup: Contents, replaced: Replaced) -> bool:
    """Another site's people may have the same names, and it may have been restored here before."""
    if any(g.kind in UNIQUE and digest in replaced.grants for digest, g in backup.grants.items()):
        return True
    has_campaigns = any(g.campaign for g in (*backup.grants.values(), *replaced.grants.values()))
    return backup.is_from_here and not has_campaigns


def _numbered(campaign: Campaign) -> str:
    return f"{campaign} (campaign {campaign.pk})"


def _make_ready(backup: Contents, replaced: Replaced, is_paused: bool) -> Restored:
    made_at = datetime.fromisoformat(backup.label.made_at)
    since = {digest for digest, seen_at in replaced.revoked.items() if seen_at >= made_at}
    revocations = Revocations(
        backup.grants, since, replaced.grants, is_same_site=_is_same_site(backup, replaced)
    )
    still_revoked = list(in_words(revocations.lost))
    _end_sessions_and_links(replaced)
    were_deleted = list(Campaign.deleted.values_list("pk", flat=True))
    Campaign.deleted.update(deleted_at=None)
    for campaign_id in Campaign.objects.values_list("pk", flat=True):
        with locked(campaign_id) as campaign:
            mark_interruption(campaign, CampaignRestored.kind)
            revocations.apply_to(campaign)
    revocations.apply_to_accounts()
    # The days in which to bring one back begin again, or an old backup's would be purged at once.
    Campaign.objects.filter(pk__in=were_deleted).update(deleted_at=timezone.now())
    grants.note_seen(replaced.revoked | dict.fromkeys(grants.in_force(), timezone.now()))
    here = [grant for digest, grant in replaced.grants.items() if digest not in backup.grants]
    campaigns = [grant.row for grant in backup.grants.values() if grant.kind == "campaign"]
    return Restored(
        replaced,
        still_revoked=still_revoked,
        back_again=list(in_words(revocations.unknown)),
        without_password=[str(user) for user in revocations.without_password],
        campaigns=list(map(_numbered, campaigns)),
        not_in_the_backup=[
            *(_numbered(g.row) for g in here if g.kind == "campaign"),
            *in_words([g for g in here if g.kind == "account"]),
        ],
        deleted=list(map(_numbered, Campaign.deleted.order_by("pk"))),
        gm_invites=[(str(i.campaign), i.get_absolute_url()) for i in revocations.gm_invites],
        last_played=max((campaign.changed_at for campaign in campaigns), default=None),
        is_paused=is_paused,
    )


def _set_aside(file: Path) -> Path | None:
    gc.collect()  # Django drops a connection that fails unclosed, and Windows moves no open file
    aside = file.with_name(f"{file.name}.damaged-{timezone.now():%Y%m%d-%H%M%S}")
    pairs = zip(database.with_journals(file), database.with_journals(aside), strict=True)
    moved = [old.rename(new) for old, new in pairs if old.exists()]
    return aside if aside in moved else None


def _replace_sqlite(copy: Path, file: Path, replaced: Replaced) -> None:
    with files.attached(copy, DEFAULT_DB_ALIAS):
        triggers.install()
        search_index.install()
    connection.close()
    if replaced.is_damaged:
        replaced.kept_as = _set_aside(file)
        file.touch(0o600)
    with closing(sqlite3.connect(copy)) as source, closing(sqlite3.connect(file)) as target:
        source.execute("DROP TABLE farledge_backup")
        target.execute("PRAGMA fullfsync=ON")
        source.backup(target)  # in one transaction


def _replace_postgresql(copy: Path) -> None:
    own, operations = files.own_models(apps), connection.ops
    upgrading.bring_up_to_date()
    with files.attached(copy, "copy") as source, transaction.atomic():
        triggers.remove()
        tables = [Session._meta.db_table, *(model._meta.db_table for model in own)]
        operations.execute_sql_flush(operations.sql_flush(no_style(), tables))
        files.copy_rows(own, source, DEFAULT_DB_ALIAS)
        connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in operations.sequence_reset_sql(no_style(), own):
                cursor.execute(statement)
        triggers.install()


def restore(path: Path) -> Restored:
    """Replaces the database with a backup, wholly or not at all.

    Call it inside `database.alone`.
    """
    with TemporaryDirectory(dir=settings.DATA) as private:
        backup = _open(copy := shutil.copyfile(path, Path(private) / "copy"))
        replaced = _examine(backup, Path(private))
        is_from_here = replaced.was_a_site and backup.is_from_here
        with files.attached(copy, DEFAULT_DB_ALIAS), transaction.atomic():
            restored = _make_ready(backup, replaced, _settle_installation(replaced, is_from_here))
        if file := database.sqlite_file():
            _replace_sqlite(copy, file, replaced)
        else:
            _replace_postgresql(copy)
    database.marker().touch()
    paths.store_secret_key(settings.DATA, backup.label.secret_key)
    return restored
