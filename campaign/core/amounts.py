"""Numbers, weights and distances as people type them, and as we show them."""

import re
import unicodedata
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from math import prod

from campaign.core.errors import Refused, quoted

ZERO = Decimal(0)
PLACES = 4  # enough for an ounce, 0.0625 lb
LONGEST_AMOUNT = 40
LONGEST_SUM = 200

POUNDS_IN = {
    **dict.fromkeys(["", "lb", "lbs", "pound", "pounds", "#"], Decimal(1)),
    **dict.fromkeys(["cn", "cns", "coin", "coins", "gp", "gpw"], Decimal("0.1")),
    **dict.fromkeys(["oz", "ounce", "ounces"], Decimal("0.0625")),
    **dict.fromkeys(["kg", "kgs", "kilo", "kilos", "kilogram", "kilograms"], Decimal("2.20462262")),
}
FEET_IN = {
    **dict.fromkeys(["", "ft", "foot", "feet", "'"], Decimal(1)),
    **dict.fromkeys(["yd", "yds", "yard", "yards"], Decimal(3)),
    **dict.fromkeys(["m", "meter", "meters", "metre", "metres"], Decimal("3.2808399")),
}
GOLD_IN = {
    "pp": Decimal(5),
    "gp": Decimal(1),
    "ep": Decimal("0.5"),
    "sp": Decimal("0.1"),
    "cp": Decimal("0.01"),
}

_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "⁄": "/", "’": "'", "′": "'", "”": '"', "″": '"'})
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d+) ?/ ?(\d+)", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)
_ONE_MARK = re.compile(r"[1-9]\d{0,2}[,.]\d{3}", re.ASCII)
_DECIMAL = re.compile(r"(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d\d?)?", re.ASCII)
_UNIT = re.compile(r"(.*?[\d.]) ?([a-z#']*)\.?")
_METAL = re.compile(r"(platinum|gold|electrum|silver|copper)(?: pieces?|s)?")
_NEXT_COIN = re.compile(r"(?<=[pgesc]p)[ ,+]*(?:and )?(?=\d)")
_FEET_AND_INCHES = re.compile(r"(\d+) ?(?:'|ft|feet) ?(\d+) ?(?:\"|''|in|inches)?", re.ASCII)


def _tidy(text: str, longest: int = LONGEST_AMOUNT) -> str:
    if len(text.strip()) > longest:
        raise Refused(f"{quoted(text)} is too long to be a number.")
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text.translate(_TYPOGRAPHY))
    return " ".join(unicodedata.normalize("NFKC", spaced).translate(_TYPOGRAPHY).lower().split())


def rounded(amount: Decimal, places: int = PLACES) -> Decimal:
    return Decimal(plain(amount.quantize(Decimal(10) ** -places, ROUND_HALF_UP)))


def _decimal_or_thousands(digits: str, *, whole: bool) -> Decimal:
    """Reads a number such as 1,250 or 1.250, whose one mark can be read both ways."""
    small, large = Decimal(digits.replace(",", ".")), Decimal(re.sub("[,.]", "", digits))
    if whole and ("," in digits or small != int(small)):
        return large
    if not whole and "." in digits:
        return small
    raise Refused(f"{quoted(digits)} could mean {plain(small)} or {large}. Write one of those.")


def parse_number(text: str, *, whole: bool = False) -> Decimal:
    """Read 1.5, 1,5, 1 1/2, ½ or 1,234.5. In a `whole` number, 5,000 can only be thousands."""
    tidy = _tidy(text)
    sign = -1 if tidy.startswith("-") else 1
    digits = tidy[1:].strip() if tidy.startswith(("+", "-")) else tidy
    if (match := _FRACTION.fullmatch(digits)) and int(match[3]):
        value = Decimal(match[1] or 0) + Decimal(match[2]) / Decimal(match[3])
    elif _ONE_MARK.fullmatch(digits):
        value = _decimal_or_thousands(digits, whole=whole)
    elif match := _GROUPED.fullmatch(digits):
        value = Decimal(digits.replace(match[1], "").replace(",", "."))
    elif _DECIMAL.fullmatch(digits):
        value = Decimal(digits.replace(",", "."))
    else:
        raise Refused(f"{quoted(text)} is not a number.")
    if value >= 10**12:
        raise Refused(f"{quoted(text)} is too large.")
    return rounded(sign * value)


