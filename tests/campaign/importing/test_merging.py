from dataclasses import replace

from campaign.importing.merging import LastImported, merged, merged_gear
from campaign.sheets.load import Burden
from campaign.sheets.sheet import Sheet
from tests.campaign.importing.reading import read
from tests.factories import item


def torches(count):
    return item("Torch", 1, quantity=count)


def test_a_stack_that_was_split_is_counted_as_one():
    split = [torches(3), torches(3)]
    assert merged_gear(split, [torches(6)], [torches(5)]) == (torches(5),)
    assert merged_gear(split, [torches(6)], []) == ()


def test_what_was_used_up_comes_back_only_if_the_file_has_more():
    assert merged_gear([], [torches(6)], [torches(5)]) == ()
    assert merged_gear([], [torches(6)], [torches(9)]) == (torches(9),)


def test_what_was_in_a_stored_chest_stays_stored_when_the_chest_goes():
    chest = item("Chest", 25, stored=True)
    played = replace(chest, contents=(item("Idol", 90),))
    items = merged_gear([played], [chest], [replace(chest, name="Oak chest")])
    assert (len(items), Burden.of(items).weight) == (2, 0)


def test_hit_points_that_a_file_lowers_are_not_lowered_twice():
    first, second = (read(f"Name,HP\nAnn,{hp}").found[0] for hp in (8, 3))
    said = LastImported(Sheet("Ann")).and_then(first)
    assert merged(replace(first.sheet, hp=3), second, said).hp == 3
