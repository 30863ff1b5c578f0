"""What the table puts first, from an empty campaign to a crossing."""

from functools import partial

import pytest

from campaign.gear.services import add_item
from campaign.nights.services import start_night
from campaign.people.services import join_campaign, make_invite
from campaign.sheets.services import update_character
from campaign.sheets.tokens import letters_of
from farledge.managing.sample import add_sample_campaign
from farledge.managing.services import gather_party, set_status, start_campaign
from jumps.clock.services import pass_days
from jumps.obstacles import moving
from jumps.obstacles.services import cross_again, update_obstacle
from jumps.rules.rulefile import DEFAULT_PRESET, preset
from jumps.rules.services import version_in_force
from tests.cast import Cast, bot_for, fresh
from tests.factories import CharacterFactory, ObstacleFactory, item
from tests.pages import open_page


def table_of(member):
    return open_page(member, member.campaign.get_absolute_url())


def words(page, selector):
    return [" ".join(each.text.split()) for each in page.soup.select(selector)]


def test_an_empty_campaign_shows_each_person_their_next_step(cast):
    gm = start_campaign(user=cast.stranger, name="New")
    steps = ["Invite your players", "Add a character", "Describe an obstacle"]
    assert words(table_of(gm), "#first-steps li a") == steps
    player = join_campaign(user=cast.player.user, invite=make_invite(gm, days=1))
    assert words(table_of(gm), "#first-steps li a") == steps[1:]
    assert words(table_of(player), "#own .primary") == ["Add your character"]
    CharacterFactory(member=player)
    assert words(table_of(player), "#own .primary") == []
    assert words(table_of(gm), "#first-steps li a") == steps[2:]
    update_obstacle(gm, obstacle=ObstacleFactory(member=gm), closed=True)
    assert words(table_of(gm), "#first-steps section") == []


def test_what_waits_on_others_comes_after_the_crossing(cast):
    cast.obstacle()
    cast.ask(cast.add("Borin"))
    cast.call(cast.ann)
    headings = {who: words(table_of(who), "#now h2") for who in (cast.gm, cast.player)}
    save, chasm = "Saving throw at −2", "The chasm"
    assert headings[cast.gm] == ["Waiting on you", chasm, save]
    assert headings[cast.player] == [save, chasm, "Waiting on the GM"]


def test_the_crossing_shown_is_the_last_that_the_viewer_saw_anything_happen_at(cast):
    first, second = cast.obstacle(name="First"), cast.obstacle(name="Second")
    cast.obstacle(name="Draft", draft=True), cast.add("Borin")
    assert words(table_of(cast.player), "#crossing h2") == ["Second"]
    moving.move_people(cast.gm, obstacle=first, characters=[cast.ann], place="far")
    cast.roll(cast.add("Lurker", hidden=True), by=cast.gm, obstacle=second)
    assert words(table_of(cast.gm), "#crossing h2") == ["Second"]
    assert words(table_of(cast.player), "#crossing .heading") == ["First 1 of 2 across"]


def test_the_crossing_offers_a_jump_only_to_ones_own_who_have_yet_to_ask(cast):
    chasm, borin, pip = cast.obstacle(), cast.add("Borin"), cast.add("Pip")
    cast.add("Down", hp=0), cast.add("Laden", item("Anvil", 900))
    cast.ask(borin, obstacle=chasm)
    moving.move_people(cast.gm, obstacle=chasm, characters=[pip], place="far")
    assert words(table_of(cast.player), "#crossing .primary") == ["Jump it with Ann"]
    assert words(table_of(cast.other), "#crossing .primary") == []


def test_whoever_never_crossed_is_not_across_on_the_way_back(cast):
    chasm, _ = cast.obstacle(), cast.add("Borin")
    moving.move_people(cast.gm, obstacle=chasm, characters=[cast.ann], place="far")
    cross_again(cast.gm, obstacle=chasm)
    assert words(table_of(cast.gm), "#crossing .heading span") == ["0 of 1 across"]


