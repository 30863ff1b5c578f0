import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from campaign import visibility
from campaign.models import Campaign
from campaign.rules.errors import Refused
from campaign.services import accounts
from farledge import archive
from farledge.commands.accounts import site
from farledge.history.downloads import FORMATS


def _campaign(campaign_id: int) -> Campaign:
    if campaign := Campaign.objects.filter(pk=campaign_id).first():
        return campaign
    raise Refused(f"There is no campaign {campaign_id}. The number is in its page's address.")


def history(campaign_id: int, format: str, username: str | None) -> None:
    campaign = _campaign(campaign_id)
    viewer: visibility.Viewer | None = visibility.GMS
    if username is not None:
        viewer = campaign.members.active().filter(user=accounts.user_named(username)).first()
    if viewer is None:
        raise Refused(f"{username} is not in campaign {campaign_id}.")
    lines = FORMATS[format](campaign, viewer)
    quiet = sys.stdout.isatty() or None
    for line in tqdm(lines, total=campaign.revision + 1, unit=" entries", delay=1, disable=quiet):
        sys.stdout.buffer.write(line.encode())


def export(campaign_id: int, file: Path) -> None:
    campaign = _campaign(campaign_id)
    lines = archive.export_campaign(campaign.pk)
    with TemporaryDirectory(dir=file.parent) as folder:
        with (draft := Path(folder) / "draft").open("wb") as out:
            out.writelines(tqdm(lines, total=campaign.revision + 2, delay=1, disable=None))
        draft.replace(file)


def import_(file: Path, gm: str | None) -> None:
    user = None if gm is None else accounts.user_named(gm)
    with file.open("rb") as source:
        seat = archive.import_campaign(
            source,
            user=user,
            watched=lambda lines: tqdm(lines, unit=" entries", delay=1, disable=None),
        )
    print(seat.campaign_id)
    if user is None:
        print(
            f"The GM joins with this link: {site()}{seat.invite.get_absolute_url()}",
            file=sys.stderr,
        )
