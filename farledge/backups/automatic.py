"""The backups that make themselves: when one is due, and making it."""

import logging
import shutil
import subprocess
import time
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS
from django.utils import timezone

from campaign.core.errors import Refused
from campaign.log import chain
from campaign.models import ApiToken, Campaign, Installation, User
from farledge import database, processes
from farledge.backups import files, rotation

logger = logging.getLogger(__name__)

EVERY = timedelta(hours=1)
FIRST_RETRY_SECONDS = 20
STOPPED = "The process that makes it stopped. The server's log may say why."


def state() -> str:
    """A digest that changes with anything that people would miss. A visit is no change."""
    of_a_user = [field.name for field in User._meta.concrete_fields if field.name != "last_login"]
    campaigns = Campaign.everything.filter(clear_after=None)
    tables = (
        campaigns.values_list("pk", "head", "unrecorded_changes"),
        User.objects.values_list(*of_a_user),
        ApiToken.objects.values_list("digest"),
    )
    return chain.digest(repr([list(rows.order_by("pk")) for rows in tables]))


def is_due(*, is_starting: bool) -> bool:
    site = Installation.current()
    newest = next(iter(rotation.automatic(site.ref)), None)
    is_fresh = newest is not None and timedelta(0) <= timezone.now() - newest.made_at < EVERY
    if is_fresh and not site.backup_problem:
        return False
    is_needed = newest is None or is_starting or site.backup_problem
    return not database.is_empty() and bool(is_needed or state() != site.backed_up_state)


def _is_unbroken(campaign: Campaign) -> bool:
    """SQLite checks how its pages fit together, and not what they say."""
    head = chain.GENESIS
    entries = campaign.entries.order_by("seq").values_list("seq", "prev", "hash", "body", "parts")
    for seq, prev, stored, body, parts in entries.iterator():
        if prev != head or stored != (head := chain.entry_hash(seq, prev, body)) or "\0" in parts:
            return False
    return head == campaign.head


def make() -> Path:
    folder: Path = settings.BACKUPS
    database.connect()
    if folder.is_file():
        raise Refused(f"{folder} is a file, and not a folder.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    ref, now = Installation.objects.get_or_create(pk=1)[0].ref, state()
    for cut_off in folder.glob(f".draft-{ref}-*"):
        shutil.rmtree(cut_off)
    unsound = folder / f"auto-{ref}.unsound"
    with files.drafting(folder, rotation.room_for_one(), f".draft-{ref}-") as draft:
        with files.attached(draft, DEFAULT_DB_ALIAS):
            campaigns = Campaign.everything.filter(clear_after=None)
            broken = next((each for each in campaigns if not _is_unbroken(each)), None)
        # The other campaigns still get their copy, but it takes no good backup's place.
        files.publish(draft, path := unsound if broken else rotation.next_path(ref))
    if broken:
        raise Refused(
            f"The history of campaign {broken.pk} is damaged, so every older backup is being kept. "
            f"The latest copy, damage and all, is {unsound}."
        )
    Installation.change(backed_up_at=timezone.now(), backed_up_state=now, backup_problem="")
    database.marker().write_text(str(folder), "utf-8")
    unsound.unlink(missing_ok=True)
    rotation.drop_surplus(ref)
    return path


class Schedule:
    """The server looks in every few seconds. The work is done in a process of its own."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.is_starting, self.failures, self.waits_until = True, 0, 0.0
        self.unreported = ""  # a problem that the database has not yet taken

    def look_in(self) -> None:
        if self.process and self.process.poll() is not None:
            said, _ = self.process.communicate()
            self._ended((said.decode() or STOPPED) if self.process.returncode else "")
        if self.unreported:
            Installation.change(backup_problem=self.unreported[: Installation.PROBLEM_LENGTH])
            self.unreported = ""
        if self.process or time.monotonic() < self.waits_until or not database.claim_backups():
            return
        if is_due(is_starting=self.is_starting):
            self.process = processes.start("farledge.backups.worker")
        self.is_starting = False

    def _ended(self, problem: str) -> None:
        self.process, self.unreported = None, problem
        self.failures = self.failures + 1 if problem else 0
        if problem:
            logger.error("The automatic backup failed. %s", problem)
            pause = min(FIRST_RETRY_SECONDS * 2 ** (self.failures - 1), EVERY.total_seconds())
            self.waits_until = time.monotonic() + pause
