"""An edit changes what the person changed, over what they saw, or says why not."""

from contextvars import ContextVar
from decimal import Decimal
from unittest.mock import patch

import pytest
from django.urls import reverse

from campaign.campaigns.services import change_settings
from campaign.core import idempotency
from campaign.core.http import NOTHING_CHANGED
from campaign.gear.removing import delete_item
from campaign.gear.services import add_item, pick_up_item, set_total, update_item
from campaign.importing.services import import_characters
from campaign.models import User
from campaign.people.services import set_role
from campaign.sheets.counts import change_count
from campaign.sheets.services import update_character
from campaign.treasure.coins import coins
from farledge.managing.services import remove_member, set_status
from farledge.pages import importing as imports
from jumps.obstacles.services import update_obstacle
from tests.actions import form
from tests.cast import client_for, fresh, give_item, purse, text_of
from tests.factories import item
from tests.pages import open_page


@pytest.fixture
def tess(cast):
    return cast.add("Tess", coins("gp", 220), item("Arrow", 0.05, quantity=20))


def give(cast, giver, name, to, quantity=None, by=None):
    ref = giver.items.get(name=name).ref
    give_item(by or cast.player, character=giver, ref=ref, to=to, quantity=quantity)


def item_page(cast, character, name):
    return open_page(cast.player, cast.url("item", character, character.items.get(name=name)))


@pytest.mark.parametrize("now", [260, 160, 210])
def test_a_count_that_changed_meanwhile_is_shown_and_what_was_typed_is_kept(cast, tess, now):
    stale = item_page(cast, tess, "Gold pieces")
    change_count(cast.gm, character=tess, what="gp", to=now)
    stopped = stale.press("Save", quantity="210")
    assert f"This is now “{now}”" in stopped.text
    assert purse(tess) == {"gp": now}
    stopped.press("Save")
    assert purse(tess) == {"gp": 210}


@pytest.mark.parametrize(
    ("typed", "result"),
    [
        ("+50", 310),
        ("-20", 240),
        ("− 20", 240),
        ("+1,000", 1260),
        ("220+50", 310),
        ("220 - 5", 255),
    ],
)
def test_a_signed_count_is_a_change_to_the_current_value(cast, tess, typed, result):
    stale = item_page(cast, tess, "Gold pieces")
    change_count(cast.gm, character=tess, what="gp", to=260)
    stale.press("Save", quantity=typed)
    assert purse(tess) == {"gp": result}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("-221", "stands at 220, so 221 cannot come off"),
        ("+1000000", "must be from 0 to 1,000,000"),
        ("+many", "is not a number"),
        ("+1.5", "not a whole number"),
    ],
)
def test_a_change_that_cannot_be_made_is_explained(cast, tess, typed, message):
    page = item_page(cast, tess, "Gold pieces").press("Save", quantity=typed)
    assert message in page.text
    assert (page.form("Save").values["quantity"], purse(tess)) == (typed, {"gp": 220})


def test_other_numbers_take_changes_too(cast, tess):
    item_page(cast, tess, "Arrow").press("Save", quantity="+5")
    assert tess.items.get(name="Arrow").quantity == 25
    open_page(cast.player, cast.url("total", tess)).press("Save", total="+10")
    assert fresh(tess).jumper().load == Decimal("33.25")
    open_page(cast.player, cast.url("edit-character", tess)).press(
        "Save", level="+1", strength="-2"
    )
    assert (fresh(tess).level, fresh(tess).strength) == (2, 10)


def test_a_form_that_does_not_say_what_it_showed_changes_nothing(cast, tess):
    gm = client_for(cast.gm)
    for path, fields in (
        (cast.url("edit-character", tess), {"name": "Tessa", "level": "7"}),
        (cast.url("total", tess), {"total": "90"}),
    ):
        assert "Nothing is saved yet" in text_of(gm.post(path, fields, follow=True))
    assert (purse(tess), fresh(tess).jumper().load) == ({"gp": 220}, 23)