def test_someone_at_the_bottom_waits_on_the_gm(cast):
    cast.roll(obstacle=cast.obstacle(40))
    assert words(table_of(cast.gm), "#queue li") == ["Ann is at the bottom of The chasm. Move"]
    assert words(table_of(cast.player), "#queue li") == []


def test_a_gm_who_plays_can_still_reach_what_is_put_away(cast):
    update_character(cast.gm, character=cast.ann, owner=cast.gm)
    update_obstacle(cast.gm, obstacle=cast.obstacle(), closed=True)
    assert table_of(cast.gm).soup.find(href=cast.url("obstacles"))


def test_the_sheet_tab_leads_to_ones_first_adventurer_in_play_even_from_an_old_page(cast):
    tab = table_of(cast.player).soup.select(".tabs a")[1]["href"]
    wat, borin = cast.add("Wat"), cast.add("Borin")
    update_character(cast.player, character=wat, role="hireling")
    assert open_page(cast.player, tab).path == cast.ann.get_absolute_url()
    set_status(cast.player, character=cast.ann, status="dead")
    assert open_page(cast.player, tab).path == borin.get_absolute_url()
    assert open_page(cast.other, tab).path == cast.url("new-character")
    update_character(cast.gm, character=wat, owner=cast.other)
    assert open_page(cast.other, tab).path == wat.get_absolute_url()


def test_a_crossing_takes_the_top_only_until_all_who_can_jump_are_across(cast):
    chasm, _, _ = cast.obstacle(), cast.mule(), cast.add("Down", hp=0)
    assert words(table_of(cast.gm), "#crossing h2") == ["The chasm"]
    moving.move_people(cast.gm, obstacle=chasm, characters=[cast.ann], place="far")
    table = table_of(cast.gm)
    assert (words(table, "#now h2"), words(table, "#obstacles .name")) == ([], ["The chasm"])


def test_first_steps_go_once_anything_is_rolled(cast):
    assert words(table_of(cast.gm), "#first-steps li a") == ["Describe an obstacle"]
    cast.throw(dice="d6")
    assert words(table_of(cast.gm), "#first-steps section") == []


def test_the_main_bar_has_only_what_a_night_needs(cast):
    assert words(table_of(cast.gm), ".tabs a") == ["Table", "Party", "Treasure", "History"]
    assert words(table_of(cast.player), ".tabs a") == ["Table", "Sheet", "Treasure", "History"]
    assert words(table_of(cast.player), "#campaign-menu a") == ["Obstacles", "Rules", "People"]


def test_a_character_has_one_token_on_every_page(cast):
    chasm = cast.obstacle()
    jump = cast.roll(obstacle=chasm)
    paths = [cast.url(name) for name in ("table", "party", "history", "people", "new-call")]
    paths += [each.get_absolute_url() for each in (cast.ann, chasm, jump, cast.call(cast.ann))]
    tokens = [{*map(str, open_page(cast.gm, path).soup.select("span.token"))} for path in paths]
    assert len(tokens[0]) == 1
    assert tokens == [tokens[0]] * len(paths)


@pytest.mark.parametrize(
    ("name", "letters"),
    [("Borin", "Bo"), ("Old Tom", "OT"), ("Kobold 2", "K2"), ("Smaug 🐉", "🐉"), ("Bob™", "Bo")],
)
def test_a_tokens_letters(name, letters):
    assert letters_of(name) == letters


