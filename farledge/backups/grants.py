"""Every way in to the site and out of it, so that a restore can tell which have been revoked.

The database remembers each grant that a backup of it holds, and when. One that it saw in a backup
or since, and no longer has, was revoked. Any other was not: the backup may be newer than it is.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal, NamedTuple

from campaign.log.chain import digest
from campaign.models import ApiToken, BackedUpGrant, Campaign, User

GrantKind = Literal[
    "account", "password", "mail", "token",
    "campaign", "undeleted", "seat", "gm", "invite", "sharing", "link", "webhook",
]  # fmt: skip


class Grant(NamedTuple):
    kind: GrantKind
    subject: str  # the same in every copy of the site
    row: Any
    campaign: Campaign | None = None
    value: str = ""  # what another can take the place of, such as a password's hash

    @property
    def digest(self) -> str:
        return digest(json.dumps([self.kind, self.subject, self.value]))


def _of_user(user: User) -> Iterator[Grant]:
    who = f"{user.pk} {user.username}"
    yield Grant("account", who, user)
    yield Grant("password", who, user, value=user.password)
    if user.wants_mail:
        yield Grant("mail", who, user, value=user.email)


def _of_campaign(campaign: Campaign) -> Iterator[Grant]:
    first = campaign.entries.filter(seq=1).values_list("hash", flat=True).first()
    where = f"{campaign.pk} {first}"
    yield Grant("campaign", where, campaign, campaign)
    if not campaign.deleted_at:
        yield Grant("undeleted", where, campaign, campaign)
    if campaign.allows_links:
        yield Grant("sharing", where, campaign, campaign)
    for member in campaign.members.seated().order_by("pk"):
        yield Grant("seat", f"{where} {member.ref}", member, campaign)
        if member.is_gm:
            yield Grant("gm", f"{where} {member.ref}", member, campaign)
    for invite in campaign.invites.order_by("pk"):
        yield Grant("invite", invite.code, invite, campaign)
    for link in campaign.public_links.order_by("pk"):
        yield Grant("link", link.code, link, campaign)
    for webhook in campaign.channels.filter(member=None):
        yield Grant("webhook", where, webhook, campaign, webhook.address)


def in_force() -> dict[str, Grant]:
    """Every way in to the site that now works, by its digest."""
    found = [grant for user in User.objects.order_by("pk") for grant in _of_user(user)]
    for token in ApiToken.objects.select_related("user").order_by("pk"):
        found.append(Grant("token", token.digest, token))
    for campaign in Campaign.everything.filter(clear_after=None).order_by("pk"):
        found += _of_campaign(campaign)
    return {grant.digest: grant for grant in found}


def last_seen() -> dict[str, datetime]:
    return dict(BackedUpGrant.objects.values_list("digest", "seen_at"))


def note_seen(times: dict[str, datetime]) -> None:
    """A time never falls, whatever the clock does."""
    if times:
        known = last_seen()
        rows = (BackedUpGrant(d, max(at, known.get(d, at))) for d, at in times.items())
        upsert: dict[str, Any] = {"unique_fields": ["digest"], "update_fields": ["seen_at"]}
        BackedUpGrant.objects.bulk_create(rows, update_conflicts=True, **upsert)