def test_every_kind_of_edit_stops_at_someone_elses_change_to_the_same_thing(cast, tess):
    chasm, arrow = cast.obstacle(), tess.items.get(name="Arrow")
    stale = [
        form(cast.gm, cast.url("edit-character", tess), "Save", notes="Mine"),
        form(cast.gm, cast.url("edit-character", tess), "Save", owner=cast.gm.ref),
        form(cast.gm, cast.url("item", tess, arrow), "Save", place="dropped"),
        form(cast.gm, cast.url("total", tess), "Save", total="90"),
        form(cast.gm, cast.url("edit-obstacle", chasm), "Save", gap="12"),
        form(cast.gm, cast.url("settings"), "Save", name="Mine"),
        form(cast.gm, reverse("account"), "Save", time_zone="Europe/Paris"),
    ]
    update_character(cast.gm, character=tess, notes="Theirs", owner=cast.other)
    update_item(cast.gm, character=tess, ref=arrow.ref, stored=True)
    update_obstacle(cast.gm, obstacle=chasm, gap=Decimal(14))
    change_settings(cast.gm, name="Theirs")
    User.objects.filter(username="gwen").update(time_zone="Asia/Tokyo")
    revision = cast.campaign.revision
    shown = [each.send().soup.select_one(".errorlist").text.split("”")[0] for each in stale]
    now = ["Theirs", "olly", "Stored", "22", "14", "Theirs", "Asia/Tokyo"]
    assert shown == [f"This is now “{value}" for value in now]
    assert cast.campaign.revision == revision


def test_an_untouched_note_of_several_lines_is_no_edit(cast):
    update_character(cast.gm, character=cast.ann, notes="One\nTwo")
    stale = open_page(cast.player, cast.url("edit-character", cast.ann))
    update_character(cast.gm, character=cast.ann, notes="Three")
    stale.press("Save", name="Anne", notes="One\r\nTwo", **{"initial-notes": "One\r\nTwo"})
    assert (fresh(cast.ann).name, fresh(cast.ann).notes) == ("Anne", "Three")


def test_all_of_a_pile_means_as_many_as_were_shown(cast, tess):
    stale = item_page(cast, tess, "Gold pieces")
    change_count(cast.gm, character=tess, what="gp", to=260)
    assert "went from 220 to 260" in stale.press("Remove from the sheet").text
    assert purse(tess) == {"gp": 260}


@pytest.mark.parametrize("button", ["Save", "Remove from the sheet"])
def test_a_page_for_an_item_that_has_gone_says_where(cast, tess, button):
    stale, other = item_page(cast, tess, "Arrow"), item_page(cast, tess, "Gold pieces")
    give(cast, tess, "Arrow", cast.ann, by=cast.gm)
    delete_item(cast.gm, character=tess, ref=tess.items.get().ref)
    assert "Tess gave 20 × Arrow to Ann (by gwen)" in stale.press(button).notices[0]
    page = other.press(button)
    assert "gwen removed 220 gp from Tess" in page.notices[0]
    assert page.path == tess.get_absolute_url()


def test_picking_up_what_someone_just_took_says_who(cast, tess):
    chasm, arrow = cast.obstacle(), tess.items.get(name="Arrow")
    cast.roll(tess, obstacle=chasm, drops={arrow.ref: 20})
    stale = open_page(cast.player, cast.url("pick-up", chasm, arrow))
    pick_up_item(cast.gm, item=fresh(arrow), by=cast.ann)
    page = stale.press("Pick it up")
    assert "to Ann, who picked it up at The chasm (by gwen)" in page.notices[0]
    assert page.path == chasm.get_absolute_url()


def test_an_item_moves_between_containers_of_one_name(cast):
    mule = cast.add("Mule", item("Sack", 1, item("Idol", 5)), item("Sack", 1, item("Rag", 0)))
    page, second = item_page(cast, mule, "Idol"), mule.items.get(name="Rag").parent
    assert "Nothing Sack (1) Sack (2)" in page.text
    page.press("Save", inside=second.ref)
    assert mule.items.get(name="Idol").parent == second
    assert "inside Sack → another Sack" in cast.sentences()[-1]


