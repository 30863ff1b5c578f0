"""Histories that a host has forged with care: every sum is right, and the chain is recomputed.

Most are made as a host would make them, by editing the database and letting the server roll.
"""

from decimal import Decimal

import pytest

from campaign.campaigns.services import change_settings
from campaign.gear.services import add_item, add_items, split_stack
from campaign.log import chain, visibility
from campaign.log.changes import changes_between
from campaign.models import Campaign, Character, Member
from campaign.people.services import join_campaign, make_invite
from campaign.sheets.item_rows import store_items
from campaign.sheets.services import editing, sheet_columns, update_character
from campaign.treasure.services import transfer
from farledge.managing.services import remove_member
from jumps.jump.assessment import Ruling
from jumps.jump.services import correct_gap
from jumps.models import Jump, Obstacle
from jumps.obstacles.services import reveal_gap, update_obstacle
from jumps.proof.verify import BadEntry, verify
from jumps.rolls.services import confirm_roll, roll_again, void_roll
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from tests.cast import fresh
from tests.factories import item
from tests.forging import body_of, first, forged, last, parsed, second_opinion

FORGERIES = {}


def forgery(cause, *, second_verifier_sees=False):
    """The function returns the entries, and the one that must be named."""

    def register(function):
        FORGERIES[function.__name__] = (function, cause, second_verifier_sees)
        return function

    return register


def blaming(cast, kind, viewer=visibility.GMS):
    entries = parsed(cast.history(viewer))
    return entries, last(entries, kind)


def confirmed_after(cast, tamper, **options):
    jump = cast.ask()
    tamper()
    confirm_roll(cast.gm, roll=jump, **options)
    return blaming(cast, "jump.rolled")


@forgery("sheet is not the one that was recorded")
def strength_3_for_one_roll(cast):
    return confirmed_after(cast, lambda: Character.objects.update(strength=3))


@forgery("modifiers do not follow")
def strength_3_from_the_request_on(cast):
    Character.objects.update(strength=3)
    cast.roll()
    return blaming(cast, "jump.requested")


@forgery("sheet is not the one that was recorded")
def a_load_150_lb_heavier(cast):
    def add_anvil():
        store_items(cast.ann, [item("Anvil", 150)])
        Character.objects.update(**sheet_columns(cast.ann.state().sheet))

    return confirmed_after(cast, add_anvil)


@forgery("does not count load as the campaign")
def another_way_of_counting_load(cast):
    return confirmed_after(cast, lambda: Campaign.objects.update(encumbrance="adnd"))


@forgery("gap is not that of its obstacle", second_verifier_sees=True)
def an_open_pit_of_8_5_ft_jumped_at_30(cast):
    pit = cast.obstacle("8.5")
    Obstacle.objects.update(gap=30)
    cast.roll(obstacle=pit)
    return blaming(cast, "jump.requested")


@forgery("gap is not that of its obstacle", second_verifier_sees=True)
def a_hidden_pit_of_8_5_ft_jumped_at_30_and_revealed(cast):
    pit = cast.obstacle("8.5", hidden=True)
    Obstacle.objects.update(gap=30)
    cast.roll(obstacle=pit)
    reveal_gap(cast.gm, obstacle=pit)
    return blaming(cast, "jump.requested", visibility.PLAYERS)


@forgery("terms are not those of its obstacle")
def a_ledge_taken_away(cast):
    pit = cast.obstacle()
    Obstacle.objects.update(ledge=False)
    cast.roll(obstacle=pit)
    return blaming(cast, "jump.requested")


@forgery("gap is not that of its obstacle")
def a_narrowed_pit_rolled_at_its_old_width(cast):
    jump = cast.ask(obstacle=(pit := cast.obstacle(30)))
    update_obstacle(cast.gm, obstacle=pit, gap=Decimal(5))
    Obstacle.objects.update(gap=30, revision=1)
    confirm_roll(cast.gm, roll=jump)
    return blaming(cast, "jump.rolled")


@forgery("sealed part lacks", second_verifier_sees=True)
def a_hidden_outcome_flipped_over_an_empty_part(cast):
    cast.roll(obstacle=(pit := cast.obstacle(1, hidden=True)))
    reveal_gap(cast.gm, obstacle=pit)
    entries, roll = blaming(cast, "jump.rolled", visibility.PLAYERS)
    roll["body"]["outcome"], roll["parts"]["gap"]["value"] = "fell", {}
    return entries, roll


