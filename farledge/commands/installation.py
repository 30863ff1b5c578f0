import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.template.defaultfilters import filesizeformat

from campaign.core.errors import Refused
from campaign.templatetags.amounts import moment
from farledge import database, paths, upgrading
from farledge.backups import files, restoring, rotation
from farledge.commands.accounts import site
from farledge.commands.progress import showing_progress
from farledge.corruption import Damaged, is_damage

# As the terminal needs it, since the data folder's path may have a space.
_as_command = subprocess.list2cmdline if os.name == "nt" else shlex.join


def prepare() -> None:
    with database.alone():
        database.connect()
        upgrading.bring_up_to_date()


def explain(error: Exception) -> str:
    """Why the database cannot be used and, if it is damaged, what to do."""
    if not is_damage(error):
        return f"The database cannot be used: {error}"
    cause = f"The database {database.address()} is damaged: {error}."
    cause = str(error) if isinstance(error, Damaged) else cause
    if (newest := rotation.newest_to_restore()) is None:
        return (
            f"{cause} There is no backup in {settings.BACKUPS}, so restore one from elsewhere with "
            f"farledge restore. Or move the database away and delete {database.marker()} to start "
            "a new site."
        )
    if (unsound := rotation.newest_unsound()) and unsound.made_at > newest.made_at:
        cause += f" There is a later copy, in which one history is damaged: {unsound.path}."
    command = [sys.executable, "-m", "farledge", "restore", str(newest.path)]
    if "FARLEDGE_DATA" in os.environ and os.name != "nt":
        command = ["env", f"FARLEDGE_DATA={settings.DATA}", *command]
    where = f" in {paths.ASSETS}" if paths.IN_CHECKOUT else ""
    return (
        f"{cause} To go back to the backup of {moment(newest.made_at)}, as the same user and with "
        f"the same settings, run this{where}: {_as_command(command)}"
    )


def backup(file: Path) -> None:
    """Saves a backup. It never upgrades, so it works while an older version serves."""
    database.refuse_own_file(file)
    with database.alone():
        database.connect()
    if database.is_empty():  # or a job with the wrong settings would overwrite a good backup
        raise Refused(
            f"There is nothing to back up in {database.whereabouts()}. "
            "Check FARLEDGE_DATA and DATABASE_URL."
        )
    with showing_progress():
        files.back_up(file)
    print(f"Backed up to {file}. It holds every secret, so keep it private.", file=sys.stderr)


def _listed(heading: str, lines: list[str]) -> list[str]:
    return [heading, *(f"  - {line}" for line in lines)] if lines else []


def _report(done: restoring.Restored) -> Iterator[str]:
    replaced, when = done.replaced, done.last_played and moment(done.last_played)
    yield from _listed(f"The backup has these campaigns, last played on {when}:", done.campaigns)
    yield from _listed("These were here, and are not in the backup:", done.not_in_the_backup)
    if replaced.kept_as:
        what = "The damaged database" if replaced.is_damaged else "What was here before"
        yield f"{what} is kept as {replaced.kept_as}"
    heading = "These were changed or revoked after the backup, and stay so:"
    yield from _listed(heading, done.still_revoked)
    is_unread = replaced.was_a_site and not replaced.installation
    these = "The old database could not be read, so these" if is_unread else "These"
    heading = f"{these} work again as they did in the backup, even if they were revoked since:"
    yield from _listed(heading, done.back_again)
    heading = "These need a link from farledge reset-link, since their new password is not here:"
    yield from _listed(heading, done.without_password)
    yield from _listed("These are deleted. Their GMs can bring them back from home:", done.deleted)
    invites = [f"{name}: {site()}{path}" for name, path in done.gm_invites]
    yield from _listed("These have no GM. Give each link to whoever is to run it:", invites)
    if done.is_paused:
        yield "Discord and mail are paused, until the operator turns them on from home."
    yield "Restored. Start the server again. Everyone must sign in again."


def restore(file: Path) -> None:
    with database.alone(), showing_progress():
        database.refuse_if_served("and then restore")
        # For a working copy, the new database and its journal.
        if (needed := 3 * file.stat().st_size) > shutil.disk_usage(settings.DATA).free:
            room = f"{filesizeformat(needed)} free in {settings.DATA}"
            raise Refused(f"A restore needs {room}. Nothing was changed.")
        done = restoring.restore(file)
    print(*_report(done), sep="\n", file=sys.stderr)
