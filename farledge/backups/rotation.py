"""The folder of automatic backups: which are there, and which to keep."""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone
from more_itertools import map_reduce, roundrobin, unique_everseen

from farledge import database
from farledge.backups import files

RECENT, DAYS, MONTHS = 6, 7, 6
SHARE_OF_THE_DISK = 0.1
LEFT_FREE = 200 * 1024 * 1024  # or a tenth of a smaller disk, so that play can go on
STAMP = "%Y%m%d-%H%M%S"


class Backup(NamedTuple):
    path: Path
    made_at: datetime
    size: int

    @classmethod
    def at(cls, path: Path) -> "Backup":
        """Copying a file gives it a later date, so its name has the time too."""
        status = path.stat()
        times = [datetime.fromtimestamp(status.st_mtime, UTC)]
        if stamp := re.fullmatch(r"auto-(\d{8}-\d{6})-\w+", path.stem):
            times.append(datetime.strptime(stamp[1], STAMP).replace(tzinfo=UTC))
        return cls(path, min(times), status.st_size)


def _newest_first(paths: Iterable[Path]) -> list[Backup]:
    """Sorts backups. One that is dated ahead was made by a wrong clock, so it counts as old."""
    found, now = [], timezone.now()
    for path in paths:
        with suppress(FileNotFoundError):  # it has just been dropped
            found.append(Backup.at(path))
    return sorted(found, key=lambda each: (each.made_at <= now, each.made_at), reverse=True)


def room_for_one() -> int:
    disk = shutil.disk_usage(settings.BACKUPS)
    return disk.free - min(LEFT_FREE, disk.total // 10)


def next_path(ref: str) -> Path:
    path: Path = settings.BACKUPS / f"auto-{timezone.now():{STAMP}}-{ref}.sqlite3"
    return path


def automatic(ref: str) -> list[Backup]:
    """This site's automatic backups. Another site may use the same folder."""
    return _newest_first(settings.BACKUPS.glob(f"auto-????????-??????-{ref}.sqlite3"))


def newest_to_restore() -> Backup | None:
    """The backup to suggest when the database is unreadable. This site's own come first."""
    folders = {settings.DATA / "backups", settings.BACKUPS}
    with suppress(OSError, ValueError):  # this command may not have the server's settings
        folders |= {*map(Path, database.marker().read_text("utf-8").splitlines())}
    found = _newest_first(path for folder in folders for path in folder.glob("*.sqlite3"))
    labeled = [(each, label) for each in found if (label := files.label_of(each.path))]
    # What a restore replaced is newer than the backup that was preferred to it.
    labeled.sort(
        key=lambda pair: (not pair[1].is_from_here(), "before-restore" in pair[0].path.name)
    )
    return next((each for each, _ in labeled if files.is_whole(each.path)), None)


def newest_unsound() -> Backup | None:
    return next(iter(_newest_first(settings.BACKUPS.glob("auto-*.unsound"))), None)


def to_keep(backups: list[Backup], room: float) -> list[Backup]:
    """Days and months count only if they have a backup, so time alone never drops one.

    Where they do not all fit, some of each kind stay, and the newest always does.
    """
    days = map_reduce(backups, lambda each: each.made_at.date())
    months = map_reduce(backups, lambda each: (each.made_at.year, each.made_at.month))
    last_of_day = [each[0] for each in days.values()][:DAYS]
    first_of_month = [each[-1] for each in months.values()][:MONTHS]
    kept: list[Backup] = []
    for backup in unique_everseen(roundrobin(backups[:RECENT], last_of_day, first_of_month)):
        if not kept or backup.size + sum(each.size for each in kept) <= room:
            kept.append(backup)
    return kept


def drop_surplus(ref: str) -> None:
    backups = automatic(ref)
    room = shutil.disk_usage(settings.BACKUPS).total * SHARE_OF_THE_DISK
    for backup in set(backups) - set(to_keep(backups, room)):
        backup.path.unlink(missing_ok=True)