@forgery("does not open exactly")
def a_reveal_that_keeps_one_roll_sealed(cast):
    cast.roll(obstacle=(pit := cast.obstacle(1, hidden=True)))
    reveal_gap(cast.gm, obstacle=pit)
    entries, reveal = blaming(cast, "seal.lifted", visibility.PLAYERS)
    del first(entries, "jump.rolled")["parts"], reveal["body"]["opens"][-1]
    return entries, reveal


@forgery("seals a field that cannot be secret", second_verifier_sees=True)
def a_typist_hidden_in_a_gap(cast):
    cast.roll(obstacle=cast.obstacle(hidden=True))
    entries, roll = blaming(cast, "jump.rolled")
    roll["parts"]["gap"]["value"]["typed_by"] = roll["body"].pop("typed_by")
    return entries, roll


def correct_to_a_save(cast, jump):
    distance = cast.events("jump.rolled")[-1].roll.distance
    correct_gap(cast.gm, jump=jump, gap=distance + 1, reason="Misread")


@forgery("commitment that was never revealed", second_verifier_sees=True)
def a_corrections_secret_committed_and_used_in_one_step(cast):
    jump = cast.roll(gap=1)
    Jump.objects.update(correction_secret="")
    correct_to_a_save(cast, jump)
    return blaming(cast, "dice.committed")


@forgery("secret is not the one promised", second_verifier_sees=True)
def a_second_correction_with_a_secret_of_the_hosts_choice(cast):
    jump = cast.roll(gap=1)
    correct_gap(cast.gm, jump=jump, gap=Decimal(2), reason="A feint")
    Jump.objects.update(correction_secret="ab" * 32)
    correct_to_a_save(cast, jump)
    return blaming(cast, "jump.corrected")


@forgery("commitments it should")
def a_roll_that_leaves_its_corrections_uncommitted(cast):
    jump = cast.roll()
    entries, roll = blaming(cast, "jump.rolled")
    del roll["body"]["commits"][jump.ref]
    return entries, roll


@forgery("faces are not those typed", second_verifier_sees=True)
def typed_faces_other_than_those_requested(cast):
    change_settings(cast.gm, typed_dice=True)
    cast.roll(gap=1, faces=(1, 1))
    entries, roll = blaming(cast, "jump.rolled")
    first(entries, "jump.requested")["body"]["faces"] = [4, 4]
    return entries, roll


@forgery("faces are not those typed")
def typed_faces_replaced_by_the_gm_with_no_ruling(cast):
    change_settings(cast.gm, typed_dice=True)
    confirm_roll(cast.gm, roll=cast.ask(gap=1, faces=(4, 4)), faces=(1, 1))
    entries, roll = blaming(cast, "jump.rolled")
    entries.remove(first(entries, "jump.ruled"))
    return entries, roll


@forgery("Physical dice were not allowed")
def a_seeded_request_rolled_as_typed_with_physical_dice_off(cast):
    return confirmed_after(cast, lambda: Campaign.objects.update(typed_dice=True), faces=(4, 4))


@forgery("guarantee is wrong")
def a_gms_request_marked_as_a_players(cast):
    cast.roll(by=cast.gm, client_seed="mine")
    entries, request = blaming(cast, "jump.requested")
    request["body"]["guarantee"] = entries[-1]["body"]["guarantee"] = "player"
    return entries, request


@forgery("odds are wrong")
def a_request_with_false_odds(cast):
    cast.roll(gap=14)
    entries, request = blaming(cast, "jump.requested")
    request["body"]["odds"] = {"cleared": "1", "caught": "0", "fell": "0"}
    return entries, request


@forgery("never voided", second_verifier_sees=True)
def a_roll_that_replaces_one_never_voided(cast):
    jump = cast.roll()
    Jump.objects.update(status="void")
    roll_again(cast.gm, roll=jump)
    return blaming(cast, "jump.requested")


def sealed_whole(entries, entry):
    entry["body"], entry["parts"] = chain.seal(entry["body"], whole=True, gap=None)
    return entries, entry


@forgery("seals a roll that was public", second_verifier_sees=True)
def a_public_requests_roll_sealed_whole(cast):
    cast.roll()
    return sealed_whole(*blaming(cast, "jump.rolled"))


@forgery("seals a roll that was public", second_verifier_sees=True)
def a_public_rolls_void_sealed_whole(cast):
    void_roll(cast.gm, roll=cast.roll(), reason="Cocked")
    return sealed_whole(*blaming(cast, "jump.voided"))


@forgery("seals a character that was public", second_verifier_sees=True)
def a_change_to_a_players_sheet_sealed_whole(cast):
    update_character(cast.gm, character=cast.ann, strength=3)
    return sealed_whole(*blaming(cast, "sheet.changed"))


