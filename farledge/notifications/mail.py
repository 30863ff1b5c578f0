"""Mail to the members who have asked for it."""

import re
import smtplib
from collections.abc import Sequence
from contextlib import suppress
from email.header import Header
from textwrap import shorten

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from campaign.core.idempotency import writing
from campaign.models import Member, User
from campaign.people.events import MemberReminded
from farledge.notifications import unsubscribing
from farledge.notifications.notices import Notice
from farledge.notifications.transport import Rejected, Sent, Transport, Unconfirmed, Undelivered
from jumps.models import Channel
from jumps.rolls.events import Requested, Withdrawn

TIMEOUT = 60
SUBJECT_LENGTH = 100
REPLY_LENGTH = 100
MOST_REPEATS = 2
FELL_SILENT = "The mail server fell silent, and may not have taken a message."
# By the status codes of RFC 3463 and 7505, or by the plainest words of a server that has none.
BAD_RECIPIENT = re.compile(
    r"5\.(1\.([1-46]|10)|2\.1)\b|(?!5\.\d).*(no such (user|mailbox)|user unknown|unknown user)",
    re.I,
)
BAD_CONTENT = re.compile(r"5\.(6\.\d+|2\.3|3\.4)\b|(?!5\.4\.).*\b(spam|virus)\b", re.I | re.S)
DOUBTED = "The mail server refused a message"
MOST_DOUBTED_TRIES = 100  # nearly four days, as long as a mail server itself goes on trying


class Doubted(Undelivered):
    """Refused for good, but it does not say whether for this message or for all of the site's."""


def _match_channels_to_wishes() -> None:
    seats = Member.objects.seated().filter(campaign__clear_after=None)
    wanting = seats.filter(user__wants_mail=True).exclude(user__email="")
    if (unwanted := Channel.objects.exclude(member=None).exclude(member__in=wanting)).exists():
        unwanted.delete()
    fresh = [
        Channel(campaign=member.campaign, member=member, sent_through=member.campaign.revision)
        for member in wanting.filter(channel=None).select_related("campaign")
    ]
    Channel.objects.bulk_create(fresh, ignore_conflicts=True)


@writing()
def start_afresh(user: User) -> None:
    """Tries held-up mail again, after a user has changed or tested their address."""
    _match_channels_to_wishes()
    own = Channel.objects.filter(member__user=user)
    own.exclude(problem="").update(stopped=False, failures=0, problem="", due_at=timezone.now())
    own.update(skipped=[], address=User.objects.get(pk=user.pk).email)


def problem_of(user: User) -> str:
    for channel in Channel.objects.filter(member__in=user.seats.active()):
        if channel.problem or channel.skipped:
            return channel.problem or channel.skipped[-1]["problem"]
    return ""


def problem_of_the_site() -> str:
    """Whatever is holding mail up, but for an address that its owner must mend."""
    held_up = Channel.objects.filter(member__in=Member.objects.active(), stopped=False)
    return held_up.exclude(problem="").values_list("problem", flat=True).first() or ""


def _text(words: bytes | str) -> str:
    return (words if isinstance(words, str) else words.decode(errors="replace")).replace("\0", "")


def _reply(code: int, words: bytes | str) -> str:
    return f"“{code} {shorten(_text(words), REPLY_LENGTH, placeholder='…')}”"


def _refusal(code: int, words: bytes | str, *, of_the_message: bool) -> Undelivered:
    """Most refusals are about the site or its mail server, which the operator can mend."""
    text, said = _text(words), _reply(code, words)
    if code >= 500 and BAD_RECIPIENT.match(text):
        return Undelivered(f"The mail server refused your address: {said}.", final=True)
    problem = f"The mail server refused it: {said}."
    if code >= 500 and of_the_message:
        return Rejected(problem) if BAD_CONTENT.match(text) else Doubted(f"{DOUBTED}: {said}.")
    return Undelivered(problem)