def parse_count(text: str) -> int:
    value = parse_number(text, whole=True)
    if value != int(value) or "/" in _tidy(text):  # a level of 3/3 is not 1
        raise Refused(f"{quoted(text)} is not a whole number.")
    return int(value)


def parse_points(text: str) -> int:
    """Experience, as a number or as a sum such as 7,514 gp + 3 × 25."""
    bare = re.sub(r"(?<=[\d ])(?:xp|gp)\b", "", _tidy(text, LONGEST_SUM)).strip()
    terms = [re.split("[x×*]", term) for term in re.split(r"(?<=\d) ?(?=[-+])", bare)]
    if not all(re.fullmatch(r"[-+\d., ']*\d ?", part) for term in terms for part in term):
        raise Refused(f"{quoted(text)} is not a number, or a sum such as 7514+3*25.")
    return sum(prod(map(parse_count, term)) for term in terms)


def measure(text: str, units: dict[str, Decimal], assumed: str, hint: str) -> Decimal:
    match = _UNIT.fullmatch(_tidy(text))
    if not match or match[2] not in units:
        raise Refused(f"{quoted(text)} is not {hint}.")
    factor = units[match[2] or assumed]
    amount = parse_number(match[1]) * factor
    # Metric amounts do not convert exactly, so they are rounded once, here, where it shows.
    return rounded(amount, PLACES if factor == rounded(factor) else 2)


def parse_weight(text: str, unit: str = "") -> Decimal:
    """Pounds, from text in pounds, kilograms, ounces or coins; `unit` is for bare numbers."""
    return measure(text, POUNDS_IN, unit, "a weight. Try 2.5, 1/2, 3 kg or 40 cn")


def parse_feet(text: str) -> Decimal:
    if match := _FEET_AND_INCHES.fullmatch(_tidy(text)):
        return rounded(parse_number(match[1]) + parse_number(match[2]) / 12)
    return measure(text, FEET_IN, "", "a distance. Try 10, 7.5 ft or 3 m")


def parse_gold(text: str) -> Decimal:
    """Gold pieces, from a price in any coins. In a price, 1,500 can only be thousands."""
    said = _METAL.sub(lambda metal: f"{metal[1][0]}p", _tidy(text))
    if said == "free":
        return ZERO
    parts = _NEXT_COIN.split(said)
    if parts[1:] and parts[-1].endswith("p"):  # such as 2 gp 5 sp
        return sum(map(parse_gold, parts), ZERO)
    match = _UNIT.fullmatch(said)
    if not match or (match[2] or "gp") not in GOLD_IN:
        raise Refused(f"{quoted(text)} is not a value. Try 50, 1,500 gp or 5 sp.")
    return rounded(parse_number(match[1], whole="," in text) * GOLD_IN[match[2] or "gp"])


def as_stored(amount: Decimal) -> Decimal:
    """The amount, without the decimal places that the database would drop."""
    return amount.quantize(Decimal(1).scaleb(-PLACES), ROUND_DOWN)


def plain(amount: Decimal | int) -> str:
    """Every digit and no more: 75, 1.75, never 75.00 or 1E+2."""
    text = f"{amount:f}" if isinstance(amount, Decimal) else str(amount)
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text


def grouped(amount: Decimal | int) -> str:
    """The amount as text, with commas between the thousands."""
    return f"{Decimal(plain(amount)):,f}".replace("-", "−")


def signed(amount: Decimal | int) -> str:
    return f"{'−' if amount < 0 else '+'}{plain(amount).lstrip('-')}" if amount else "0"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
