"""After a restore that may be a trial, nothing is sent until the operator says so."""

from django.core.exceptions import PermissionDenied

from campaign.core.idempotency import writing
from campaign.log.services import tell_open_pages
from campaign.models import Campaign, Installation, User

PAUSED = (
    "Discord and mail are paused, since this site was restored in a new place. "
    "Its operator can turn them on."
)


def is_paused() -> bool:
    return Installation.objects.filter(is_paused=True).exists()


@writing()
def resume(*, user: User) -> None:
    if not user.is_operator:
        raise PermissionDenied("Only the site's operator can turn on Discord and mail.")
    if Installation.objects.filter(is_paused=True).update(is_paused=False):
        notified = Campaign.objects.filter(channels__isnull=False).distinct().order_by("pk")
        for campaign_id in notified.values_list("pk", flat=True):
            tell_open_pages(campaign_id)
