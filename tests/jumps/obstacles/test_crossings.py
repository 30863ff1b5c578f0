"""Drafts, places, gear, calls, the picture and the recap."""

import io
import re
from decimal import Decimal
from functools import partial
from itertools import combinations
from math import dist

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused, Stale
from campaign.gear.services import place_goods, update_item
from campaign.sheets.services import create_character, create_creatures
from campaign.sheets.sheet import Sheet
from farledge import archive
from jumps.obstacles import moving
from jumps.obstacles.board import board_rows
from jumps.obstacles.group_rolls import roll_for_group
from jumps.obstacles.lookups import position_of, present_at
from jumps.obstacles.picture import picture
from jumps.obstacles.services import (
    call_on,
    cross_again,
    discard_obstacle,
    end_jump_call,
    show_obstacle,
    update_obstacle,
)
from jumps.proof.verify import verify
from jumps.rolls.services import void_roll, withdraw_roll
from jumps.rolls.waiting import calls_waiting_on
from jumps.rules.services import version_in_force
from tests.cast import bot_for, client_for, fresh, give_item, text_of
from tests.factories import item, plate
from tests.pages import open_page


def place_of(obstacle, character):
    return position_of(obstacle, character).place


def to_go(cast, obstacle):
    rows = board_rows(cast.gm, fresh(obstacle), version_in_force(cast.campaign))
    return [row.character.name for row in rows if row.is_to_go]


def put(cast, obstacle, place, *characters, **fields):
    return moving.move_people(
        cast.gm, obstacle=obstacle, characters=characters, place=place, **fields
    )


def test_a_draft_is_recorded_only_when_it_is_shown_and_as_it_then_stands(cast):
    revision = cast.campaign.revision
    draft = cast.obstacle(name="Secret: trapdoor", draft=True, gm_notes="Spikes")
    edit = open_page(cast.gm, cast.url("edit-obstacle", draft))
    edit.press("Save", name="A pit", depth="20", hidden="on")
    assert cast.campaign.revision == revision
    assert bot_for(cast.player)(f"obstacles/{draft.ref}").status_code == 404
    with pytest.raises(Refused, match="is a draft"):
        cast.ask(obstacle=draft, by=cast.gm)
    open_page(cast.gm, cast.url("table")).press("Show A pit to the players")
    assert cast.sentences()[revision:] == ["gwen described A pit (10 ft, 20 ft deep)."]
    told = bot_for(cast.player)(f"obstacles/{draft.ref}").json()
    assert (told["gap"], told["depth"], "gm_notes" in told) == (None, None, False)
    update_obstacle(cast.gm, obstacle=draft, gm_notes="Rusty spikes")
    assert (cast.campaign.revision, fresh(draft).gm_notes) == (revision + 1, "Rusty spikes")
    with pytest.raises(Stale, match="can already see"):
        discard_obstacle(cast.gm, obstacle=draft)
    cast.verified()


def test_the_campaign_file_carries_drafts_notes_places_and_where_gear_lies(cast):
    change_settings(cast.gm, manual_damage=True)
    cast.obstacle(name="Trap", draft=True, hidden=True, gm_notes="Shh", fall_dice="2d4")
    pit, borin = cast.obstacle(40, depth=Decimal(30), gm_notes="Rats"), cast.add("Borin", plate())
    gear = {borin.items.get().ref: 1}
    moving.throw_gear(cast.player, obstacle=pit, character=borin, drops=gear, place="far")
    jump = cast.roll(
        borin, obstacle=pit, roped=True, passenger=cast.add("Pip", ancestry="Halfling")
    )
    file = io.BytesIO(b"".join(archive.export_campaign(cast.gm.campaign_id)))
    gm = archive.import_campaign(file, user=cast.stranger)

    def boards(member):
        bot = bot_for(member)
        return [bot(f"obstacles/{row['id']}").json() for row in bot("obstacles").json()["items"]]

    assert boards(gm) == boards(cast.gm)
    assert fresh(gm.campaign).manual_damage
    void_roll(gm, roll=gm.campaign.jumps.get(ref=jump.ref), reason="Cocked")
    assert {row["place"] for row in boards(gm)[0]["board"]} == {"near"}