def _failure(error: Exception) -> Undelivered:
    match error:
        case smtplib.SMTPRecipientsRefused():
            ((code, words),) = error.recipients.values()
            return _refusal(code, words, of_the_message=False)
        case smtplib.SMTPDataError():
            return _refusal(error.smtp_code, error.smtp_error, of_the_message=True)
        case smtplib.SMTPAuthenticationError():
            return Undelivered("The mail server refused the name or password that the site has.")
        case smtplib.SMTPResponseException():
            what = (
                "the site's own address" if isinstance(error, smtplib.SMTPSenderRefused) else "it"
            )
            said = _reply(error.smtp_code, error.smtp_error)
            return Undelivered(f"The mail server refused {what}: {said}.")
        case smtplib.SMTPNotSupportedError():
            return Undelivered(f"The mail server lacks something that is needed. {error}")
        case ValueError():
            return Undelivered("Mail cannot be sent to or from an address of that form.")
    return Undelivered.unreachable("The mail server", error)


def _as_text(subject: str) -> str:
    """A reader decodes whatever looks like an encoded word, so that is encoded in its turn."""
    if "=?" not in subject:
        return subject
    return " ".join(Header(subject, "utf-8", header_name="Subject").encode().split())


def send_to(user: User, subject: str, text: str, timeout: float | None = None) -> None:
    stop = settings.SITE_URL + unsubscribing.path_for(user)
    footer = f"Choose what you get: {settings.SITE_URL}{reverse('account')}\nStop all mail: {stop}"
    headers = {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    message = EmailMessage(
        _as_text(subject), f"{text}\n\n{footer}", to=[user.email], headers=headers
    )
    connection, is_open = get_connection(timeout=timeout or TIMEOUT), False
    try:
        is_open = bool(connection.open())
        connection.send_messages([message])
    except (OSError, ValueError) as error:
        if is_open and isinstance(error.__context__, TimeoutError):
            raise Undelivered(FELL_SILENT) from None
        raise _failure(error) from None
    finally:
        with suppress(OSError):  # by now the message has been taken, or not
            connection.close()


class Mail(Transport):
    style = "Plain text"
    most_at_once = 16

    def channels(self) -> Q:
        if not settings.SENDS_MAIL:
            return Q(pk__in=[])
        _match_channels_to_wishes()
        return Q(member__isnull=False)

    def wants(self, channel: Channel, notice: Notice) -> bool:
        member = channel.member
        assert member and member.user
        if member in notice.waits_on:
            return True
        is_their_own = notice.event.is_by(member.ref)
        if is_their_own or isinstance(notice.event, Requested | MemberReminded):
            return False
        is_for_them = member.is_gm or not isinstance(notice.event, Withdrawn)
        return notice.is_chosen and is_for_them and member.user.mail_about == User.MailAbout.RESULTS

    def send(self, channel: Channel, notices: Sequence[Notice]) -> Sent:
        assert channel.member and channel.member.user
        turns = [notice for notice in notices if channel.member in notice.waits_on]
        first = shorten((turns or notices)[0].text.partition("\n")[0], SUBJECT_LENGTH)
        more = f" (and {len(notices) - 1} more)" if len(notices) > 1 else ""
        subject = f"[{channel.campaign.name}] {'Waiting on you: ' * bool(turns)}{first}{more}"
        texts = ["Waiting on you:\n" * (notice in turns) + notice.text for notice in notices]
        try:
            send_to(channel.member.user, subject, "\n\n".join(texts))
        except Undelivered as failure:
            if isinstance(failure, Doubted):
                failure.restarts_the_count = not channel.problem.startswith(DOUBTED)
                if channel.failures >= MOST_DOUBTED_TRIES and not failure.restarts_the_count:
                    raise Rejected(str(failure)) from None
            # It may have taken the message every time.
            if str(failure) == channel.problem == FELL_SILENT and channel.failures >= MOST_REPEATS:
                raise Unconfirmed(FELL_SILENT) from None
            raise
        return Sent()
