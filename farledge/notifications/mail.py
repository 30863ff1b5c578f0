"""Mail to the members who have asked for it."""

from textwrap import shorten

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Q

from campaign.models import Entry, Member
from farledge.notifications.transport import Transport, Undelivered
from jumps.models import Channel
from jumps.sharing import as_post

SUBJECT_LENGTH = 100


def _match_mail_channels_to_wishes() -> None:
    wanting = Member.objects.active().filter(user__wants_mail=True).exclude(user__email="")
    if (unwanted := Channel.objects.exclude(member=None).exclude(member__in=wanting)).exists():
        unwanted.delete()
    fresh = [
        Channel(campaign=member.campaign, member=member, sent_through=member.campaign.revision)
        for member in wanting.filter(channel=None).select_related("campaign")
    ]
    Channel.objects.bulk_create(fresh, ignore_conflicts=True)


class Mail(Transport):
    def channels(self) -> Q:
        if not settings.SENDS_MAIL:
            return Q(pk__in=[])
        _match_mail_channels_to_wishes()
        return Q(member__isnull=False)

    def text_of(self, entry: Entry, site: str) -> str:
        return as_post(entry, site, "Plain text")

    def send(self, channel: Channel, texts: list[str]) -> None:
        assert channel.member and channel.member.user
        first, more = shorten(texts[0].partition("\n")[0], SUBJECT_LENGTH), len(texts) - 1
        subject = f"[{channel.campaign.name}] {first}" + (f" (and {more} more)" if more else "")
        footer = f"To stop these messages, see {settings.SITE_URL}/account/"
        try:
            send_mail(subject, "\n\n".join([*texts, footer]), None, [channel.member.user.email])
        except (OSError, ValueError):
            raise Undelivered("The mail server did not take the message.") from None