def test_the_way_back_keeps_everyones_place(cast):
    pit, borin = cast.obstacle(1), cast.add("Borin")
    cast.roll(obstacle=pit)
    put(cast, pit, "bottom", borin)
    assert to_go(cast, pit) == []
    cross_again(cast.gm, obstacle=pit)
    assert (to_go(cast, pit), place_of(pit, borin)) == (["Ann"], "bottom")
    roll_for_group(cast.gm, obstacle=pit, characters=[cast.ann, borin])
    assert (place_of(pit, cast.ann), place_of(pit, borin)) == ("near", "far")


def test_a_board_that_is_cleared_before_anyone_is_across_starts_afresh(cast):
    cast.roll(obstacle=(pit := cast.obstacle(40)))
    put(cast, pit, "near", cast.ann)
    assert to_go(cast, pit) == ["Ann"]
    cross_again(cast.gm, obstacle=pit)
    assert to_go(cast, pit) == ["Ann"]


def test_places_limit_what_pages_offer_but_not_what_routes_accept(cast):
    put(cast, pit := cast.obstacle(), "ledge", cast.ann)
    for path in (pit.get_absolute_url(), cast.url("ask-at", cast.ann, pit)):
        text = text_of(client_for(cast.player).get(path))
        assert "The GM decides how they get out" in text
        assert not re.search("Ask the GM|Jump with Ann|Haul up", text)
    ways = re.findall("way=(\\w+)", text_of(client_for(cast.gm).get(pit.get_absolute_url())))
    assert ways == ["climb", "haul", "drop"]
    ask = {"character": cast.ann.ref, "kind": "running", "obstacle": pit.ref}
    assert bot_for(cast.player)("jumps", ask).status_code == 201


def test_a_move_is_no_jump_and_ends_what_was_asked_from_elsewhere(cast):
    pit = cast.obstacle()
    call_on(cast.gm, obstacle=pit, characters=[cast.ann])
    jump = cast.ask(obstacle=pit, roped=True)
    body = {"characters": [cast.ann.ref], "place": "Far", "how": "A plank"}
    (row,) = bot_for(cast.gm)(f"obstacles/{pit.ref}/move", body).json()["board"]
    assert (row["state"], row["place"], fresh(jump).status) == ("ready", "far", "withdrawn")
    moved = "gwen moved Ann from the near side to the far side of The chasm. “A plank”"
    assert cast.sentences()[-1] == moved
    assert cast.verified().replayed == 0


def test_a_page_from_before_a_move_is_stopped_and_keeps_what_was_typed(cast):
    pit = cast.obstacle()
    asking = open_page(cast.player, cast.url("ask-at", cast.ann, pit))
    dropping = open_page(cast.gm, f"{cast.url('move-at', pit)}?who={cast.ann.ref}&way=drop")
    rolling = open_page(cast.gm, pit.get_absolute_url())
    put(cast, pit, "far", cast.ann)
    revision = cast.campaign.revision
    assert "is now on the far side" in asking.press("Ask the GM", note="Wheee").text
    assert 'value="Slipped"' in text_of(dropping.press("Move", how="Slipped").response)
    assert "They have moved" in rolling.press("Roll their jumps").text
    assert cast.campaign.revision == revision


def test_thrown_gear_is_picked_up_by_someone_who_is_there(cast):
    pit, borin = cast.obstacle(), cast.add("Borin", plate())
    armor = borin.items.get()
    path = cast.url("throw", pit, borin)
    open_page(cast.player, path).press("Throw it", pick=f"{armor.ref}:1")
    assert cast.sentences()[-1].startswith("Borin threw Plate mail to the far side of The")
    assert (fresh(armor).left_place, fresh(borin).jumper().load) == ("far", 0)
    with pytest.raises(Refused, match="lies on the far side, but Borin is on the near side"):
        moving.pick_up(cast.player, obstacle=pit, item=armor, by=borin)
    assert cast.url("pick-up", pit, armor) in text_of(
        client_for(cast.player).get(borin.get_absolute_url())
    )
    put(cast, pit, "far", borin)
    open_page(cast.player, cast.url("pick-up", pit, armor)).press("Pick it up")
    assert (fresh(armor).dropped, fresh(armor).worn, fresh(armor).left_place) == (False, False, "")
    cast.verified()