@forgery("cannot be sealed", second_verifier_sees=True)
def a_change_of_settings_sealed_whole(cast):
    change_settings(cast.gm, typed_dice=True)
    return sealed_whole(*blaming(cast, "campaign.changed"))


@forgery("dated before", second_verifier_sees=True)
def time_running_backward(cast):
    cast.roll()
    entries, roll = blaming(cast, "jump.rolled")
    roll["body"]["at"] = "2020-01-01T00:00:00+00:00"
    return entries, roll


@forgery("Only a GM")
def a_player_confirming_their_own_jump(cast):
    jump = cast.ask()
    Member.objects.update(is_gm=True)
    confirm_roll(cast.player, roll=jump)
    return blaming(cast, "jump.rolled")


@forgery("neither the character's player nor a GM")
def a_player_changing_anothers_sheet(cast):
    Member.objects.update(is_gm=True)
    update_character(cast.other, character=cast.ann, strength=3)
    return blaming(cast, "sheet.changed")


@forgery("No GM had approved")
def an_approval_that_was_never_given(cast):
    pit = cast.obstacle()
    Obstacle.objects.update(approved_by=cast.gm)
    cast.ask(obstacle=pit)
    return blaming(cast, "jump.rolled")


@forgery("No GM had approved")
def an_approval_used_for_a_second_try(cast):
    cast.ask(obstacle=(pit := cast.obstacle(approved=True)))
    Jump.objects.update(status="withdrawn")
    cast.ask(obstacle=pit)
    return blaming(cast, "jump.rolled")


@forgery("left behind is not what was recorded")
def gear_said_to_be_left_but_carried(cast):
    borin = cast.add("Borin", item("Anvil", 100))
    jump = cast.ask(borin, drops={borin.items.get().ref: 1})
    Jump.objects.update(drops={})
    confirm_roll(cast.gm, roll=jump)
    return blaming(cast, "jump.rolled")


@forgery("left behind is not what was recorded")
def gear_recorded_as_left_by_an_entry_that_leaves_nothing(cast):
    borin = cast.add("Borin", item("Anvil", 100), item("Feather", 0))
    anvil, feather = borin.items.all()
    jump = cast.ask(borin, drops={anvil.ref: 1})
    Jump.objects.update(drops={feather.ref: 1})
    confirm_roll(cast.gm, roll=jump)
    entries, roll = blaming(cast, "jump.rolled")
    entries[-2]["body"]["item"], roll["body"]["leaving"] = "Anvil", ["Anvil"]
    return entries, roll


@forgery("ref is a character's")
def a_roll_that_shares_its_characters_commitment(cast):
    cast.ask()
    entries, request = blaming(cast, "jump.requested")
    request["body"]["jump"] = cast.ann.ref
    return entries, request


def as_another_player(cast, **notes):
    borin = cast.add("Borin", item("Ring", 0, jump_bonus=Decimal(3), worn=True))
    Member.objects.update(is_gm=True)
    with editing(cast.other, borin) as edit:
        edit.character.items.all().delete()
        edit.notes |= {"item": "Ring", **notes}
    return blaming(cast, "sheet.changed")


@forgery("neither the character's player nor a GM")
def a_worn_ring_taken_as_if_it_were_left_lying(cast):
    return as_another_player(cast, action="lost")


@forgery("neither the character's player nor a GM")
def a_worn_ring_taken_as_if_it_were_a_gift(cast):
    return as_another_player(cast, action="received", quantity=-1)


@forgery("changes that it lists")
def a_rule_change_buried_under_notes(cast):
    save_rule(cast.gm, rule=preset("dsg"))
    entries, entry = blaming(cast, "rules.saved")
    entry["body"]["changes"].insert(0, {"field": "torch", "from": "2", "to": "1"})
    return entries, entry


@forgery("seat was not free")
def a_removed_players_seat_taken(cast):
    remove_member(cast.gm, target=cast.player)
    Member.objects.filter(pk=cast.player.pk).update(user=None, left_at=None)
    join_campaign(user=cast.stranger, invite=make_invite(cast.gm, days=1, seat=cast.player))
    return blaming(cast, "member.joined")


def keeping_quiet(cast, kind):
    entries, entry = blaming(cast, kind)
    entry["body"]["changes"] = []
    return entries, entry


@forgery("changes that it lists")
def a_sheet_change_that_its_sentence_leaves_out(cast):
    update_character(cast.gm, character=cast.ann, strength=3)
    return keeping_quiet(cast, "sheet.changed")


@forgery("changes that it lists")
def a_setting_that_its_sentence_leaves_out(cast):
    change_settings(cast.gm, typed_dice=True)
    return keeping_quiet(cast, "campaign.changed")


