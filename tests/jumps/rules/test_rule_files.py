import re
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.core.errors import Refused
from jumps.rules.forms import RuleForm, form_values
from jumps.rules.odds import odds_of
from jumps.rules.rulefile import build_rule, preset, read_rule, rule_data, write_rule
from tests import strategies
from tests.factories import SheetFactory, item
from tests.jumps.rules.test_odds import plan_for
from tests.site import ROOT

STRENGTH = write_rule(preset("strength"))


@given(strategies.presets | strategies.house_rules())
def test_a_rule_survives_toml_and_the_workshops_form(rule):
    assert read_rule(write_rule(rule)) == rule
    form = RuleForm(form_values(rule))
    assert form.is_valid(), form.errors
    assert form.rule == rule


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"2d4+5"', '"1d0"', "rows 1, running: .*1 to 20 sides"),
        ('"2d4+5"', '"1d1!"', "rows 1, running: A d1 cannot explode"),
        ('"2d4+5"', '"9999999d999999999"', "rows 1, running: .*1 to 10 dice"),
        ('"2d4+5"', '"1d6!"', "Only subtracted dice"),
        ('"2d4+5"', "\"__import__('os')\"", "is not dice"),
        ("from = 5", "from = 4", "rows 2, from: .*overlaps"),
        ("from = 7", "from = 9", "No row covers strength 7"),
        ("ledge_margin", "ledge_margn", "options, ledge_margn: This key is not known"),
        ("format = 1", "format = 2", "newer Farledge"),
        ("format = 1", "format = [", "not valid TOML"),
        ("format = 1", "#" * 70_000, "at most 64 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_rule_is_refused_with_its_place(old, new, message):
    with pytest.raises(Refused, match=message):
        read_rule(STRENGTH.replace(old, new, 1))


@given(strategies.presets, st.data())
def test_any_damage_to_a_rule_gives_a_working_rule_or_a_refusal(rule, data):
    with suppress(Refused):
        rule = build_rule(strategies.damage(data, rule_data(rule)))
        plan = plan_for(SheetFactory(), rule.kinds[0], read_rule(write_rule(rule)))
        assert sum(odds_of(plan, Decimal(5)).distances.values()) == 1


def test_the_manuals_worked_example_gives_the_figures_it_states():
    rule = read_rule(
        re.search(r"```toml\n(.*?)```", (ROOT / "docs/programming/files.md").read_text(), re.S)[1]
    )
    plan = plan_for(SheetFactory(dexterity=14, items=(item("Gear", 60),)), rule=rule)
    assert plan.full_formula == "2d6+7, −1d4! on a stumble"
    assert (
        str(odds_of(plan, Decimal(12)).cleared) in (ROOT / "docs/programming/files.md").read_text()
    )
