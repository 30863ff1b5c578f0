import io
from decimal import Decimal

import pytest
from django.db.models import Sum

from campaign.campaigns.services import change_settings
from campaign.core.errors import Refused
from campaign.gear.removing import delete_item
from campaign.gear.services import add_item, update_item
from campaign.sheets import services as sheet_services
from campaign.sheets.counts import change_count
from campaign.sheets.forms import CharacterForm
from campaign.sheets.services import numbered_names, update_character
from campaign.sheets.sheet import SHEET_FIELDS
from campaign.treasure.coins import coins
from farledge import archive
from farledge.managing.services import set_status
from tests.cast import client_for, fresh, give_item, text_of
from tests.factories import item, plate
from tests.jumps.rules.test_odds import plan_for
from tests.pages import open_page


def load(character):
    return fresh(character).jumper().load


def running(character):
    return plan_for(character.sheet(character.inventory())).formula


def change(cast, character, name, **fields):
    update_item(cast.player, character=character, ref=character.items.get(name=name).ref, **fields)


def test_many_small_weights_add_up_exactly(cast):
    mule = cast.add("Mule", *(item(f"Bead {n}", 0.1) for n in range(750)))
    assert load(mule) == mule.items.aggregate(all=Sum("weight"))["all"] == 75
    assert running(mule) == "2d4+7"


def test_the_weight_shown_is_the_one_that_decided_the_band(cast):
    mule = cast.add("Mule", item("Piton", 0.25, quantity=7), item("Rock", 73.26))
    page = text_of(client_for(cast.player).get(mule.get_absolute_url()))
    assert all(text in page for text in ("1.75 lb", "75.01", "2d4+6"))


def test_dropping_a_pack_drops_what_it_holds(cast):
    mule = cast.add("Mule", plate(), item("Sword", 10), item("Pack", 5, item("Loot", 40)))
    assert running(mule) == "2d4+2"
    change(cast, mule, "Pack", dropped=True)
    assert running(mule) == "2d4+3"
    change(cast, mule, "Pack", dropped=False)
    assert load(mule) == 125


def test_a_magic_bag_counts_only_itself(cast):
    bag = item("Bag", 15, item("Loot", 200), weightless_contents=True)
    assert load(cast.add("Mule", item("Pack", 5, bag))) == 20


def test_none_of_something_weighs_nothing(cast):
    assert load(cast.add("Mule", item("Shield", 10, quantity=0))) == 0


def test_a_container_cannot_hold_itself_and_outlives_nothing(cast):
    mule = cast.add("Mule", item("Pack", 5, item("Sack", 1, item("Gem", 2))))
    pack = mule.items.get(name="Pack")
    for holder in ("Pack", "Sack"):
        with pytest.raises(Refused, match="inside itself"):
            change(cast, mule, "Pack", inside=mule.items.get(name=holder).ref)
    delete_item(cast.player, character=mule, ref=pack.ref)
    assert load(mule) == 3


def test_coins_count_unless_stored(cast):
    mule = cast.add("Mule", item("Gear", 70), coins("gp", 50))
    assert running(mule) == "2d4+7"
    change_count(cast.player, character=mule, what="gp", to=51)
    assert running(mule) == "2d4+6"
    add_item(cast.player, character=mule, item=coins("sp", 5000))
    change(cast, mule, "Silver pieces", stored=True)
    assert load(mule) == Decimal("75.1")


def test_saving_an_old_form_keeps_someone_elses_change(cast):
    old = CharacterForm(member=cast.player, character=cast.ann)
    shown = {field.name: field.value() or "" for field in old}
    posted = shown | {f"initial-{name}": value for name, value in shown.items()}
    update_character(cast.gm, character=cast.ann, strength=8)
    client_for(cast.player).post(cast.url("edit-character", cast.ann), {**posted, "dexterity": 13})
    assert (fresh(cast.ann).strength, fresh(cast.ann).dexterity) == (8, 13)