def test_no_form_lets_a_player_fetch_gear_from_the_bottom_of_a_pit(cast):
    pit, borin = cast.obstacle(), cast.add("Borin", plate())
    armor = borin.items.get()
    moving.throw_gear(
        cast.player, obstacle=pit, character=borin, drops={armor.ref: 1}, place="bottom"
    )
    path, player = cast.url("pick-up", pit, armor), Client()
    player.cookies = client_for(cast.player).cookies
    for seen in ({}, {"seen": ""}, {"seen": cast.campaign.revision}):
        player.post(path, {"by": borin.ref, "form_key": "a key", **seen})
        assert fresh(armor).left_place == "bottom"
    page = open_page(cast.player, cast.url("item", borin, armor))
    assert "lies at The chasm. Pick it up first." in page.press("Save", place="carried").text
    page.press("Save", name="Dented plate")
    assert (fresh(armor).name, fresh(armor).left_place) == ("Dented plate", "bottom")
    with pytest.raises(Refused, match="Pick it up first"):
        give_item(cast.player, character=borin, ref=armor.ref, to=cast.ann)
    take = partial(
        client_for(cast.player).post, cast.url("quick-edit", borin), {"do": f"take:{armor.ref}"}
    )
    assert (take().url, fresh(armor).left_place) == (path, "bottom")
    update_obstacle(cast.gm, obstacle=pit, closed=True)
    take()
    assert not fresh(armor).dropped


def test_a_gm_can_overrule_where_gear_lies_and_piles_in_two_places_stay_apart(cast):
    pit, borin = cast.obstacle(), cast.add("Borin", item("Spike", 1, quantity=9))
    spikes = borin.items.get().ref
    for place in ("far", "near", "bottom"):
        moving.throw_gear(
            cast.player, obstacle=pit, character=borin, drops={spikes: 2}, place=place
        )
    moving.pick_up(cast.gm, obstacle=pit, item=borin.items.get(left_place="bottom"), by=cast.ann)
    gear = bot_for(cast.other)(f"obstacles/{pit.ref}").json()["gear"]
    assert [(each["place"], each["quantity"]) for each in gear] == [("far", 2), ("near", 2)]


def test_putting_it_away_warns_of_whoever_and_whatever_is_left(cast):
    pit, borin = cast.obstacle(), cast.add("Borin", item("Lamp", 1))
    cast.roll(borin, obstacle=pit, drops={borin.items.get().ref: 1})
    put(cast, pit, "bottom", borin)
    warning = open_page(cast.gm, pit.get_absolute_url()).press("Put away")
    assert "On the near side: Borin's Lamp. At the bottom: Borin." in warning.text
    assert not fresh(pit).closed
    warning.press("Put it away anyway")
    assert fresh(pit).closed


def test_a_call_outlasts_a_withdrawn_request_and_either_side_can_end_it(cast):
    change_settings(cast.gm, typed_dice=True)
    pit, borin = cast.obstacle(1), cast.add("Borin")
    call_on(cast.gm, obstacle=pit, characters=[cast.ann, borin])
    typed = cast.ask(obstacle=pit, faces=(4, 4))
    assert calls_waiting_on(cast.player.user).count() == 1
    withdraw_roll(cast.player, roll=typed)
    assert cast.ask(obstacle=pit).status == "rolled"
    open_page(cast.player, cast.url("table")).press("Skip the jump for Borin")
    with pytest.raises(Stale, match="no longer called on"):
        end_jump_call(cast.gm, obstacle=pit, character=borin)
    assert cast.ask(borin, obstacle=pit).is_pending
    cast.verified()


def test_the_big_jump_button_offers_an_open_obstacle_first(cast):
    pit, draft = cast.obstacle(), cast.obstacle(draft=True)
    text = text_of(client_for(cast.gm).get(cast.url("ask", cast.ann)))
    assert text.index(cast.url("ask-at", cast.ann, pit)) < text.index('name="gap"')
    assert draft.ref not in text


@pytest.mark.parametrize(("gap", "depth"), [(10, 30), (5, 30), (12, 5), (3, 9), (100, 300)])
def test_the_picture_is_to_scale(cast, gap, depth):
    shape = cast.obstacle(gap).kind.shape(Decimal(gap), Decimal(depth))
    assert shape.depth / shape.gap == pytest.approx(depth / gap, rel=0.02)


