from django.conf import settings
from django.utils import timezone
from more_itertools import first

from campaign.campaigns.events import CampaignChanged
from campaign.core.locking import Actor, acting
from campaign.log.changes import Change
from campaign.log.services import record, tell_open_pages
from campaign.models import Member
from farledge.notifications.discord_api import Thread, check_address
from jumps.models import Channel

NO_THREAD = Thread()


def _note(gm: Actor, was: str, now: str) -> None:
    change = Change(field="Discord", before=was, after=now)
    record(gm, CampaignChanged(changes=(change,), settings=gm.campaign.settings))


def set_webhook(
    member: Member,
    *,
    address: str,
    site: str,
    thread: Thread = NO_THREAD,
    skip_waiting: bool = False,
) -> None:
    """A blank address removes it. The history notes the change, never the address.

    Whatever an earlier webhook had not yet been sent goes to this one, unless `skip_waiting`.
    """
    with acting(member, as_gm=True) as gm:
        campaign, old = gm.campaign, webhook_of(gm)
        if not address:
            if old:
                old.delete()
                _note(gm, "on", "off")
            return
        check_address(address, settings.WEBHOOK_ORIGINS)
        wanted = {"address": address, "thread_id": thread.id, "thread_name": thread.name}
        if old is None:
            campaign.channels.create(**wanted, site=site, sent_through=campaign.revision)
            _note(gm, "off", "on")
            return
        wanted |= {"site": site or old.site}
        if not old.problem and all(getattr(old, name) == value for name, value in wanted.items()):
            return
        skipping = {"sent_through": campaign.revision} if skip_waiting else {}
        campaign.channels.filter(pk=old.pk).update(
            **wanted, **skipping, due_at=timezone.now(), failures=0, problem="", stopped=False
        )
        if address != old.address:
            _note(gm, "on", "a new address")
        elif (thread.name or thread.id) != (old.thread_name or old.thread_id):
            _note(gm, "on", "a new thread" if any(thread) else "no thread")
        else:
            tell_open_pages(campaign.pk, gms_only=True)


def mark_working(member: Member, *, tested: Channel, thread: Thread) -> None:
    """Clears a webhook's failure after a test has arrived, unless it was changed meanwhile."""
    with acting(member, as_gm=True) as gm:
        now = webhook_of(gm)
        if now and (now.address, now.thread_name) == (tested.address, tested.thread_name):
            is_same_thread = now.thread_id == tested.thread_id
            kept = thread if is_same_thread else Thread(now.thread_id, now.thread_name)
            set_webhook(gm, address=now.address, site=now.site, thread=kept)


def forget_skipped(member: Member) -> None:
    with acting(member, as_gm=True) as gm:
        if (webhook := webhook_of(gm)) and webhook.skipped:
            webhook.skipped = []
            webhook.save(update_fields=["skipped"])
            tell_open_pages(gm.campaign_id, gms_only=True)


def webhook_of(member: Member) -> Channel | None:
    """The campaign's webhook, if the member is a GM."""
    return first(member.campaign.channels.filter(member=None), None) if member.is_gm else None