def test_handing_over_moves_part_of_a_pile_or_a_whole_pack(cast):
    mule = cast.add("Mule", item("Torch", 2.5, quantity=6), item("Pack", 2, item("Rope", 8)))
    for name, quantity in (("Torch", 2), ("Pack", None)):
        ref = mule.items.get(name=name).ref
        give_item(cast.player, character=mule, ref=ref, to=cast.ann, quantity=quantity)
    assert (load(mule), load(cast.ann)) == (10, 15)
    assert [event.action for event in cast.events("sheet.changed")] == ["gave", "received"] * 2


def test_the_campaigns_way_of_counting_applies_at_once(cast):
    mule = cast.add(
        "Mule", item("Tent", 60), item("Chain", 50, kind="armor", armor="mail", worn=True)
    )
    assert (load(mule), fresh(mule).jumper().move) == (110, 6)
    change_settings(cast.gm, flat_gear=True)
    assert (load(mule), fresh(mule).jumper().move) == (60, 12)
    change_settings(cast.gm, encumbrance="adnd")
    assert fresh(mule).jumper().move == 9


def test_a_total_stands_for_whatever_is_not_listed(cast):
    mule = cast.add("Mule", plate())

    def save(total):
        return open_page(cast.player, cast.url("total", mule)).press("Save", total=total)

    for total in (125, 90):
        save(total)
        assert load(mule) == total
    assert "already weigh 70 lb" in save(60).text


def test_the_catalog_knows_ordinary_spellings(cast):
    for name in ("longsword", "3 torches", "chainmail", "50 ft rope"):
        client_for(cast.player).post(cast.url("add-item", cast.ann), {"name": name})
    assert (load(cast.ann), running(cast.ann)) == (75, "2d4+5")


def test_a_bad_field_keeps_the_rest_of_the_form(cast):
    posted = {"name": "Borin", "strength": "17/50", "notes": "Hates elves"}
    page = text_of(client_for(cast.player).post(cast.url("new-character"), posted))
    assert all(text in page for text in ("Only Strength 18", "Borin", "Hates elves"))


def test_four_goblins(cast):
    client_for(cast.gm).post(cast.url("new-creatures"), {"name": "4 goblins", "size": "small"})
    names = cast.campaign.characters.filter(size="small").values_list("name", flat=True)
    assert sorted(names) == [f"Goblin {n}" for n in (1, 2, 3, 4)]


def test_the_dead_do_not_jump_until_brought_back(cast):
    jump = cast.ask()
    set_status(cast.player, character=cast.ann, status="dead")
    assert fresh(jump).status == "withdrawn"
    with pytest.raises(Refused, match="dead"):
        cast.ask()
    set_status(cast.player, character=cast.ann, status="active")
    assert cast.ask().is_pending


def test_only_characters_in_play_count_toward_the_limit(cast, monkeypatch):
    monkeypatch.setattr(sheet_services, "MOST_CHARACTERS", 2)
    monkeypatch.setattr("farledge.archive.schema.MOST_CHARACTERS", 2)
    for fate in ("dead", "retired", "dead"):
        set_status(cast.gm, character=(goblin := cast.add("Goblin")), status=fate)
    cast.add("Bo")
    for one_more in (
        lambda: cast.add("Cy"),
        lambda: set_status(cast.gm, character=goblin, status="active"),
    ):
        with pytest.raises(Refused, match="at most 2 characters in play"):
            one_more()
    file = io.BytesIO(b"".join(archive.export_campaign(cast.gm.campaign_id)))
    assert archive.import_campaign(file, user=cast.stranger).campaign.characters.count() == 5


def test_creatures_are_numbered_on_past_a_thousand(cast):
    cast.add("Goblin 1000")
    assert numbered_names(cast.gm, "Goblin", 1, hidden=False) == ["Goblin 1001"]


def test_a_gms_form_has_every_field_that_a_sheet_declares(cast):
    pages = [open_page(cast.gm, cast.url("edit-character", c)) for c in (cast.ann, cast.mule())]
    pages.append(open_page(cast.gm, cast.url("named-rolls", cast.ann)))
    names = {control["name"] for page in pages for control in page.soup.select("main [name]")}
    assert SHEET_FIELDS.keys() - names == {"exceptional"}  # typed with Strength, as 18/50
