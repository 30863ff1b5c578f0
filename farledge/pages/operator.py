"""What the operator is shown of the site's health, and what they can do about it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from campaign.core.http import ACT, READ, Gone, go_back
from campaign.models import Installation, User
from campaign.people.access import signed_in
from farledge.backups import files, rotation
from farledge.notifications import mail, pausing


@dataclass(frozen=True)
class SiteReport:
    is_paused: bool
    mail_problem: str
    backs_up: bool
    folder: str
    backup_problem: str
    backups: list[rotation.Backup]
    backed_up_at: datetime | None  # perhaps by another machine, which then has the file


def _backup_problem(site: Installation) -> str:
    """A full disk may be the database's too, and then the failure could not be stored."""
    with suppress(OSError):
        if rotation.room_for_one() <= 0:
            return str(files.no_room(settings.BACKUPS))
    return site.backup_problem


def site_report(user: User) -> SiteReport | None:
    if not user.is_operator:
        return None
    site = Installation.current()
    return SiteReport(
        is_paused=site.is_paused,
        mail_problem=mail.problem_of_the_site() if settings.SENDS_MAIL else "",
        backs_up=settings.BACKS_UP,
        folder=str(settings.BACKUPS),
        backup_problem=_backup_problem(site) if settings.BACKS_UP else "",
        backups=rotation.automatic(site.ref),
        backed_up_at=site.backed_up_at,
    )


@never_cache
@require_http_methods(READ)
def download_backup(request: HttpRequest) -> HttpResponseBase:
    if not signed_in(request).is_operator:
        raise PermissionDenied("Only the site's operator can download a backup.")
    if not (backups := rotation.automatic(Installation.current().ref)):
        raise Gone("There is no backup here", "Your account's page says when one is made.")
    file = backups[0].path.open("rb")
    return FileResponse(file, as_attachment=True, content_type="application/vnd.sqlite3")


@require_http_methods(ACT)
def resume_notices(request: HttpRequest) -> HttpResponse:
    pausing.resume(user=signed_in(request))
    messages.success(request, "Discord and mail are on.")
    return go_back(request, "home")