def test_the_picture_of_a_hidden_gap_is_the_same_whatever_its_size(cast):
    def drawn(gap, **fields):
        page = client_for(cast.player).get(
            cast.obstacle(gap, hidden=True, **fields).get_absolute_url()
        )
        return re.search("<figure.*</figure>", text_of(page))[0]

    assert drawn(4) == drawn(15, depth=Decimal(900), fall_dice="2d4")


def test_the_board_takes_as_many_queries_for_twelve_as_for_three(cast):
    pit, client = cast.obstacle(12, depth=Decimal(30)), client_for(cast.gm)

    def queries_after(count):
        for _ in range(count):
            hero, pip = (
                cast.add("Hero", item("Lamp", 1), hp=9),
                cast.add("Pip", ancestry="Halfling"),
            )
            cast.roll(hero, obstacle=pit, drops={hero.items.get().ref: 1}, passenger=pip)
            waiting = cast.add("Wat", item("Lamp", 1))
            cast.ask(waiting, obstacle=pit, drops={waiting.items.get().ref: 1}, passenger=cast.ann)
        with CaptureQueriesContext(connection) as queries:
            client.get(pit.get_absolute_url())
        return len(queries)

    assert queries_after(1) == queries_after(3)


def test_a_recap_is_one_post_whose_receipt_verifies(cast):
    pit, borin = cast.obstacle(40, depth=Decimal(20)), cast.add("[b]*Borin*", hp=20)
    void_roll(cast.gm, roll=cast.roll(obstacle=pit), reason="Cocked")
    cast.roll(cast.add("Xlurker", hidden=True), obstacle=pit, by=cast.gm)
    cast.roll(borin, obstacle=pit)
    put(cast, pit, "far", borin, how="Hauled up")
    cast.roll(obstacle=pit, roped=True, note="Hold tight")
    copies = client_for(cast.gm).get(cast.url("recap", pit)).context["copies"]
    title, steps, ending, _ = copies["Plain text"].split("\n\n")
    (void, fall, haul, roped), (ledge, far) = steps.splitlines(), ending.splitlines()
    assert title == "The chasm (40 ft across, 20 ft deep)"
    assert (void.startswith("- Void: Ann"), "Xlurker" in steps) == (True, False)
    assert f"took {20 - fresh(borin).hp} damage." in fall
    assert ("Hauled up" in haul, "The rope held." in roped) == (True, True)
    assert (ledge, far) == ("On the ledge: Ann (roped).", "On the far side: [b]*Borin*.")
    assert ("[b]*Borin" in copies["BBCode"], "*Borin*" in copies["Markdown"]) == (False, False)
    for post in copies.values():
        (match,) = verify(cast.history(), receipts=[post]).matched
        assert list(match.warnings()) == []
    cross_again(cast.gm, obstacle=pit)
    earlier = client_for(cast.player).get(cast.url("recap", pit)).context["copies"]
    assert earlier["Plain text"].split("\n\n")[1:3] == [steps, ending]


def test_an_edit_from_before_a_draft_was_shown_cannot_give_away_what_it_meant_to_hide(cast):
    editing = open_page(cast.gm, cast.url("edit-obstacle", draft := cast.obstacle(draft=True)))
    show_obstacle(cast.gm, obstacle=draft)
    assert "can already see its size" in editing.press("Save", gap="17", hidden="on").text
    assert fresh(draft).gap == 10


def test_a_player_cannot_fetch_gear_from_afar_by_rearranging_it(cast):
    pit, borin = cast.obstacle(), cast.add("Borin", item("Pack", 5, item("Gem", 1)))
    pack, gem = (borin.items.get(name=name).ref for name in ("Pack", "Gem"))
    moving.throw_gear(cast.player, obstacle=pit, character=borin, drops={pack: 1}, place="bottom")
    for ref in (pack, gem):
        with pytest.raises(Refused, match="Pack lies at The chasm"):
            place_goods(cast.player, character=borin, goods={ref: 1}, place="carried")
    for verb in ("drop", "take", "wear", "use"):
        client_for(cast.player).post(cast.url("quick-edit", borin), {"do": f"{verb}:{gem}"})
        assert borin.items.filter(ref=gem, parent__ref=pack, quantity=1).exists()