@forgery("changes that it lists")
def a_rule_change_that_its_sentence_leaves_out(cast):
    save_rule(cast.gm, rule=preset("dsg"))
    return keeping_quiet(cast, "rules.saved")


@forgery("changes that it lists")
def bad_footing_that_its_sentence_leaves_out(cast):
    update_obstacle(cast.gm, obstacle=cast.obstacle(), footing=Decimal(-3))
    return keeping_quiet(cast, "obstacle.changed")


@forgery("does not do what it says")
def an_anvil_recorded_as_a_feather(cast):
    add_item(cast.gm, character=cast.ann, item=item("Anvil", 100))
    entries, entry = blaming(cast, "sheet.changed")
    entry["body"]["item"] = "Feather"
    return entries, entry


@forgery("neither the character's player nor a GM")
def taking_from_a_stash_that_was_not_shared(cast):
    hoard = cast.stash("Hoard", item("Crown", 5), shared=True)
    transfer(cast.player, source=hoard, to=cast.ann, goods={hoard.items.get().ref: 1})
    entries = parsed(cast.history())
    del last(entries, "sheet.created")["body"]["sheet"]["shared"]
    return entries, entries[-2]


@forgery("does not do what it says")
def a_deed_that_goes_along_with_a_torch(cast):
    hoard = cast.stash("Hoard", item("Torch", 2), item("Deed", 0), shared=True)
    torch, deed = hoard.items.all()
    transfer(cast.player, source=hoard, to=cast.ann, goods={torch.ref: 1})
    entries = parsed(cast.history())
    entries[-2]["body"]["touched"].append(deed.ref)
    return entries, entries[-2]


@forgery("does not do what it says")
def a_split_that_makes_more(cast):
    pins = add_item(cast.gm, character=cast.ann, item=item("Pin", 0, quantity=5))
    split_stack(cast.gm, character=cast.ann, ref=pins.ref, quantity=2)
    entries, entry = blaming(cast, "sheet.changed")
    entry["body"]["update"]["items"][-1]["item"]["quantity"] = 50
    return entries, entry


@forgery("does not do what it says")
def a_list_that_names_more_than_it_added(cast):
    add_items(cast.gm, character=cast.ann, items=[item("Pin", 0), item("Cup", 1)])
    entries, entry = blaming(cast, "sheet.changed")
    entry["body"]["piles"].append({"name": "Cup", "quantity": 1})
    return entries, entry


@forgery("modifiers do not follow")
def the_first_rule_rewritten(cast):
    cast.roll()
    entries, request = blaming(cast, "jump.requested")
    rule = first(entries, "rules.saved")["body"]
    rule["toml"] = rule["toml"].replace("2d4+7", "2d4+9")
    return entries, request


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_caught_at_its_entry(cast, name):
    forge, cause, second_verifier_sees = FORGERIES[name]
    entries, culprit = forge(cast)
    history = forged(entries)
    with pytest.raises(BadEntry, match=cause) as caught:
        verify(history)
    assert caught.value.seq == culprit["seq"]
    if second_verifier_sees:
        assert second_opinion(history) == culprit["seq"]


def test_a_ruling_back_to_the_requested_gap_is_recorded(cast):
    jump = cast.ask(obstacle=(pit := cast.obstacle(8)))
    update_obstacle(cast.gm, obstacle=pit, gap=Decimal(12))
    revision = f"{fresh(cast.ann).revision}.1.2"
    confirm_roll(cast.gm, roll=jump, revision=revision, ruling=Ruling(gap=Decimal(8)))
    assert body_of(parsed(cast.history())[-2])["kind"] == "jump.ruled"
    assert cast.verified().replayed == 1


def test_no_number_of_notes_hides_a_change_from_its_sentence(cast):
    with editing(cast.gm, cast.ann) as edit:
        edit.notes["changes"] = changes_between({"torch": 2}, {"torch": 1}) * 20
        edit.character.strength = 3
    assert cast.sentences()[-1].endswith("and 8 more, strength 12 → 3.")


def test_what_a_program_stores_beyond_a_forms_limits_still_verifies(cast):
    update_character(cast.gm, character=cast.ann, notes="x" * 2001)
    add_item(cast.gm, character=cast.ann, item=item("Sand", 0, quantity=1_500_000))
    cast.roll()
    assert cast.verified().replayed == 1


def test_a_number_too_long_to_write_out_is_refused(cast):
    cast.obstacle()
    entries, made = blaming(cast, "obstacle.made")
    made["body"]["state"]["run_up"] = "1e99999999999999"
    with pytest.raises(BadEntry, match="too many digits"):
        verify(forged(entries))
