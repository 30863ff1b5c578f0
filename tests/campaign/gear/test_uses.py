"""A week's rations lasts a week."""

import io
import json
from dataclasses import replace

import pytest

from campaign.core.errors import Refused
from campaign.core.locking import locked
from campaign.gear.catalog import recognize
from campaign.gear.services import add_item, split_stack, update_item, use_one
from campaign.log.services import record
from campaign.models import Campaign
from campaign.sheets.counts import change_count
from campaign.sheets.events import RationsCounted
from farledge import archive
from farledge.archive import writing
from farledge.managing.old_sheets import upgrade_all_sheets
from jumps.proof.verify import verify
from tests.cast import bot_for, fresh, give_item
from tests.factories import CharacterFactory, SheetFactory, item
from tests.forging import second_opinion
from tests.pages import open_page


def weeks(count=1, used=0):
    return replace(recognize("Iron rations"), quantity=count, used=used)


def stacks(character):
    return [(each.quantity, each.used) for each in character.inventory()]


def test_a_week_that_joins_an_empty_stack_is_whole(cast):
    add_item(cast.player, character=cast.ann, item=weeks(used=3))
    (stack,) = cast.ann.inventory()
    update_item(cast.player, character=cast.ann, ref=stack.ref, quantity=0)
    add_item(cast.player, character=cast.ann, item=weeks())
    assert stacks(cast.ann) == [(1, 0)]


def test_a_stack_that_is_counted_down_to_none_has_no_open_one(cast):
    add_item(cast.player, character=cast.ann, item=weeks(used=3))
    (stack,) = cast.ann.inventory()
    change_count(cast.player, character=cast.ann, what=stack.ref, to=0)
    assert stacks(cast.ann) == [(0, 0)]


def test_using_one_leaves_six_days_and_the_weight(cast):
    page = open_page(cast.player, cast.url("sheet", cast.ann)).press("Add", name="iron rations")
    page = page.press("Use 1: Iron rations")
    assert ("6 uses left" in page.text, fresh(cast.ann).jumper().load) == (True, 7.5)
    assert cast.sentences()[-1] == "Ann used Iron rations: uses left 7 → 6."
    for _ in range(6):
        page = page.press("Use 1: Iron rations")
    assert (stacks(cast.ann), fresh(cast.ann).jumper().load) == ([(0, 0)], 0)
    assert cast.verified().entries


def test_unopened_ones_are_given_and_split_first(cast):
    pip = cast.add("Pip", weeks(3, used=2))
    ref = pip.items.get().ref
    give_item(cast.player, character=pip, ref=ref, to=cast.ann, quantity=1)
    split_stack(cast.player, character=pip, ref=ref, quantity=1)
    assert (stacks(pip), stacks(cast.ann)) == ([(1, 2), (1, 0)], [(1, 0)])


def test_an_open_stack_joins_an_unopened_one_but_never_another_open_one(cast):
    theirs = CharacterFactory(member=cast.other, sheet=SheetFactory(name="Wat", items=(weeks(2),)))
    pip = cast.add("Pip", weeks(used=2), weeks(used=5))
    for row in pip.items.all():
        give_item(cast.player, character=pip, ref=row.ref, to=theirs)
    assert stacks(theirs) == [(3, 2), (1, 5)]
    assert cast.verified().entries


def test_no_more_can_be_used_than_there_are(cast):
    row = add_item(cast.player, character=cast.ann, item=weeks(used=5))
    with pytest.raises(Refused, match="It has 3 uses"):
        update_item(cast.player, character=cast.ann, ref=row.ref, uses=3)
    page = open_page(cast.player, cast.url("item", cast.ann, row)).press("Save", used="9")
    assert "It has 7 uses" in page.text


def test_the_api_gives_and_takes_uses(cast):
    bot, items = bot_for(cast.player), f"characters/{cast.ann.ref}/items"
    (wand,) = bot(items, {"name": "Wand", "uses": 12}).json()["items"]
    sheet = bot(f"{items}/{wand['id']}/use", {}).json()
    assert [(each["uses"], each["used"]) for each in sheet["items"]] == [(12, 1)]
    assert sheet["sheet"]["items"][0]["used"] == 1


@pytest.fixture
def old(cast):
    """Rations as they were stored before anything had uses."""
    packed = item("Sack", 1, item("standard rations", 20))
    pip = cast.add("Pip", item("Iron rations", 7.5, quantity=2), item("Iron rations", 1), packed)
    cast.stash("Hoard", item("Iron rations", 7.5), hidden=True)
    cast.add("Spy", item("Iron rations", 7.5), hidden=True)
    return pip


def uses_of(character):
    return list(character.items.values_list("uses", flat=True))


def test_the_upgrade_gives_a_week_its_uses_once_and_records_it(cast, old):
    Campaign.objects.update(has_current_sheets=False)
    upgrade_all_sheets()
    assert uses_of(old) == [7, 1, 1, 7]
    assert uses_of(cast.campaign.characters.get(name="Hoard")) == [7]
    assert not any(name in "".join(cast.history(cast.player)) for name in ("Spy", "Hoard"))
    update_item(cast.player, character=old, ref=(ref := old.items.first().ref), uses=1)
    upgrade_all_sheets()
    use_one(cast.player, character=old, ref=ref)
    cast.roll(fresh(old))
    assert (uses_of(old)[0], cast.verified().replayed) == (1, 1)
    assert verify(history := cast.history(cast.player)).entries
    assert second_opinion(history) is None


@pytest.mark.parametrize(("version", "uses"), [(2, 7), (3, 1)])
def test_a_campaign_file_from_before_uses_gets_them(cast, old, monkeypatch, version, uses):
    monkeypatch.setattr(writing, "ARCHIVE_VERSION", version)
    file = b"".join(archive.export_campaign(cast.gm.campaign_id))
    assert json.loads(file.splitlines()[0])["version"] == version
    gm = archive.import_campaign(io.BytesIO(file), user=cast.stranger)
    assert uses_of(gm.campaign.characters.get(name="Pip"))[0] == uses
    assert replace(cast, gm=gm).verified().entries


def test_the_site_may_change_nothing_else_in_that_way(cast, old):
    with locked(cast.gm.campaign_id) as campaign:
        sack = old.items.get(name="Sack")
        record(campaign, RationsCounted(character=old.mention, touched=(sack.ref,)))
    with pytest.raises(Refused, match="other than a week's rations"):
        verify(cast.history())
