import io
import json
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.accounts.services import make_token
from campaign.core.errors import Refused
from campaign.log import visibility
from campaign.models import Campaign
from campaign.people.services import join_campaign
from campaign.sheets.services import create_character
from farledge import archive
from jumps.obstacles.group_rolls import roll_for_group
from jumps.proof.verify import verify
from tests import strategies
from tests.cast import client_for, text_of
from tests.farledge.notifications.test_notifications import connect
from tests.scene import set_scene
from tests.site import ROOT


def exported(gm):
    return b"".join(archive.export_campaign(gm.campaign_id))


def imported(cast, file):
    return archive.import_campaign(io.BytesIO(file), user=cast.stranger)


def state(file):
    header = json.loads(file.splitlines()[0])
    return {key: header[key] for key in ("campaign", "seals", "characters", "obstacles")}


@settings(max_examples=10)
@given(
    party=st.lists(st.tuples(strategies.sheets(), st.booleans()), max_size=3), hidden=st.booleans()
)
def test_export_then_import_gives_back_the_campaign(cast, party, hidden):
    with transaction.atomic():
        made = [create_character(cast.gm, sheet=s, hidden=h) for s, h in party]
        roll_for_group(cast.gm, obstacle=cast.obstacle(hidden=hidden), characters=[cast.ann, *made])
        moved = replace(cast, gm=imported(cast, file := exported(cast.gm)))
        assert state(exported(moved.gm)) == state(file)
        for viewer in (visibility.GMS, visibility.PLAYERS):
            assert moved.history(viewer)[:-1] == cast.history(viewer)
        transaction.set_rollback(True)


def test_a_moved_campaign_is_claimed_and_continued(cast):
    scene = set_scene(cast)
    upload = {"file": SimpleUploadedFile("campaign.jsonl", exported(cast.gm))}
    client_for(cast.stranger).post(reverse("import-campaign"), upload)
    moved = replace(cast, gm=cast.stranger.seats.get())
    assert [seat.user for seat in moved.campaign.members.active()] == [cast.stranger]
    assert {invite.seat.name for invite in moved.campaign.invites.all()} == {"pat", "olly"}
    assert moved.campaign.jumps.get(ref=scene["pending"]).status == "withdrawn"

    invite = moved.campaign.invites.get(seat__name="pat")
    link, moved.player = (
        invite.get_absolute_url(),
        join_campaign(user=cast.other.user, invite=invite),
    )
    assert client_for(cast.player).get(link).status_code == 404
    moved.roll(moved.player.characters.get(name="Ann"))
    report = verify(moved.history(), against=cast.history())
    assert (report.replayed, report.interruptions) == (
        3,
        [(cast.campaign.revision + 1, "campaign.imported")],
    )
    assert "did not witness" in text_of(
        client_for(moved.player).get(moved.url("jump", scene["rolled"]))
    )


def test_an_export_holds_no_secrets(cast, discord):
    connect(cast, discord)
    token, pending = make_token(user=cast.gm.user, name="bot"), cast.ask()
    secrets = [
        token,
        pending.dice_secret,
        discord.origin,
        cast.gm.user.password,
        cast.campaign.invites.get().code,
    ]
    assert [secret for secret in secrets if secret.encode() in exported(cast.gm)] == []


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file[:-200], "damaged or cut short"),
        (lambda file: file.replace(b'"strength": 12', b'"strength": 18'), "damaged or cut short"),
        (lambda file: file.replace(b'"version": 3', b'"version": 4'), "newer version"),
        (lambda file: b"Name,STR\n", "not a Farledge campaign"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(cast, spoil, message):
    with pytest.raises(Refused, match=message):
        imported(cast, spoil(exported(cast.gm)))
    assert Campaign.objects.count() == 1


@settings(max_examples=60)
@given(data=st.data())
def test_any_header_gives_a_working_campaign_or_a_refusal(cast, data):
    header, *entries, _ = (ROOT / "tests/data/v1/campaign.jsonl").read_bytes().splitlines()
    lines = [json.dumps(strategies.damage(data, json.loads(header))).encode(), *entries]
    lines.append(json.dumps({"sha256": sha256(b"".join(lines)).hexdigest()}).encode())
    with suppress(Refused):
        gm = imported(cast, b"\n".join(lines))
        assert client_for(gm).get(gm.campaign.get_absolute_url()).status_code == 200


@pytest.mark.parametrize(
    ("what", "edit"),
    [
        ("characters", lambda header: header["characters"][0]["sheet"].update(strength=3)),
        ("obstacles", lambda header: header["obstacles"][0].update(gap="30")),
        ("obstacles", lambda header: header["seals"][0].update(lifted=True)),
        ("places", lambda header: header["obstacles"][0]["moves"][0].update(place="near")),
        ("settings", lambda header: header["campaign"].update(typed_dice=True)),
    ],
)
def test_a_header_that_differs_from_its_history_is_refused(cast, what, edit):
    cast.roll(obstacle=cast.obstacle(1, hidden=True))
    first, *entries, _ = exported(cast.gm).splitlines()
    edit(header := json.loads(first))
    lines = [json.dumps(header).encode(), *entries]
    lines.append(json.dumps({"sha256": sha256(b"".join(lines)).hexdigest()}).encode())
    with pytest.raises(Refused, match=f"its {what} are not as its history has them"):
        imported(cast, b"\n".join(lines))
