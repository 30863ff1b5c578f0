"""A kind of roll that waits for a GM, defined in this file alone, gets what every roll has."""

import io
import json
import re
from dataclasses import dataclass

import pytest
from django.conf import settings
from django.db import connection
from django.test import override_settings
from django.utils.html import strip_tags

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused, require
from campaign.log import visibility
from campaign.models import Character
from farledge import archive
from farledge.history.audit import audit
from jumps.models import RequestedRoll, Roll
from jumps.obstacles.group_rolls import roll_for_group
from jumps.proof.verify import verify
from jumps.rolls.events import Declined, Requested, Rolled, Voided, Withdrawn
from jumps.rolls.kind import Draft, RequestedKind, RollAsk, register
from jumps.rolls.services import (
    confirm_roll,
    decline_roll,
    request_and_confirm,
    request_roll,
    reveal_roll,
    roll_again,
    void_roll,
    withdraw_roll,
)
from tests.cast import client_for, fresh, text_of
from tests.forging import caught_at, rechained


class Dodge(RequestedRoll):
    class Meta(RequestedRoll.Meta):
        app_label = "tests"


@pytest.fixture(scope="module", autouse=True)
def _migrated(django_db_setup, django_db_blocker):
    with override_settings(INSTALLED_APPS=[*settings.INSTALLED_APPS, "tests"]):
        with django_db_blocker.unblock(), connection.schema_editor() as editor:
            editor.create_model(Dodge)
        yield
        with django_db_blocker.unblock(), connection.schema_editor() as editor:
            editor.delete_model(Dodge)


def d20(faces):
    return faces(20, "save")


class DodgeRequested(Requested):
    kind = "dodge.requested"

    def sentence(self):
        return f"{self.author} asked for {self.character} to dodge."


class DodgeRolled(Rolled):
    kind = "dodge.rolled"

    face: int

    def sentence(self):
        return f"{self.character} rolled {self.face} to dodge."

    def rolled_dice(self):
        return [(20, self.face)]

    def check_result(self, replay, request, dice):
        require(dice.throw(d20) == self.face, "Its face is not the one that its secret gives.")


class DodgeDeclined(Declined):
    kind = "dodge.declined"


class DodgeWithdrawn(Withdrawn):
    kind = "dodge.withdrawn"


class DodgeVoided(Voided):
    kind = "dodge.voided"


@dataclass(frozen=True)
class AskToDodge(RollAsk):
    character: Character
    faces: tuple = ()
    secret: bool = False
    replaces: Roll | None = None
    client_seed: str = "seed"
    idempotency_key: str = ""
    commitment: str = ""
    note = ""
    digest = "dodge"


class DodgeKind(RequestedKind):
    name, noun, model = "dodge", "dodge", Dodge
    declined, withdrawn, voided = DodgeDeclined, DodgeWithdrawn, DodgeVoided

    def draft(self, actor, roll, ask, ruling, common):
        return Draft(DodgeRequested(**common), d20)

    def resolve(self, actor, roll, ruling, dice, common):
        face = dice.throw(d20)
        return DodgeRolled(**common, face=face, outcome="dodged" if face > 10 else "hit")

    def second_try(self, gm, roll, seen=None):
        return AskToDodge(roll.character, replaces=roll), None


DODGE = DodgeKind()
register(DODGE)


def ask(cast, **fields):
    return request_roll(cast.player, DODGE, AskToDodge(cast.ann, **fields))


@pytest.fixture
def played(cast):
    decline_roll(cast.gm, ask(cast), "No time")
    withdraw_roll(cast.player, ask(cast))
    first = confirm_roll(cast.gm, ask(cast))
    roll_again(cast.gm, void_roll(cast.gm, first, "Cocked"))
    cast.roll()


def test_it_is_requested_ended_rolled_voided_and_verified(cast, played):
    assert cast.sentences("dodge.declined") == ["gwen declined Ann's dodge. “No time”"]
    assert [event.guarantee for event in cast.events("dodge.rolled")] == ["player", "gm"]
    report = cast.verified()
    assert (report.replayed, report.voided, report.pending) == (3, 1, 0)


