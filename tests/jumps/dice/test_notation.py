"""What is typed is what is rolled, or is refused with the spellings that would do."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.core.dice.labels import Misspelled
from campaign.core.dice.reading import parse_line, parse_roll
from campaign.core.dice.released import readings, respelled
from campaign.core.dice.words import in_words, other_readings
from campaign.core.errors import Refused
from jumps.dice.throwing import throw_each
from jumps.proof.faces import seeded_faces


@pytest.mark.parametrize(
    ("typed", "dice"),
    [
        *((each, "4d6kh3") for each in ("4d6k3", "4d6 k3", "4d6dl1", "4d6 drop lowest")),
        ("4d6dh1", "4d6kl3"),
        ("d20+3 adv", "2d20kh1+3"),
        ("d20 dis", "2d20kl1"),
        ("d20+3 vs 15", "1d20+3>=15"),
        ("d20+3 DC 15", "1d20+3>=15"),
        ("(2d6+1)*10", "2d6+1x10"),
        ("2d6+1x10", "2d6+1x10"),
        ("1d6*10+1d6", "1d6*10+1d6"),
        ("3*1d8", "1d8x3"),
        ("1d8+(1d6*10)", "1d8+(1d6*10)"),
        ("d66", "1d6*10+1d6"),
        ("1d66", "1d66"),
        ("6d6/2", "6d6/2"),
        ("2d4 x 1,000", "2d4x1000"),
        ("6x d20>=15", "6x 1d20>=15"),
        ("6#d20>=15", "6x 1d20>=15"),
        ("6d20>=15", "6d20>=15"),
        ("6 d20>=15", "6d20>=15"),
        ("d20+1>=13, 1d8+1", "1d20+1>=13, 1d8+1"),
    ],
)
def test_the_table_of_spellings(typed, dice):
    line, label, is_unseen = parse_roll(typed)
    assert (str(line), label, is_unseen) == (dice, "", False)


@pytest.mark.parametrize("command", ["/gmroll", "/gr", "/br", "/blindroll", "/GR"])
def test_a_command_puts_it_out_of_sight(command):
    assert parse_roll(f"{command} d6 listen") == (parse_line("d6"), "listen", True)


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("2d6+1*10", ["(2d6+1)*10", "2d6+(1*10)"]),
        ("1d8+1d6*10", ["(1d8+1d6)*10", "1d8+(1d6*10)"]),
        ("d20 attack +5", ["1d20+5 attack", "1d20 # attack +5"]),
        ("d20 (+2)", ["1d20+2", "1d20 # (+2)"]),
        ("d20 save >= 14", ["1d20>=14 save", "1d20 # save >= 14"]),
        ("/gr d20 attack +5", ["/gr 1d20+5 attack", "/gr 1d20 # attack +5"]),
        ("1d8 1d6", ["1d8, 1d6", "1d8+1d6", "1d8 # 1d6"]),
        ("6d10 t7", ["6x 1d10>=7", "6d10 # t7"]),
        ("d6 ambush /gr", ["/gr 1d6 ambush", "1d6 # ambush /gr"]),
        ("4d6 drop lowest 3 times", ["3x 4d6kh3", "4d6kh3x3", "4d6kh3 # 3 times"]),
        ("d20 attack with advantage.", ["1d20 adv attack", "1d20 # attack with advantage."]),
        ("6x d6 adv goblins", ["6x 2d6kh1 goblins"]),
        ("d20<=12 adv, d8", ["2d20kl1<=12, d8"]),
        ("d20 secret", ["/gr 1d20", "1d20 # secret"]),
        ("best of 2d20", ["2d20kh1"]),
        ("4d6 drop low", ["4d6dl1", "4d6 # drop low"]),
        ("6d6 half", ["(6d6)/2", "6d6 # half"]),
        ("d20+-1", ["1d20-1"]),
        ("d20 hit, d8 cut", ["1d20 [hit], d8 cut", "1d20 # hit, d8 cut"]),
        ("d20 => 15", ["1d20>=15", "1d20 # => 15"]),
        ("d6 on 5-6", ["1d6>=5", "1d6 # on 5-6"]),
        ("3d6 p", ["/gr 3d6", "3d6 # p"]),
        ("4d6 d1", ["4d6dl1", "4d6+d1", "4d6 # d1"]),
    ],
)
def test_a_refusal_offers_what_was_meant(typed, offers):
    with pytest.raises(Misspelled) as refusal:
        parse_roll(typed)
    assert list(refusal.value.spellings) == offers


@pytest.mark.parametrize(
    "typed",
    [
        *("4d6 keep 3 str", "4d6 best 3 of 4", "4d6 keep three", "4d6 highest 3", "4d6 fire*2"),
        *("2d20 take highest", "d20 under 12 wis", "d20 need 15 to hit", "d20 at least 15"),
        *("d20 needs a 15", "4d6 reroll 1s", "d6 exploding", "3d6 six times", "d20 5 attack"),
        *("d20 DC of 15", "d20 vs 10 ft pit", "d20 —2", "d20 ＞＝15", "d20 attack +５", "4d6 r<=2"),
    ],
)
def test_nothing_that_bears_on_the_roll_is_taken_for_a_label(typed):
    with pytest.raises(Misspelled):
        parse_roll(typed)


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("3d6!", "explode"),
        ("3d6 e6", "explode"),
        ("4d6 r2", "rerolls"),
        ("6d10 t7", "counts the dice that succeed"),
        ("3d6 p", "private"),
        ("4d6 d1", "drops the lowest"),
    ],
)
def test_a_bots_code_is_named(typed, code):
    with pytest.raises(Refused, match=f"in a dice bot, that .*{code}"):
        parse_roll(typed)


@pytest.mark.parametrize(
    ("typed", "words", "offers"),
    [
        ("6d20>=15", "The sum of 6 d20s, needing 15 or more.", ["6x 1d20>=15"]),
        ("6 d20>=15", "The sum of 6 d20s, needing 15 or more.", ["6x 1d20>=15"]),
        ("1d66", "One die with 66 sides.", ["d66"]),
        ("2d6>=7", "The sum of 2 d6s, needing 7 or more.", []),
        ("6d6/2", "The sum of 6 d6s halved (rounded down).", []),
        ("2x d20 adv, d8+1", "2 rolls of the highest of 2 d20s; then a d8 plus 1.", []),
    ],
)
def test_the_hint_says_what_will_happen(typed, words, offers):
    assert (in_words(line := parse_line(typed)), other_readings(line)) == (words, offers)


@pytest.mark.parametrize(
    "label",
    [
        "keep watch",
        "drop the rope",
        "room B2",
        "disarm",
        "2nd try",
        "take advantage",
        "advance",
        "over 10 ft of water",
        "against 3 goblins",
        "secret door",
        "half elf",
        "exploding barrel",
        "high ledge",
    ],
)
def test_ordinary_words_stay_a_label(label):
    assert parse_roll(f"4d6 {label}") == (parse_line("4d6"), label, False)


WORDS = [
    "attack",
    "keep",
    "watch",
    "drop",
    "low",
    "lowest",
    "of",
    "the",
    "to",
    "hit",
    "AC",
    "vs",
    "DC",
    "save",
    "+5",
    "-1",
    "(+2)",
    ">=",
    "14",
    "k3",
    "d6",
    "x2",
    "!",
    "e6",
    "adv",
    "3",
    "in",
    "6",
    ",",
]
DICE = st.sampled_from(["d20", "4d6", "2d6+1", "d%<=25", "6x d20>=15", "d20>=9, d8", "3d6x10"])


@given(DICE, st.lists(st.sampled_from(WORDS), max_size=4), st.sampled_from(["attack", "the", "#"]))
@settings(max_examples=600)
def test_a_label_never_changes_a_roll(dice, words, first):
    with suppress(Misspelled):
        line, label, _ = parse_roll(" ".join([dice, first, *words]))
        assert line == parse_line(dice)
        assert first == "#" or not {"+5", "-1", "(+2)", "k3", "d6", "x2", "e6", "adv"} & {*words}
        assert label == " ".join([first, *words]).removeprefix("#").strip()


@pytest.mark.parametrize(
    ("typed", "now"),
    [
        ("d66", "1d66"),
        ("2d6 + 1*10", "2d6+1x10"),
        ("1d8+1d6*10>=50", "1d8+1d6x10>=50"),
        ("3d6*10", "3d6*10"),
        ("3*1d8", "3*1d8"),
        ("d20, d66", "d20, d66"),
        ("2 in 6", "2 in 6"),
        ("6 d20>=15", "6 d20>=15"),
        ("6x d20", "6x d20"),
    ],
)
def test_what_the_first_notation_read_otherwise_is_respelled(typed, now):
    assert respelled(typed) == now
    assert len(readings(typed)) == (1 if typed == now else 2)


PIECES = [
    *"dD%+-*x<>= 0126≥−²٣\n\0",
    *"(),/#[]",
    "kh",
    "kl",
    " vs ",
    " adv",
    "in",
    "d6",
    "100",
    "listen",
    "9" * 12,
]


@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=10).map("".join)))
@settings(max_examples=1500)
def test_any_text_is_parsed_or_refused_clearly(text):
    try:
        thrown = throw_each(parse_roll(text).line, seeded_faces("", ""))
    except Refused as refusal:
        message, offers = str(refusal), getattr(refusal, "spellings", ())
    else:
        assert sum(len(each.dice) for each in thrown) <= 100
        return
    assert message.startswith(("At “", "After “", "Type some")) or "control character" in message
    assert all(parse_roll(offer).line for offer in offers)


@pytest.mark.parametrize(
    ("typed", "dice", "label"),
    [
        ("D20", "1d20", ""),
        (" 4 D 6 KH 3 > = 15 ", "4d6kh3>=15", ""),
        ("3d6*10", "3d6x10", ""),
        ("3d6 × 10 gold", "3d6x10", "gold"),
        ("2d% − 1 ≤ 25", "2d100-1<=25", ""),
        ("1d6<=2 listen at the Door", "1d6<=2", "listen at the Door"),
        ("1d6 2 goblins", "1d6", "2 goblins"),
        ("1d6+1 damage", "1d6+1", "damage"),
        ("2d6 [cold] + 1d4 [acid]", "2d6+1d4", "cold, acid"),
        ("d20 # Sword +1", "1d20", "Sword +1"),
        ("2d6 xp", "2d6", "xp"),
        ("4d6 khan's strength", "4d6", "khan's strength"),
        ("10-d4+1>-2", "0-1d4+11>-2", ""),
        ("/roll 2-in-6 surprise", "1d6<=2", "surprise"),
        ("100d100x1000", "100d100x1000", ""),
        ("d6 __import__('os')", "1d6", "__import__('os')"),
    ],
)
def test_dice_as_people_type_them(typed, dice, label):
    notation, found, _ = parse_roll(typed)
    assert (str(notation), found) == (dice, label)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("2d", "After “2d”: the number of sides is missing"),
        ("2d6+", "At “+”: dice or a number should come"),
        ("2d6 + listen", "At “+ listen”: dice or a number should come"),
        ("2d6>=", "At “>=”: the target is missing"),
        ("2d6 x", "the multiplier is missing"),
        ("4d6kh5", "At “5”: the number to keep must be from 1 to 4"),
        ("1d101", "At “101”: the number of sides must be from 1 to 100"),
        ("0d6", "the number of dice must be from 1 to 100"),
        ("60d6+41d6", "At “41d6”: one line can have at most 100 dice"),
        ("d6x1001", "the multiplier must be from 1 to 1,000"),
        ("3d6x10+5", "Did you mean “(3d6x10)+5”"),
        ("d20=5", "a target takes >=, <=, > or <"),
        ("1d6+1.5", "At “.5”: that is not dice"),
        ("31x d6", "a repeat must be from 1 to 30"),
        ("30x d6, d4", "at most 30 rolls and 100 dice"),
        ("(" * 11 + "d6" + ")" * 11, "brackets can nest 10 deep"),
        ("+".join(["d99*999/7"] * 80) + "+1", "written in full"),
        ("1 0d6", "there are no dice"),
        ("2d6 plus 1", "Did you mean “2d6+1”"),
        ("d6 " + "y" * 101, "a label can have at most 100"),
        ("d6+" * 400, "at most 1,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_dice_are_refused_at_their_place(typed, message):
    with pytest.raises(Refused) as refusal:
        parse_roll(typed)
    assert message in str(refusal.value)
