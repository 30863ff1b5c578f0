import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from campaign.accounts.services import user_named
from campaign.core.errors import Refused
from campaign.log import visibility
from campaign.models import Campaign
from farledge import archive, database
from farledge.commands.accounts import site
from farledge.commands.progress import showing_progress
from farledge.history.downloads import FORMATS


def _campaign(campaign_id: int) -> Campaign:
    if campaign := Campaign.objects.filter(pk=campaign_id).first():
        return campaign
    if Campaign.deleted.filter(pk=campaign_id).exists():
        raise Refused(f"Campaign {campaign_id} is deleted. A GM can bring it back from home.")
    raise Refused(f"There is no campaign {campaign_id}. The number is in its page's address.")


def history(campaign_id: int, format: str, username: str | None) -> None:
    campaign = _campaign(campaign_id)
    viewer: visibility.Viewer | None = visibility.GMS
    if username is not None:
        viewer = campaign.members.active().filter(user=user_named(username)).first()
    if viewer is None:
        raise Refused(f"{username} is not in campaign {campaign_id}.")
    # A bar would be mixed up with a history that is written to the terminal.
    with nullcontext() if sys.stdout.isatty() else showing_progress():
        sys.stdout.buffer.writelines(line.encode() for line in FORMATS[format](campaign, viewer))


def export(campaign_id: int, file: Path) -> None:
    database.refuse_own_file(file)
    campaign = _campaign(campaign_id)
    lines = archive.export_campaign(campaign.pk)
    with TemporaryDirectory(dir=file.parent) as folder, showing_progress():
        with (draft := Path(folder) / "draft").open("wb") as out:
            out.writelines(lines)
        draft.chmod(0o600)  # it has private notes, and all that is hidden
        draft.replace(file)


def import_(file: Path, gm: str | None) -> None:
    user = None if gm is None else user_named(gm)
    with file.open("rb") as source, showing_progress():
        seat = archive.import_campaign(source, user=user)
    print(seat.campaign_id)
    if user is None:
        print(
            f"The GM joins with this link: {site()}{seat.invite.get_absolute_url()}",
            file=sys.stderr,
        )