def test_a_forged_face_is_caught(cast, played):
    entries = [json.loads(line) for line in cast.history()[1:]]
    roll = next(entry for entry in entries if entry["body"]["kind"] == "dodge.rolled")
    roll["body"]["face"] = roll["body"]["face"] % 20 + 1
    assert caught_at(rechained(entries)) == roll["seq"]


def test_it_is_in_the_timeline_the_spreadsheet_and_the_campaign_file(cast, played):
    player, sentence = client_for(cast.player), cast.sentences("dodge.rolled")[-1]
    assert sentence in text_of(player.get(cast.url("history"), {"text": "dodge"}))
    assert sentence in text_of(player.get(cast.url("history-csv")))
    file = io.BytesIO(b"".join(archive.export_campaign(cast.campaign.pk)))
    copy = archive.import_campaign(file, user=cast.stranger).campaign
    statuses = Dodge.objects.filter(campaign=copy).order_by("pk").values_list("status", flat=True)
    assert list(statuses) == ["declined", "withdrawn", "void", "rolled"]


def test_it_can_be_secret_and_then_revealed(cast):
    roll = request_and_confirm(cast.gm, DODGE, AskToDodge(cast.ann, secret=True))
    assert "dodge" not in "".join(cast.history(visibility.PLAYERS))
    reveal_roll(cast.gm, roll)
    assert cast.sentences()[-1] == "gwen revealed Ann's secret dodge."
    assert verify(cast.history(visibility.PLAYERS)).replayed == 1


def test_it_takes_physical_dice_and_is_asked_for_once(cast):
    change_settings(cast.gm, typed_dice=True)
    with pytest.raises(Refused, match="This dodge uses 1 face, not 2"):
        ask(cast, faces=(17, 3))
    twice = [ask(cast, faces=(17,), idempotency_key="k") for _ in range(2)]
    assert twice[0] == twice[1]
    confirm_roll(cast.gm, twice[0])
    assert (cast.events()[-1].face, cast.verified().typed) == (17, 1)
    assert len(audit(fresh(cast.gm)).on_trust) == 1


def test_the_table_its_news_and_its_link_show_it(cast):
    gm, player, seen = client_for(cast.gm), client_for(cast.player), cast.campaign.revision
    roll = ask(cast)
    assert gm.get(cast.url("table")).status_code == 200
    gm.post(cast.url("confirm", roll))
    (rolled,) = cast.events("dodge.rolled")
    table = strip_tags(text_of(player.get(cast.url("table"))))
    assert re.search(rf"Ann dodge.* {rolled.headline}", " ".join(table.split()))
    news = player.get(cast.url("table"), headers={"HX-Request": "true", "Seen-Revision": str(seen)})
    assert rolled.sentence() in text_of(news)
    assert rolled.sentence() in text_of(player.get(cast.url("jump", roll), follow=True))


def test_it_is_declined_and_dismissed_by_the_same_pages(cast):
    roll, player = ask(cast), client_for(cast.player)
    client_for(cast.gm).post(cast.url("decline", roll), {"reason": "No time"})
    assert "gwen declined Ann" in text_of(player.get(cast.url("table")))
    player.post(cast.url("dismiss", roll))
    assert "gwen declined Ann" not in text_of(player.get(cast.url("table")))


def test_it_cannot_take_the_commitment_of_a_jump_that_is_waiting(cast):
    cast.ask()
    with pytest.raises(Refused, match="already has a request waiting"):
        ask(cast)


def test_rolling_for_the_party_passes_over_whoever_is_waiting_to_dodge(cast):
    party = [cast.ann, cast.add("Bo")]
    ask(cast)
    crossing = roll_for_group(cast.gm, obstacle=cast.obstacle(), characters=party)
    assert [jump.character for jump in crossing.rolled] == party[1:]
    assert crossing.skipped == ["Not rolled: Ann. They have a request waiting elsewhere."]
