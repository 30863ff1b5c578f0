"""What typed dice will do, in words, and what else they may have been meant as."""

from dataclasses import replace

from campaign.core.dice.notation import MOST_ROLLS, Line, Notation, Pool

TARGETS = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}"}


def _scale(part: Pool | Notation) -> str:
    times = f" times {part.multiplier:,}" if part.multiplier > 1 else ""
    share = " halved" if part.divisor == 2 else f" divided by {part.divisor:,}"
    return times + (f"{share} (rounded down)" if part.divisor > 1 else "")


def _one_die(sides: int) -> str:
    return "one die with 66 sides" if sides == 66 else f"a d{sides}"


def _pool(pool: Pool) -> str:
    dice = f"{pool.count} d{pool.sides}s"
    if pool.keep < pool.count:
        number = f" {pool.keep}" if pool.keep > 1 else ""
        dice = f"the {'lowest' if pool.keeps_lowest else 'highest'}{number} of {dice}"
    else:
        dice = f"the sum of {dice}" if pool.count > 1 else _one_die(pool.sides)
    return dice + _scale(pool)


def _roll(dice: Notation) -> str:
    terms = [(pool.sign, _pool(pool)) for pool in dice.pools]
    terms += [(dice.bonus, f"{abs(dice.bonus):,}")] if dice.bonus else []
    total = " ".join(f"{'plus' if sign > 0 else 'minus'} {term}" for sign, term in terms)
    scale = f", all{_scale(dice)}" if _scale(dice) and len(terms) > 1 else _scale(dice)
    target = f", needing {TARGETS[dice.comparison].format(dice.target)}" if dice.comparison else ""
    return total.removeprefix("plus ") + scale + target


def in_words(line: Line) -> str:
    runs = (f"{n} rolls of {_roll(dice)}" if n > 1 else _roll(dice) for dice, n in line.runs)
    words = "; then ".join(runs)
    return f"{words[0].upper()}{words[1:]}."


def other_readings(line: Line) -> list[str]:
    """Spellings for what people often mean, when they type what means something else."""
    dice, *others = line.rolls
    pool, *more = dice.pools
    if others or more or pool.is_scaled or pool.sign < 0 or dice.divisor > 1:
        return []
    if pool == Pool(1, 66, 1) and dice == Notation((pool,), 0, 1, dice.comparison, dice.target):
        return [str(dice).removeprefix("1")]
    one = replace(dice, pools=(Pool(1, pool.sides, 1),), multiplier=1)
    # Several dice against a target that one could meet, or d20s, which are seldom added up.
    is_for_one = dice.target <= pool.sides + dice.bonus and pool.count > 3
    is_repeat = pool.sides == 20 or (dice.comparison and is_for_one)
    times = pool.count * dice.multiplier
    if is_repeat and pool.keep == pool.count and 1 < times <= MOST_ROLLS:
        return [str(Line((one,) * times))]
    return []