@pytest.mark.parametrize("fields", [{"fall_dice": "3"}, {"fall_dice": "1d1+2", "hidden": True}])
def test_a_recap_tells_what_a_drop_cost(cast, fields):
    pit, borin = cast.obstacle(**fields), cast.add("Borin", hp=9)
    put(cast, pit, "bottom", borin, fall=True)
    post = client_for(cast.player).get(cast.url("recap", pit)).context["copies"]["Plain text"]
    assert "Borin dropped to the bottom, and took 3 damage" in post
    cast.verified()


def test_what_is_dropped_from_the_sheet_lies_where_they_are(cast):
    pit, borin = cast.obstacle(), cast.add("Borin", plate())
    cast.obstacle(name="A newer one")
    put(cast, pit, "ledge", borin)
    sheet = open_page(cast.player, borin.get_absolute_url())
    assert "On the ledge of The chasm" in sheet.text
    armor, link = borin.items.get(), sheet.soup.find("a", string="Leave at The chasm")
    open_page(cast.player, link["href"]).press("Throw it", pick=f"{armor.ref}:1")
    armor = fresh(armor)
    assert (armor.left_at, armor.left_place) == (pit.ref, "ledge")
    assert "Pick it up to move this" in open_page(cast.player, cast.url("item", borin, armor)).text
    bot_for(cast.player)(f"characters/{borin.ref}/items/{armor.ref}", {"dropped": False}, "PATCH")
    assert (fresh(armor).left_at, fresh(armor).worn) == ("", False)


@pytest.mark.parametrize("change", ["dropped", "stored", "inside", "packed into it"])
def test_the_api_fetches_nothing_from_a_place_where_they_are_not(cast, change):
    pit, borin = cast.obstacle(), cast.add("Borin", item("Pack", 2, item("Gem", 1)), plate())
    pack, gem, armor = (borin.items.get(name__startswith=n) for n in ("Pack", "Gem", "Plate"))
    moving.throw_gear(
        cast.player, obstacle=pit, character=borin, drops={pack.ref: 1}, place="bottom"
    )
    thing, body = {
        "dropped": (pack, {"dropped": False}),
        "stored": (gem, {"stored": True}),
        "inside": (gem, {"inside": None}),
        "packed into it": (armor, {"inside": pack.ref}),
    }[change]
    path, before = f"characters/{borin.ref}/items/{thing.ref}", cast.campaign.revision
    assert (
        "lies at the bottom, but Borin"
        in bot_for(cast.player)(path, body, "PATCH").json()["detail"]
    )
    items = f"characters/{borin.ref}/items"
    for more in ((f"{items}/{gem.ref}/use", {}), (items, {"name": "Rope", "inside": pack.ref})):
        assert bot_for(cast.player)(*more).status_code == 422
    assert cast.campaign.revision == before
    assert bot_for(cast.gm)(path, body, "PATCH").status_code == 200


def test_part_of_a_stack_is_thrown_and_a_tick_is_all_that_was_shown(cast):
    rest = item("Everything else", 40, kind="bundle")
    pit, borin = cast.obstacle(), cast.add("Borin", item("Spike", 1, quantity=12), rest)
    spikes, rest = borin.items.order_by("pk")
    path = cast.url("throw", pit, borin)
    open_page(cast.player, path).press("Throw it", **{f"n-{spikes.ref}": "5"})
    assert fresh(borin).jumper().load == 47
    open_page(cast.player, f"{path}?these={rest.ref}:15").press("Throw it")
    assert fresh(borin).jumper().load == 32
    stale = open_page(cast.player, path)
    update_item(cast.gm, character=borin, ref=rest.ref, weight=Decimal(90))
    stale.press("Throw it", pick=f"{rest.ref}:1")
    assert fresh(borin).jumper().load == 7 + 90 - 25
    assert cast.verified().entries


def test_a_button_that_said_it_would_ask_never_rolls(cast):
    page = open_page(cast.player, cast.url("ask-at", cast.ann, cast.obstacle(approved=True)))
    page = page.press("Show the odds", roped="on").press("Ask the GM", roped=None)
    assert ("this rolls at once" in page.text, cast.campaign.jumps.count()) == (True, 0)
    page.press("Roll")
    assert cast.campaign.jumps.get().status == "rolled"