def test_the_sample_shows_everything_and_leaves_its_player_free_to_jump(cast):
    gm = add_sample_campaign(user=cast.stranger, player_user=cast.player.user)
    player = gm.campaign.members.get(is_gm=False)
    first = player.characters.earliest("pk")
    sample = Cast(gm, player, player, cast.gm.user, first)
    assert (first.role, first.status, first.is_down) == ("adventurer", "active", False)
    assert version_in_force(sample.campaign).rule == preset(DEFAULT_PRESET)
    assert sample.campaign.settings == cast.campaign.settings

    assert words(table_of(player), "#queue button") == ["Skip", "Roll"]
    assert words(table_of(player), "#crossing .primary")[0] == "Jump it with Borin"
    assert "Wat" in words(table_of(player), "#in-words div")[-1]
    assert "Divide" in words(open_page(gm, sample.url("treasure")), "#stashes a")
    assert len(sample.events("campaign.labeled")) == 3
    clock = bot_for(player)("clock", method="GET").json()
    assert (clock["turn"], [(t["label"], t["turns_left"]) for t in clock["timers"]]) == (
        3,
        [("Torch", 3)],
    )
    assert "Initiative, round 2" in table_of(player).text
    assert sample.ask().is_pending
    assert sample.verified().replayed >= 4


def test_a_mule_that_cannot_jump_is_counted_at_a_crossing_only_once_it_is_moved(cast):
    pit, mule = cast.obstacle(), cast.mule()
    assert "0 of 1 across" in table_of(cast.gm).text
    moving.move_people(cast.gm, obstacle=pit, characters=[mule], place="far", how="A plank")
    assert "1 of 2 across" in table_of(cast.gm).text


@pytest.mark.parametrize(("hp", "most"), [("7/9", ""), ("7 / 9", "9")])
def test_hit_points_can_be_typed_as_a_paper_sheet_has_them(cast, hp, most):
    page = open_page(cast.player, cast.url("new-character"))
    page.press("Add character", name="Wat", hp=hp, max_hp=most)
    assert cast.campaign.characters.values_list("hp", "max_hp").get(name="Wat") == (7, 9)


@pytest.mark.parametrize("later", [partial(start_night, name="Next week"), pass_days])
def test_an_old_crossing_does_not_come_back_for_a_newcomer(cast, later):
    pit = cast.obstacle()
    moving.move_people(cast.gm, obstacle=pit, characters=[cast.ann], place="far", how="A plank")
    rope = add_item(cast.player, character=cast.ann, item=item("Rope", 8))
    moving.throw_gear(cast.gm, obstacle=pit, character=cast.ann, drops={rope.ref: 1}, place="far")
    later(cast.gm)
    wat = cast.add("Wat")
    moving.pick_up(cast.player, obstacle=pit, item=fresh(rope), by=cast.ann)
    assert words(table_of(cast.player), "#crossing h2") == []
    assert "The chasm" not in open_page(cast.player, wat.get_absolute_url()).text
    cast.ask(wat, obstacle=pit)
    assert words(table_of(cast.player), "#crossing h2") == ["The chasm"]


def test_a_new_night_asks_who_is_here_if_anyone_is_away(cast):
    def start(name):
        return open_page(cast.gm, cast.url("start-night")).press("Start it", name=name).path

    assert start("One") == cast.url("table")
    gather_party(cast.gm, present={cast.ann.ref: False})
    assert start("Two") == cast.url("party")


def test_a_new_old_school_essentials_campaign_counts_small_gear_as_one_weight(cast):
    games = [start_campaign(user=cast.stranger, name="New", game=game) for game in ("ose", "sw")]
    assert [gm.campaign.flat_gear for gm in games] == [True, False]


def test_adding_a_hireling_says_so_and_makes_one(cast):
    link = open_page(cast.player, cast.url("party")).soup.find("a", string="Add a hireling")
    page = open_page(cast.player, link["href"])
    assert page.soup.h1.get_text(strip=True) == "New hireling"
    page.press("Add character", name="Wat")
    assert cast.campaign.characters.get(name="Wat").role == "hireling"


def test_people_are_listed_with_their_characters_and_not_their_stashes(cast):
    cast.stash("Cart", by=cast.player)
    page = open_page(cast.gm, cast.url("people"))
    assert "Ann" in page.text
    assert "Cart" not in page.text
