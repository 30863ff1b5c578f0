"""Who gets in, and under what name."""

import re
import sqlite3
from contextlib import closing

import pytest
from django.urls import reverse

from campaign.accounts.services import create_account, set_password, setup_code
from campaign.accounts.views import reset_path
from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused, Stale
from campaign.core.text import bidi_isolate
from campaign.gear.services import add_item
from campaign.models import User
from campaign.nights.services import start_night
from campaign.people.services import make_invite
from campaign.sheets.services import update_character
from farledge.managing.services import remove_member
from jumps.rolls.services import decline_roll, void_roll
from tests.actions import NEW_PASSWORD, NEWCOMER, form
from tests.cast import client_for, fresh, give_item
from tests.factories import UserFactory, item
from tests.farledge.api.test_api import Bot
from tests.pages import open_page
from tests.scene import EXPECTED, set_scene
from tests.site import ROOT, Site

OVERRIDE = "\u202e"


def test_removing_someone_revokes_the_link_that_they_have(cast):
    link = cast.campaign.invites.get().get_absolute_url()
    page = open_page(cast.gm, cast.url("remove-member", cast.player)).press("Remove")
    assert "invite links no longer work" in page.notices[0]
    assert "no longer works" in open_page(None, link).text


def test_the_gm_can_keep_the_links(cast):
    open_page(cast.gm, cast.url("remove-member", cast.player)).press("Remove", invites="keep")
    assert (fresh(cast.player).is_active, cast.campaign.invites.count()) == (False, 1)


def test_a_removed_person_is_told_and_a_stranger_is_not(cast):
    remove_member(cast.gm, target=cast.player)
    pages = [open_page(who, cast.url("table")) for who in (cast.player, cast.stranger)]
    assert [page.response.status_code for page in pages] == [404, 404]
    assert ["no longer in this campaign" in page.text for page in pages] == [True, False]
    assert "You are no longer in The Deep" in open_page(cast.player, "/").text


@pytest.mark.parametrize(("name", "message"), [("gwen\u3164", "invisible"), ("FarLedge", "taken")])
def test_a_name_cannot_pass_for_another_or_for_the_site(cast, name, message):
    joining = form(None, cast.campaign.invites.get().get_absolute_url(), "Join", **NEWCOMER)
    assert message in joining.send(username=name).text


def test_a_reset_revokes_tokens_and_says_so(cast):
    bot, page = Bot(cast.player), open_page(None, reset_path(fresh(cast.player.user)))
    assert "also revokes your API tokens" in page.text
    assert "revoked your 1 API token" in page.press("Set password", **NEW_PASSWORD).notices[0]
    bot("GET /jumps", status=401)


def test_of_two_uses_of_a_reset_link_at_once_only_one_counts(cast):
    first, second = (fresh(cast.player.user) for _ in range(2))
    set_password(user=first, password="first words", is_reset=True)
    with pytest.raises(Stale):
        set_password(user=second, password="second words", is_reset=True)
    assert fresh(first).check_password("first words")


def test_an_operator_is_warned_and_their_link_stays_dead(db):
    used, unused = (reverse("setup", args=[setup_code()]) for _ in range(2))
    operator = open_page(None, used).press("Create account", **NEWCOMER).client
    page = open_page(operator, reverse("delete-account"))
    assert "You are this site's operator" in page.text
    page.press("Delete my account", password=NEWCOMER["password"])
    assert [open_page(None, link).response.status_code for link in (used, unused)] == [404, 404]
    new = reverse("setup", args=[setup_code()])
    open_page(None, new).press("Create account", **NEWCOMER)
    assert User.objects.get().is_operator


@pytest.mark.parametrize("typed", ["émile", "ÉMILE", "e\u0301mile"])
def test_a_name_is_one_name_in_any_case_of_any_letter(db, typed):
    UserFactory(username="Émile")
    page = form(None, reverse("sign-in"), "Sign in", password="correct horse").send(username=typed)
    assert "Émile" in page.text
    with pytest.raises(Refused, match="taken"):
        create_account(username=typed, password="x")