def test_a_removed_players_character_can_be_given_to_the_gm(cast):
    remove_member(cast.gm, target=cast.player)
    page = open_page(cast.gm, cast.url("edit-character", cast.ann))
    assert "pat (no longer here)" in page.text
    page.press("Save", level="2")
    assert fresh(cast.ann).owner == cast.player
    page.press("Save", owner="")
    assert fresh(cast.ann).owner is None


def test_a_character_passes_between_two_seats_of_one_name(cast):
    update_character(cast.gm, character=cast.ann, owner=cast.campaign.members.create(name="pat"))
    page = open_page(cast.gm, cast.url("edit-character", cast.ann))
    assert "pat (not joined yet)" in page.text
    page.press("Save", owner=cast.player.ref)
    assert fresh(cast.ann).owner == cast.player


def test_a_save_given_by_hand_is_kept_though_it_equals_the_usual_one(cast):
    for fields in ({"save": 14}, {"level": 5}):
        update_character(cast.player, character=cast.ann, **fields)
    assert fresh(cast.ann).sheet().saving_throw == 14


def test_a_total_keeps_unlisted_weight_that_has_a_name(cast):
    mule = cast.add("Mule", item("Camp gear", 20, kind="bundle"))
    set_total(cast.player, character=mule, total=Decimal(30))
    assert dict(mule.items.values_list("name", "weight")) == {
        "Camp gear": 20,
        "Everything else": 10,
    }


def test_a_total_shrinks_named_weight_only_if_it_must_and_records_that(cast):
    mule = cast.add("Mule", item("Camp gear", 40, kind="bundle"), item("Sword", 10))
    open_page(cast.player, cast.url("total", mule)).press("Save", total="-5")
    assert dict(mule.items.values_list("name", "weight")) == {"Camp gear": 35, "Sword": 10}
    assert "Camp gear, lb 40 → 35" in cast.sentences()[-1]


def test_a_stored_value_that_could_not_be_typed_today_blocks_no_edit(cast):
    ghost = cast.add("\u200b")
    open_page(cast.player, cast.url("edit-character", ghost)).press("Save", level="3")
    open_page(cast.player, cast.url("edit-character", ghost)).press("Save", name="Ghost")
    assert (fresh(ghost).name, fresh(ghost).level) == ("Ghost", 3)


def test_an_import_does_not_overwrite_a_gift_that_arrives_as_it_is_saved(cast, tess):
    upload = open_page(cast.player, cast.url("import-characters"))
    preview, saving = upload.press("Preview", pasted="Name,Level\nAnn,5"), import_characters

    def after_a_gift(*args, **kwargs):
        with patch.object(
            idempotency, "_current_write", ContextVar("another request", default=None)
        ):
            give(cast, tess, "Gold pieces", cast.ann, 40)
        return saving(*args, **kwargs)

    with patch.object(imports, "import_characters", after_a_gift):
        stopped = preview.press("Import")
    assert "Ann has just changed" in stopped.text
    stopped.press("Import")
    assert (purse(cast.ann), fresh(cast.ann).level) == ({"gp": 40}, 5)


def test_an_old_page_does_not_retire_the_dead(cast):
    stale = open_page(cast.player, cast.url("edit-character", cast.ann))
    set_status(cast.gm, character=cast.ann, status="dead")
    assert "marked as dead" in stale.press("Retire").notices[0]
    assert fresh(cast.ann).status == "dead"


def test_something_dropped_is_carried_once_it_is_packed(cast):
    mule = cast.add("Mule", item("Pack", 2, item("Rope", 8)), item("Lantern", 6, dropped=True))
    pack = mule.items.get(name="Pack")
    item_page(cast, mule, "Lantern").press("Save", inside=pack.ref)
    assert (fresh(mule).jumper().load, mule.items.get(name="Lantern").parent) == (16, pack)
    anvil = item("Anvil", 50, dropped=True)
    add_item(cast.player, character=mule, item=anvil, inside=pack.ref)
    assert fresh(mule).jumper().load == 66


