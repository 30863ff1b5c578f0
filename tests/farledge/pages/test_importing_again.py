"""A second import changes only what the file changes."""

import io
import json

import pytest

from campaign.gear.services import add_item
from campaign.people.services import join_campaign, set_role
from campaign.sheets.counts import change_count
from campaign.sheets.services import update_character
from farledge import archive
from jumps.obstacles import moving
from tests.cast import client_for, fresh, text_of
from tests.factories import item
from tests.farledge.pages.test_importing import gear, preview, save
from tests.pages import open_page

POST = "Name: Rowan\nClass: Fighter {}\nSTR 12\nHP {}\nGear: plate mail, {} torches{}"


def bring(cast, text, who=None, **edits):
    previewed = preview(cast, who or cast.gm, text.encode())
    save(cast, who or cast.gm, previewed, **edits)
    return text_of(previewed)


def rowan(cast):
    return cast.campaign.characters.get(name="Rowan")


def test_a_file_of_one_score_changes_that_alone(cast):
    cast.add("Rowan", item("Rope", 5), level=4, dexterity=15, notes="Owes Ann")
    before = rowan(cast).sheet(rowan(cast).inventory())
    bring(cast, json.dumps({"name": "Rowan", "strength": 13}))
    assert rowan(cast).strength == 13
    after = rowan(cast).sheet(rowan(cast).inventory())
    assert (after.level, after.dexterity, after.notes, after.items) == (
        4,
        15,
        "Owes Ann",
        before.items,
    )


def test_play_since_the_last_import_is_kept(cast):
    bring(cast, POST.format(1, 8, 6, ", crowbar"))
    update_character(cast.gm, character=rowan(cast), hp=3, strength=14)
    add_item(cast.gm, character=rowan(cast), item=item("Idol", 9))
    bring(cast, POST.format(2, 13, 6, ", lantern"))
    now = rowan(cast)
    assert (now.level, now.strength, now.hp, now.max_hp) == (2, 14, 8, 13)
    assert set(gear(now)) == {"Plate mail", "Torch", "Idol", "Lantern"}
    assert cast.verified().entries


def test_what_both_play_and_the_file_changed_is_asked_and_nothing_is_saved_until_then(cast):
    post = "Rowan, fighter 2\nGear: dagger, {} gp\nXP: {}"
    bring(cast, post.format(30, 4100))
    for what, to in (("gp", 150), ("xp", 4650)):
        change_count(cast.gm, character=rowan(cast), what=what, to=to)
    upload = open_page(cast.gm, cast.url("import-characters"))
    page = upload.press("Preview", pasted=post.format(35, 4200)).press("Import")
    assert ("Answer the questions" in page.text, rowan(cast).xp) == (True, 4650)
    xp, gold = dict.fromkeys(radio["name"] for radio in page.soup.select("[type=radio]"))
    change_count(cast.gm, character=rowan(cast), what="gp", by=500)
    page = page.press("Import", **{xp: "the-sheet-s-4-650", gold: "the-file-s-35"})
    kept = [radio["name"] for radio in page.soup.select("[type=radio][checked]")]
    assert ("The sheet's: 650" in page.text, kept) == (True, [xp])
    page.press("Import", **{page.soup.select("[type=radio]")[0]["name"]: "the-file-s-35"})
    assert (rowan(cast).xp, rowan(cast).items.get(denomination="gp").quantity) == (4650, 35)


def test_the_same_file_again_records_nothing(cast):
    bring(cast, POST.format(1, 8, 6, ""))
    update_character(cast.gm, character=rowan(cast), name="Rowan the Red")
    revision = fresh(cast.campaign).revision
    assert "<li>Nothing.</li>" in bring(cast, POST.format(1, 8, 6, ""))
    assert fresh(cast.campaign).revision == revision


def test_a_sheet_can_be_made_to_match_the_file(cast):
    bring(cast, post := POST.format(1, 8, 6, ""))
    update_character(cast.gm, character=rowan(cast), strength=14)
    shown = save(cast, cast.gm, preview(cast, cast.gm, post.encode()), **{"c0-overwrite": "on"})
    assert (rowan(cast).strength, "Strength: 14 → 12" in text_of(shown)) == (14, True)
    save(cast, cast.gm, shown)
    assert rowan(cast).strength == 12


def test_a_helm_stays_whichever_row_changes(cast):
    rows = "Name,STR,Armor,Load\nRowan,9,None,{}\nWat,{},Leather,30"
    bring(cast, rows.format(10, 9))
    add_item(cast.gm, character=rowan(cast), item=item("Helm", 4, kind="armor"))
    bring(cast, rows.format(10, 12))
    assert gear(rowan(cast)) == {"Everything else": 10, "Helm": 4}
    bring(cast, rows.format(15, 12))
    assert gear(rowan(cast)) == {"Everything else": 15, "Helm": 4}


def test_plate_that_was_left_at_an_obstacle_stays_there(cast):
    bring(cast, POST.format(1, 8, 6, ""))
    chasm, ref = cast.obstacle(), rowan(cast).items.get(armor="plate").ref
    moving.throw_gear(cast.gm, obstacle=chasm, character=rowan(cast), drops={ref: 1}, place="near")
    bring(cast, POST.format(2, 8, 9, ""))
    plate = rowan(cast).items.get(armor="plate")
    assert (plate.ref, plate.left_at, rowan(cast).jumper().load) == (ref, chasm.ref, 22.5)
    assert cast.verified().entries


