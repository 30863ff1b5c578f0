from dataclasses import replace
from decimal import Decimal

from hypothesis import strategies as st

from campaign.sheets.sheet import Sheet, SheetItem
from campaign.treasure.coins import coins
from jumps.rules.rulefile import PRESETS, build_rule, preset

names = st.text("abcéñ漢<&=@[\"'", min_size=1, max_size=8)
weights = st.integers(0, 4000).map(lambda hundredths: Decimal(hundredths) / 100)
scores = st.none() | st.integers(1, 25)
gaps = st.integers(1, 50).map(lambda halves: Decimal(halves) / 2)
presets = st.sampled_from(PRESETS).map(preset)


def _items(contents):
    return st.builds(
        SheetItem,
        name=names,
        weight=weights,
        quantity=st.integers(0, 3),
        kind=st.sampled_from(["gear", "weapon", "armor", "treasure"]),
        armor=st.sampled_from([None, None, "light", "mail", "plate"]),
        worn=st.booleans(),
        dropped=st.sampled_from([False, False, True]),
        stored=st.sampled_from([False, False, True]),
        weightless_contents=st.booleans(),
        jump_bonus=st.sampled_from([0, 0, 0, 2, -1]).map(Decimal),
        contents=contents,
    )


items = st.recursive(
    _items(st.just(())), lambda inner: _items(st.lists(inner, max_size=2).map(tuple)), max_leaves=3
)


@st.composite
def sheets(draw):
    sheet = Sheet(
        draw(names),
        ancestry=draw(st.sampled_from(["", "human", "Dwarven", "halfling", "gnome", "lizard"])),
        character_class=draw(st.sampled_from(["", "fighter", "thief", "MU", "fighter/thief"])),
        level=draw(st.integers(0, 40)),
        strength=draw(scores),
        dexterity=draw(scores),
        agility=draw(st.sampled_from([None, "nimble", "clumsy"])),
        size=draw(st.sampled_from(["medium", "medium", "tiny", "small", "large", "huge"])),
        move=Decimal(draw(st.sampled_from([12, 12, 9, 6, 15]))),
        save=draw(st.none() | st.integers(1, 20)),
        proficient=draw(st.booleans()),
        items=tuple(draw(st.lists(items, max_size=3))),
    )
    gold = draw(st.integers(0, 300))
    return replace(sheet, items=(*sheet.items, coins("gp", gold))) if gold else sheet


@st.composite
def house_rules(draw):
    """With dice small enough to try every face of."""
    dice = st.builds("{}d{}{:+}".format, st.integers(1, 2), st.integers(1, 4), st.integers(-3, 9))
    jump = st.fixed_dictionaries(
        {
            "stumble": st.sampled_from([None, "1d2", "1d4!", "2d2"]),
            "minimum": st.sampled_from([0, 1, "2.5"]),
            "move_times": st.sampled_from([0, "0.25"]),
        }
    )
    kinds = ("standing", "running", "high")
    return build_rule(
        {
            "name": "House",
            "rows": [{"from": 1, "to": 25, **{kind: draw(dice) for kind in kinds}}],
            "jumps": {kind: draw(jump) for kind in kinds},
            "options": {"ledge_margin": draw(st.sampled_from([0, 1, "2.5"]))},
            "landing_damage": draw(st.sampled_from([None, "1d2"])),
        }
    )


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["armor", "item", "character", "18/76", "heavy"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=4) | st.just("value"), inner, max_size=3)
    ),
    max_leaves=6,
)


def places_in(value):
    """Every (container, key) in some JSON."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def damage(data, document):
    """Put any JSON at all in one place in a document."""
    places = list(places_in(document))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = data.draw(json_values)
    return document
