from campaign.gear.services import add_item
from campaign.sheets.services import update_character
from jumps.rules.rulefile import preset
from jumps.rules.services import save_rule
from tests.cast import client_for, text_of
from tests.factories import item


def party_seen_by(cast, member):
    page = text_of(client_for(member).get(cast.url("table")))
    return page.partition('class="rows party"')[2].partition("</ul>")[0]


def test_a_cached_row_follows_every_change_that_it_shows(cast):
    changes = [
        lambda: update_character(cast.gm, character=cast.ann, name="Anna"),
        lambda: update_character(cast.gm, character=cast.ann, owner=cast.other),
        lambda: add_item(cast.gm, character=cast.ann, item=item("Rope", 5)),
        lambda: save_rule(cast.gm, rule=preset("movement")),
        lambda: cast.ask(by=cast.gm),
    ]
    seen = [party_seen_by(cast, cast.gm)]
    for change in changes:
        change()
        seen.append(party_seen_by(cast, cast.gm))
    assert len(set(seen)) == len(changes) + 1


def test_a_row_drawn_for_one_member_is_not_shown_to_another(cast):
    rows = [party_seen_by(cast, member) for member in (cast.gm, cast.player, cast.other)]
    assert ["Jump with Ann" in row for row in rows] == [True, True, False]
