"""Stashes and pack animals: taking, putting in, revealing and dividing."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from decimal import Decimal

import pytest

from campaign.accounts.services import make_token
from campaign.core.errors import Refused
from campaign.gear import own_items
from campaign.gear.removing import delete_item
from campaign.gear.services import add_item
from campaign.log import visibility
from campaign.sheets.services import reveal_character, update_character
from campaign.treasure import services as treasure_services
from campaign.treasure.coins import coins
from farledge import archive
from tests.cast import bot_for, fresh, purse
from tests.factories import item
from tests.pages import everything_stored, open_page

RUBIES = replace(coins("gems", 3), name="Ruby", value=Decimal(500))


@pytest.fixture
def hoard(cast):
    return cast.stash("Hoard", coins("gp", 4001), RUBIES, item("Sword", 10), shared=True)


def transfer(who, source, to, **goods):
    return bot_for(who)("transfers", {"from": source.ref, "to": to.ref, **goods})


def test_a_transfer_moves_coins_and_items_and_says_who_did_it(cast, hoard):
    rubies = hoard.items.get(name="Ruby").ref
    answer = transfer(cast.player, hoard, cast.ann, coins={"GP": 50}, items={rubies: 2}).json()
    assert (answer["from"]["worth"], answer["to"]["worth"]) == ("4451", "1050")
    assert cast.sentences()[-2:] == [
        "pat took 2 × Ruby; 50 gp from Hoard for Ann: load 410.4 → 405.2 lb.",
        "Ann got 2 × Ruby; 50 gp from Hoard: load 0 → 5.2 lb.",
    ]
    assert cast.verified().entries


def test_taking_too_much_moves_nothing_and_says_what_is_left(cast, hoard):
    bot, sword = bot_for(cast.player), hoard.items.get(name="Sword").ref
    before, ends = everything_stored(), {"from": hoard.ref, "to": cast.ann.ref}
    for goods, status, cause in (
        ({"coins": {"gp": 4002}, "items": {sword: 1}}, 409, "Hoard has only 4,001 gp left"),
        ({"coins": {"gp": 1, "sp": 1}}, 409, "Hoard has no sp left"),
        ({"coins": {"gp": 1}, "items": {sword: 2}}, 409, "only 1 × Sword left"),
        ({"items": {"0" * 12: 1}}, 409, "no longer has that item"),
        ({"coins": {"gp": -1}}, 422, "must be from 0"),
        ({"coins": {"gp": 0}}, 422, "Choose something"),
    ):
        answer = bot("transfers", ends | goods)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert everything_stored() == before


def test_the_gm_says_whether_players_may_help_themselves(cast, hoard):
    page = open_page(cast.player, cast.url("move-things", hoard))
    open_page(cast.gm, cast.url("edit-character", hoard)).press("Save", shared=None)
    gold = {f"n-{hoard.items.get(denomination='gp').ref}": "5"}
    assert "That is not shared" in page.press("Move", **gold).text
    assert transfer(cast.gm, hoard, cast.ann, coins={"gp": 9}).status_code == 200
    assert transfer(cast.player, cast.ann, hoard, coins={"gp": 2}).status_code == 200
    assert purse(cast.ann) == {"gp": 7}
    assert cast.verified().entries


def test_helping_oneself_is_no_right_to_edit_and_no_adventurer_is_shared(cast, hoard):
    page = open_page(cast.player, cast.url("move-things", hoard))
    pick = f"{hoard.items.get(name='Sword').ref}:1"
    assert page.form("Move").filled(pick=pick, remove="").post().status_code == 403
    rich = cast.add("Rich", coins("gp", 5), shared=True)
    assert transfer(cast.other, rich, hoard, coins={"gp": 1}).status_code == 403


def test_a_prepared_stash_enters_the_history_as_it_stands_when_revealed(cast):
    before, bot = cast.campaign.revision, bot_for(cast.gm)
    ref = bot("characters", {"name": "Hoard", "role": "stash", "hidden": True, "coins": 9}).json()[
        "id"
    ]
    hoard = cast.campaign.characters.get(ref=ref)
    add_item(cast.gm, character=hoard, item=item("Second thoughts", 1))
    delete_item(cast.gm, character=hoard, ref=hoard.items.last().ref)
    assert cast.campaign.revision == before
    transfer(cast.gm, hoard, cast.ann, coins={"gp": 2})
    assert "from someone unseen" in cast.sentences()[-1]
    assert bot(f"characters/{ref}/reveal", {}).json()["hidden"] is False
    assert cast.sentences()[-1] == "gwen revealed the stash Hoard."
    assert [i.quantity for i in cast.events()[-1].recorded.items] == [7]
    assert "Second thoughts" not in "".join(cast.history())
    transfer(cast.gm, hoard, cast.ann, coins={"gp": 2})
    assert cast.verified().sealed == 0


def test_a_hidden_creature_and_a_hidden_stash_cannot_become_each_other(cast):
    lurker, hoard = cast.add("Lurker", hidden=True), cast.stash("Hoard", hidden=True)
    for character, role in ((lurker, "stash"), (hoard, "creature")):
        with pytest.raises(Refused, match="before changing its role"):
            update_character(cast.gm, character=character, role=role)


def test_a_stash_neither_jumps_nor_rolls_nor_stands_at_an_obstacle(cast, hoard):
    for act in (
        lambda: cast.ask(hoard, by=cast.gm),
        lambda: cast.throw(hoard, check="save", by=cast.gm),
        lambda: cast.call(hoard),
    ):
        with pytest.raises(Refused, match="Hoard is a stash"):
            act()
    assert "Hoard" not in open_page(cast.gm, cast.obstacle().get_absolute_url()).text


def test_the_campaign_file_carries_what_the_history_does_not(cast):
    cast.stash("Secret", item("Crown", 5, value=Decimal(900)), hidden=True)
    cast.mule(item("Waybread", 1), shared=True)
    update_character(cast.player, character=cast.ann, private_notes="A spy", hp=3)
    file = io.BytesIO(b"".join(archive.export_campaign(cast.gm.campaign_id)))
    moved = replace(cast, gm=archive.import_campaign(file, user=cast.stranger))
    ann, secret, mule = moved.campaign.characters.order_by("pk")
    assert (ann.private_notes, ann.hp, mule.carries, mule.shared) == ("A spy", 3, 200, True)
    assert (secret.is_draft, secret.inventory()[0].value) == (True, 900)
    assert [i.name for i in own_items.remembered(moved.campaign).values()] == ["Waybread"]
    assert "Secret" not in "".join(moved.history(visibility.GMS))
    reveal_character(moved.gm, character=secret)
    assert moved.verified().entries


def test_the_api_divides_coins_by_shares_or_without_slowing(cast, hoard):
    bo, wat, bot = cast.add("Bo"), cast.add("Wat", item("Gear", 70)), bot_for(cast.gm)
    path = f"characters/{hoard.ref}/divide"
    assert bot(path, {"shares": {bo.ref: 0}}).status_code == 422
    assert bot(path, {"shares": {hoard.ref: 1, bo.ref: 1}}).status_code == 422
    bot(path, {"shares": {wat.ref: 1}, "how": "without_slowing"})
    assert purse(wat) == {"gp": 100}
    transfer(cast.gm, wat, hoard, coins={"gp": 100})
    left = bot(path, {"shares": {cast.ann.ref: "1", bo.ref: 1, wat.ref: "0.5"}}).json()
    assert [purse(c) for c in (cast.ann, bo, wat)] == [{"gp": 1600}, {"gp": 1600}, {"gp": 800}]
    assert left["sheet"]["coins"] == {"gp": 1}
    assert cast.verified().entries


def test_the_preview_shows_each_new_move_and_jump_and_what_is_left(cast, hoard):
    cast.mule()
    page = open_page(cast.gm, cast.url("divide", hoard) + "?how=shares")
    assert "move 12 → 0 running 9–15 ft → no jump" in page.text
    assert "The party cannot move , because of Ann." in page.text
    cast.obstacle(10)
    page = page.press("Show who gets what", how="12")
    assert "Ann 797 gp, 3 × Ruby (500 gp each) worth 2,297 gp load 80 lb move 12" in page.text
    assert "running 96% safe → 86% safe" in page.text
    assert "Left behind: 1,204 gp. That weighs 120.4 lb and is worth 1,204 gp." in page.text
    assert "Not being divided: Sword." in page.text
    sword = {f"lot-{hoard.items.get(name='Sword').ref}": cast.ann.ref}
    page = page.press("Show who gets what", keep_jumps="on", **sword)
    assert "Sword worth 2,147 gp load 75 lb move 12 running 96% safe Mule 2,000 gp" in page.text
    page.press("Divide it")
    assert (fresh(cast.ann).jumper().load, purse(hoard)) == (75, {"gp": 1354})
    assert cast.verified().entries


def test_the_preview_can_be_for_any_open_obstacle(cast, hoard):
    pit, _ = cast.obstacle(name="The pit"), cast.obstacle(name="The rift")
    cast.obstacle(name="Next week's trap", draft=True)
    page = open_page(cast.gm, cast.url("divide", hoard))
    assert "The odds are at The rift" in page.text
    assert "The odds are at The pit" in page.press("Show who gets what", at=pit.ref).text


def test_a_dead_mule_can_be_unloaded(cast):
    mule = cast.mule(coins("gp", 500), shared=True)
    update_character(cast.gm, character=mule, status="dead")
    link = open_page(cast.player, cast.url("treasure")).soup.find(
        attrs={"aria-label": "Divide Mule"}
    )
    open_page(cast.player, link["href"]).press("Divide it")
    assert cast.sentences()[-1].startswith("Ann got 500 gp when pat divided Mule")
    assert cast.verified().entries


def test_a_second_mule_is_numbered(cast):
    for _ in range(2):
        page = open_page(cast.player, cast.url("new-animal")).press("Add animal")
    assert page.soup.h1.text.strip() == "Mule 2"


def test_an_imported_stash_starts_out_of_sight(cast):
    upload = open_page(cast.gm, cast.url("import-characters"))
    upload.press("Preview", pasted='{"name": "Hoard", "role": "stash"}').press("Import")
    assert cast.campaign.characters.get(name="Hoard").is_draft


def test_the_preview_gives_no_odds_at_a_hidden_gap(cast, hoard):
    cast.obstacle("11.4321", hidden=True)
    assert "% safe" not in open_page(cast.player, cast.url("divide", hoard)).text
    assert "% safe" in open_page(cast.gm, cast.url("divide", hoard)).text


def test_a_division_is_never_other_than_its_preview(cast, hoard):
    page = open_page(cast.gm, cast.url("divide", hoard) + "?how=shares")
    assert "not what you were shown" in page.press("Divide it", how="12").text
    treasure_services.transfer(cast.player, source=hoard, to=cast.ann, goods={"gp": 1})
    page = page.press("Divide it")
    assert ("not what you were shown" in page.text, purse(cast.ann)) == (True, {"gp": 1})
    page.press("Divide it")
    assert purse(cast.ann) == {"gp": 4001, "gems": 3}


def test_racing_takers_get_no_more_than_there_was(committed, shared_site):
    hoard, together = committed.stash("Hoard", coins("gp", 100), shared=True), threading.Barrier(8)
    takers = [committed.add(f"Taker {n}") for n in range(8)]
    token = make_token(user=committed.player.user, name="bot")

    def take(site, taker):
        body = {"from": hoard.ref, "to": taker.ref, "coins": {"gp": 30}}
        with site.api(token) as api:
            together.wait()
            return api.post(f"/campaigns/{hoard.campaign_id}/transfers", json=body).status_code

    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        sites = [stack.enter_context(shared_site().serving()) for _ in range(2)]
        statuses = list(pool.map(take, sites * 4, takers))
    assert sorted(statuses) == [200] * 3 + [409] * 5
    assert [purse(taker) for taker in takers] == [{"gp": 30} if s == 200 else {} for s in statuses]
    assert (purse(hoard), bool(committed.verified().entries)) == ({"gp": 10}, True)