@pytest.mark.process
def test_a_pair_of_accounts_from_before_an_upgrade_both_keep_working(tmp_path):
    site = Site(tmp_path / "site")
    with closing(sqlite3.connect(site.data / "farledge.sqlite3")) as database, database:
        database.executescript((ROOT / "tests/data/v1/database.sql").read_text())
        for old, new in (("gwen", "Émile"), ("pat", "émile")):
            database.execute("UPDATE campaign_user SET username = ? WHERE username = ?", [new, old])
    for name in ("Émile", "émile", "éMILE"):
        site.run("token", name)
    with closing(sqlite3.connect(site.data / "farledge.sqlite3")) as database:
        owners = database.execute(
            "SELECT username FROM campaign_apitoken token JOIN campaign_user u ON u.id = user_id "
            "WHERE name = 'Made from the terminal' ORDER BY token.id"
        )
        assert [name for (name,) in owners] == ["Émile", "émile", "émile"]


@pytest.mark.parametrize("name", ["\u200b", "\u200b \u2060", "\u3164", OVERRIDE])
def test_a_name_that_cannot_be_seen_is_refused(cast, name):
    before = cast.campaign.revision
    for path, button, more in (
        (cast.url("new-character"), "Add character", {}),
        (cast.ann.get_absolute_url(), "Add", {"weight": 1}),
        (cast.url("new-obstacle"), "Save and show", {"gap": 5}),
        (cast.url("workshop"), "Save as a new version", {}),
        ("/", "Start a campaign", {}),
    ):
        assert "only invisible" in open_page(cast.gm, path).press(button, name=name, **more).text
    for line, more in (("POST /characters", {}), ("POST /obstacles", {"gap": 5})):
        assert "only invisible" in Bot(cast.gm)(line, {"name": name, **more}, 422)["detail"]
    form(None, cast.campaign.invites.get().get_absolute_url(), "Join", **NEWCOMER).send(
        username=name
    )
    assert cast.campaign.revision == before


def test_an_invisible_name_that_is_already_stored_still_jumps_and_verifies(cast):
    cast.roll(cast.add("\u200b"))
    assert cast.verified().replayed == 1


def test_isolating_leaves_ordinary_text_alone_and_closes_what_is_left_open():
    assert bidi_isolate("Céleste 漢") == "Céleste 漢"
    assert bidi_isolate("a\u2069\u202eb\u2067c") == "\u2068a\u202eb\u2067c\u2069\u2069"


def test_a_name_cannot_turn_the_words_after_it_around(cast):
    name = f"Bo{OVERRIDE}rin"
    scene = set_scene(cast, name=name)
    borin, gm = cast.campaign.characters.get(name=name), client_for(cast.gm)
    change_settings(cast.gm, name=name)
    start_night(cast.gm, name=name)
    update_character(cast.gm, character=borin, ancestry=name, character_class=name)
    pack = add_item(cast.gm, character=borin, item=item(name, 1, item(name, 1), item("B", 1)))
    give_item(cast.gm, character=borin, ref=pack.ref, to=cast.ann)
    void_roll(cast.gm, roll=cast.roll(borin), reason=name)
    decline_roll(cast.gm, roll=cast.ask(borin), reason=name)
    make_invite(cast.gm, days=1)
    paths = [route.path(scene) for route in EXPECTED if route.method == "GET" and not route.is_api]
    pages = [open_page(gm, path) for path in paths]
    html = [page.soup for page in pages if "html" in page.response.get("Content-Type", "")]
    texts = [text for soup in html for text in soup.find_all(string=re.compile(OVERRIDE))]

    def is_loose(text):
        while (shorter := re.sub("\u2068[^\u2068\u2069]*\u2069", "", text)) != text:
            text = shorter
        return OVERRIDE in text

    def is_alone_in_its_block(text):
        """An override ends with its paragraph."""
        own_words = text.parent.text.strip() in (name, f"{name} sees water.", f"{name}'s chasm")
        is_block = text.parent.name in ("p", "td", "th", "option")
        return text.parent.name == "textarea" or (own_words and is_block)

    assert len(texts) > 100
    loose = [text.parent for text in texts if is_loose(text) and not is_alone_in_its_block(text)]
    assert loose == [], str(loose)