def test_a_player_or_a_role_changes_or_the_preview_says_why_not(cast):
    row = "Name,STR,Player,Role\nRowan,9,{},{}"
    bring(cast, row.format("pat", "PC"))
    assert "only a GM can give" in bring(cast, row.format("olly", "PC"), cast.player)
    assert "“Sam” is not in this campaign" in bring(cast, row.format("Sam", "PC"))
    shown = bring(cast, row.format("olly", "Henchman"))
    assert all(change in shown for change in ("Player: pat → olly", "Role: adventurer → hireling"))
    assert (rowan(cast).owner, rowan(cast).role) == (cast.other, "hireling")


@pytest.mark.parametrize(
    "text", ["Name: Rowan\nClass: Fighter 2\nGold: 50", '{"name": "Rowan", "gp": 50}']
)
def test_a_file_that_gives_only_money_leaves_the_gear(cast, text):
    bring(cast, POST.format(1, 8, 6, ""))
    bring(cast, text)
    assert set(gear(rowan(cast))) == {"Plate mail", "Torch", "Gold pieces"}


def test_coins_that_a_row_has_spent_are_gone(cast):
    bring(cast, "Name,STR,GP\nRowan,9,500")
    bring(cast, "Name,STR,GP\nRowan,9,0")
    assert gear(rowan(cast)) == {}


def test_a_load_is_never_added_to_a_list_that_was_kept(cast):
    cast.add("Rowan", item("Tent", 35))
    for load in (0, 35):
        bring(cast, f"Name,Armor,Load\nRowan,None,{load}")
    assert gear(rowan(cast)) == {"Tent": 35}


def test_one_nameless_post_is_not_taken_for_another(cast):
    for name in ("Rowan", "Wat"):
        bring(cast, "STR 9, DEX 12", **{"c0-name": name})
    assert cast.campaign.characters.filter(name__in=["Rowan", "Wat"]).count() == 2


def test_a_field_that_a_program_does_not_send_is_no_correction(cast):
    previewed = preview(cast, cast.gm, POST.format(1, 8, 6, "").encode())
    fields = {f.html_name: f.value() for f in previewed.context["forms"][0] if "hp" not in f.name}
    sent = {name: value for name, value in fields.items() if value is not None}
    sent |= {"reading": previewed.context["signed"], "save": ""}
    client_for(cast.gm).post(cast.url("review-import"), sent)
    assert rowan(cast).hp == 8


def test_namesakes_pair_off_in_order(cast):
    bring(cast, "Monster,MV\nWolf,18\nWolf,15")
    bring(cast, "Monster,MV\nWolf,18\nWolf,9")
    wolves = cast.campaign.characters.filter(name="Wolf").order_by("pk")
    assert [wolf.move for wolf in wolves] == [18, 9]


def test_a_question_is_asked_and_its_answer_previewed(cast):
    upload = open_page(cast.player, cast.url("import-characters"))
    asked = upload.press("Preview", pasted="Name,Weight\nPip,60")
    answers = {"chosen-table": "party", "column-weight": "load cn"}
    asked.press("Continue", **answers).press("Import")
    assert cast.player.characters.get(name="Pip").jumper().load == 6


def test_a_file_that_was_tampered_with_on_the_page_is_not_read(cast):
    response = client_for(cast.player).post(
        cast.url("read-import-again"), {"source": "x"}, follow=True
    )
    assert "no longer valid" in text_of(response)


def moved(cast, user):
    return archive.import_campaign(
        io.BytesIO(b"".join(archive.export_campaign(cast.campaign.pk))), user=user
    )


def test_a_campaign_file_keeps_what_imports_said(cast):
    bring(cast, POST.format(1, 8, 6, ""))
    there = moved(cast, cast.stranger).campaign.characters.get(name="Rowan")
    assert there.last_import.said == rowan(cast).last_import.said


def test_a_campaign_file_keeps_its_people_and_their_roles(cast):
    set_role(cast.gm, target=cast.other, is_gm=True)
    gm = moved(cast, cast.other.user)
    seats = gm.campaign.members.order_by("pk").values_list("name", "is_gm", "user", "left_at")
    assert list(seats) == [
        ("gwen", True, None, None),
        ("pat", False, None, None),
        ("olly", True, cast.other.user.pk, None),
    ]
    invite = gm.campaign.invites.get(seat__name="gwen")
    assert join_campaign(user=cast.stranger, invite=invite).is_gm
    cast.gm = gm
    assert cast.verified().entries


def test_a_player_who_uploads_keeps_their_seat_and_can_move_the_campaign_again(cast):
    cast.gm = moved(cast, cast.player.user)
    assert (cast.gm.is_gm, cast.gm.characters.get().name) == (True, "Ann")
    join_campaign(user=cast.gm.user, invite=cast.campaign.invites.get(seat__name="gwen"))
    assert moved(cast, None).name == "pat"