def test_a_passengers_player_is_told_on_the_board_and_can_refuse(cast):
    pip = create_character(cast.other, sheet=Sheet("Pip", ancestry="Halfling", hp=1))
    jump = cast.ask(obstacle=(pit := cast.obstacle(40, depth=Decimal(10))), passenger=pip)
    page = open_page(cast.other, pit.get_absolute_url())
    assert re.search("Ann asks to carry them ?: 100% risk of 0 hp", page.text)
    page.press("Refuse to be carried by Ann")
    assert fresh(jump).status == "withdrawn"


def test_on_the_way_back_nobody_is_across_for_having_stayed(cast):
    pit, borin = cast.obstacle(1), cast.add("Borin")
    cast.roll(borin, obstacle=pit)
    cross_again(cast.gm, obstacle=pit)
    text = open_page(cast.gm, pit.get_absolute_url()).text
    assert ("To go 1 Across 0" in text, "Start the way back" in text) == (True, False)


@pytest.mark.parametrize(("gap", "depth"), [(500, 5), (2, 20), (10, 30), (10, None)])
def test_a_crowd_stays_inside_the_shaft(cast, gap, depth):
    pit = cast.obstacle(gap, depth=depth and Decimal(depth))
    for place in ("ledge", "bottom"):
        put(cast, pit, place, *create_creatures(cast.gm, sheet=Sheet("Rat"), count=14))
    rows = board_rows(cast.gm, pit, version_in_force(cast.campaign))
    drawn = picture(pit, pit.gap, rows[1:], [])
    spots = [(piece.x, piece.y) for piece in drawn["pieces"]]
    assert all(0 < y < drawn["shape"].depth for _, y in spots)
    assert min(dist(*pair) for pair in combinations(spots, 2)) >= 23


def test_a_sheet_is_at_the_obstacle_that_its_character_last_met(cast):
    first, second = cast.obstacle(name="First"), cast.obstacle(name="Second")
    assert present_at(cast.ann)[0] == second
    put(cast, first, "far", cast.ann)
    assert present_at(cast.ann)[0] == first
    third = cast.obstacle(name="Third")
    assert present_at(cast.ann)[0] == third


def test_a_player_cannot_pack_things_into_a_sack_that_lies_elsewhere(cast):
    pit, borin = (
        cast.obstacle(),
        cast.add("Borin", item("Sack", 1, item("Gem", 1)), item("Anvil", 50)),
    )
    sack, anvil = (borin.items.get(name=name) for name in ("Sack", "Anvil"))
    moving.throw_gear(cast.player, obstacle=pit, character=borin, drops={sack.ref: 1}, place="far")
    page = open_page(cast.player, cast.url("item", borin, anvil)).press("Save", inside=sack.ref)
    assert ("Sack lies at The chasm" in page.text, fresh(anvil).parent) == (True, None)
    update_obstacle(cast.gm, obstacle=pit, closed=True)
    open_page(cast.player, cast.url("pick-up", pit, sack)).press("Pick it up")
    assert fresh(borin).jumper().load == 52


def test_a_recap_has_what_was_picked_up_and_marks_a_voided_drop(cast):
    pit, borin = cast.obstacle(depth=Decimal(10)), cast.add("Borin", item("Lamp", 1), hp=9)
    lamp = {borin.items.get().ref: 1}
    moving.throw_gear(cast.player, obstacle=pit, character=borin, drops=lamp, place="near")
    moving.pick_up(cast.player, obstacle=pit, item=borin.items.get(), by=borin)
    put(cast, pit, "bottom", borin, fall=True)
    lost, void = 9 - fresh(borin).hp, "gwen voided it. “Cocked”"
    void_roll(cast.gm, cast.campaign.instantrolls.get(), "Cocked")
    post = client_for(cast.player).get(cast.url("recap", pit)).context["copies"]["Plain text"]
    assert post.split("\n\n")[1].splitlines() == [
        "- Borin left Lamp on the near side of The chasm.",
        "- Borin picked up Lamp.",
        f"- Void: Borin dropped to the bottom, and took {lost} damage from the fall. {void}",
    ]
    cast.verified()