def test_dropping_something_and_packing_it_at_once_is_refused(cast):
    mule = cast.add("Mule", item("Pack", 2, item("Rope", 8)), item("Lantern", 6))
    typed = {"inside": mule.items.get(name="Pack").ref, "place": "dropped"}
    assert "Change just one" in item_page(cast, mule, "Lantern").press("Save", **typed).text


def test_a_place_typed_for_something_carried_is_not_dropped_silently(cast, tess):
    assert "choose Dropped" in item_page(cast, tess, "Arrow").press("Save", whereabouts="Inn").text


@pytest.mark.parametrize(
    ("route", "button"), [("new-character", "Add character"), ("new-creatures", "Add")]
)
def test_a_total_under_the_armors_weight_is_kept_and_says_so(cast, route, button):
    page = open_page(cast.gm, cast.url(route)).press(
        button, name="Bo", armor="Plate mail", total=30
    )
    assert page.notices == [
        "Plate mail usually weighs 70 lb. It is listed at 30 lb, to keep the total that you gave."
    ]
    assert cast.campaign.characters.get(name="Bo").jumper().load == 30


def test_a_save_that_changes_nothing_says_so(cast, tess):
    chasm = cast.obstacle()
    unchanged = [
        form(cast.gm, cast.url("edit-character", tess), "Save"),
        form(cast.gm, cast.url("item", tess, tess.items.first()), "Save"),
        form(cast.gm, cast.url("count", tess, "gp"), "Add", amount="+0"),
        form(cast.gm, cast.url("total", tess), "Save"),
        form(cast.gm, cast.url("edit-obstacle", chasm), "Save"),
        form(cast.gm, cast.url("settings"), "Save"),
        form(cast.gm, reverse("account"), "Save"),
        form(cast.gm, cast.url("people"), "Make co-GM"),
        form(cast.gm, chasm.get_absolute_url(), "Put away"),
    ]
    set_role(cast.gm, target=cast.other, is_gm=True)
    update_obstacle(cast.gm, obstacle=chasm, closed=True)
    revision = cast.campaign.revision
    assert [each.send().notices for each in unchanged] == [[NOTHING_CHANGED]] * len(unchanged)
    assert cast.campaign.revision == revision
    assert unchanged[2].send(amount="+1").notices == ["Tess, Gold pieces: 220 → 221."]


def test_a_hand_over_names_who_did_it_and_what_a_pack_held(cast):
    tess = cast.add("Tess", item("Pack", 2, coins("gems", 3), item("Box", 1, item("Ring", 0))))
    give(cast, tess, "Pack", cast.ann, by=cast.gm)
    pack = "Pack (holding 3 × Gems; Box; Ring)"
    assert cast.sentences()[-2:] == [
        f"Tess gave {pack} to Ann (by gwen): load 3.3 → 0 lb.",
        f"Ann got {pack} from Tess (by gwen): load 0 → 3.3 lb.",
    ]


@pytest.mark.parametrize("typed", ["+50gp", "+50 GP", "50 gp"])
def test_coins_may_be_named_and_the_new_count_is_reported(cast, typed):
    change_count(cast.player, character=cast.ann, what="gp", to=800)
    page = open_page(cast.player, cast.url("count", cast.ann, "gp")).press("Add", amount=typed)
    assert page.notices == ["Ann, Gold pieces: 800 → 850."]


def test_a_container_that_was_filled_meanwhile_is_not_handed_over_unseen(cast):
    pip = cast.add("Pip", item("Sack", 1, item("Torch", 1)))
    sack = pip.items.get(name="Sack")
    stale = open_page(cast.player, cast.url("move-things", pip))
    add_item(cast.gm, character=pip, item=item("Crown", 5), inside=sack.ref)
    stopped = stale.press("Move", pick=[f"{sack.ref}:1"], to=cast.ann.ref)
    assert "What Sack holds changed" in stopped.text
    assert pip.items.count() == 3
    assert "Moved Sack to Ann" in stopped.press("Move").notices[0]
    assert pip.items.count() == 0
