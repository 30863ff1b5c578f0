"""Reading dice as people type them, by `grammar.lark`. What is typed is rolled, or refused."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple, NoReturn

from lark import Lark, Token, UnexpectedInput

from campaign.core.dice import arithmetic
from campaign.core.dice.labels import DICE, UNIT, Misspelled, check_label
from campaign.core.dice.notation import (
    LARGEST_MULTIPLIER,
    LARGEST_NUMBER,
    LARGEST_TARGET,
    MOST_DICE,
    MOST_ROLLS,
    MOST_SIDES,
    Line,
    Notation,
    Pool,
)
from campaign.core.errors import Refused, quoted
from campaign.core.value_types import NAME_LENGTH, printable

LONGEST_TEXT = 1000
LONGEST_IN_FULL = 800  # so that a call's dice can be read back from its entry
DEEPEST = 10
MOST_CORRECTIONS = 4  # in one offer
TENS_AND_UNITS = Notation((Pool(1, 6, 1, multiplier=10), Pool(1, 6, 1)))
NO_DICE = "there are no dice. For example: 2d6+1, d%<=25 or 2 in 6"
# One character for one, so that a place in the tidied text is the same place in what was typed.
_TIDY = str.maketrans("−–×＋", "--x+")
_SIGNS = {"≥": ">=", "≤": "<="}
# How other tools begin a line, and how Farledge would.
_REARRANGED = (
    (r"(?:[/!.](?:rr|multiroll) )?([0-9]+) ([0-9]*d[0-9%].*)", r"\1x \2"),
    (r"\[\[(.*)\]\](.*)", r"\1\2"),
    (rf"\(?([^\W\d].*?)[):]? ({DICE}.*)", r"\2 \1"),
)
Node = Any  # a part of the grammar, whose children are further parts and tokens


class Typed(NamedTuple):
    line: Line
    label: str = ""
    is_unseen: bool = False  # it began with /gr or the like


@cache
def _parser() -> Lark:
    return Lark.open(
        "grammar.lark", rel_to=__file__, start="line", parser="lalr", propagate_positions=True
    )


class _Reader:
    """Turns the parts of the grammar into values. Each method is named for its part."""

    def __init__(self, typed: str) -> None:
        self.typed, self.command = typed, ""
        self.versus: Token | None = None

    def refuse(self, place: int | None, cause: str, meant: Iterable[str] = ()) -> NoReturn:
        before, after = self.typed[:place].strip(), self.typed[place:].strip()
        before = before if len(before) <= 30 else f"…{before[-30:]}"
        where = f"At {quoted(after)}" if after else f"After {quoted(before)}"
        raise Misspelled(f"{where}: {cause}", meant)

    def refuse_the_start(self, place: int, cause: str) -> NoReturn:
        text = re.sub(r"^[/!.](?!rr|mu)\w+ ", "", self.typed)
        command = self.typed.removesuffix(text)
        found = ((re.fullmatch(old, text, re.IGNORECASE), new) for old, new in _REARRANGED)
        self.refuse(place, cause, [command + match.expand(new) for match, new in found if match])

    def within(self, token: Token, least: int, most: int, what: str, example: str) -> int:
        if not least <= (value := int(re.sub("[^0-9-]", "", token))) <= most:
            bounds = f"{what} must be from {least:,} to {most:,}."
            self.refuse(token.start_pos, f"{bounds} For example: {example}")
        return value

    def worked_out(self, place: int | None, step: Callable[..., Notation], *of: Any) -> Notation:
        try:
            return step(*of)
        except Refused as refusal:
            self.refuse(place, str(refusal))

    def pool(self, node: Node) -> Notation:
        many, d, faces, keeping, number = node.children
        count = self.within(many, 1, MOST_DICE, "the number of dice", "3d6") if many else 1
        faces = faces.update(value="100") if faces == "%" else faces
        sides = self.within(faces, 1, MOST_SIDES, "the number of sides", "2d6")
        if (
            many
            and many.end_pos < d.start_pos
            and re.search("[-+*] ?$", self.typed[: many.start_pos])
        ):
            before, after = self.typed[: many.end_pos], self.typed[d.start_pos :]
            cause = f"is {many} a number, or how many dice?"
            self.refuse(many.start_pos, cause, [f"{before}, {after}", before + after])
        if not (many or keeping) and faces == "66":
            return TENS_AND_UNITS
        keep, is_low = self.kept(count, keeping, number) if keeping else (count, False)
        return Notation((Pool(count, sides, keep, is_low and keep < count),))

    def kept(self, count: int, keeping: Token, number: Token | None) -> tuple[int, bool]:
        is_dropping, is_low = keeping[0] in "dD", "l" in keeping.lower()
        if is_dropping and count == 1:
            self.refuse(keeping.start_pos, "that would drop the only die. For example: 4d6dl1")
        if is_dropping:
            bounds = (1, count - 1, "the number to drop", "4d6dl1")
            return count - (self.within(number, *bounds) if number else 1), not is_low
        return self.within(
            number, 1, count, "the number to keep", "4d6kh3"
        ) if number else 1, is_low

    def factor(self, node: Node, depth: int) -> Notation:
        if node.data == "pool":
            return self.pool(node)
        if node.data == "number":
            return Notation(
                (), self.within(node.children[0], 0, LARGEST_NUMBER, "a number", "2d6+1")
            )
        if depth == DEEPEST:
            cause = f"brackets can nest {DEEPEST} deep. For example: (2d6+1)*10"
            self.refuse(node.meta.start_pos, cause)
        return self.whole(node.children[0], depth + 1)

    def divided(self, dice: Notation, number: Token) -> Notation:
        divisor = self.within(number, 1, LARGEST_MULTIPLIER, "the divisor", "6d6/2")
        return self.worked_out(number.start_pos, arithmetic.divided, dice, divisor)

    def product(self, node: Node, depth: int) -> Notation:
        first, *others = node.children
        dice = self.factor(first, depth)
        for other in others:
            if other.data == "divisor":
                dice = self.divided(dice, other.children[0])
            else:
                by = self.factor(other, depth)
                dice = self.worked_out(other.meta.start_pos, arithmetic.multiplied, dice, by)
        return dice

    def sum(self, node: Node, depth: int) -> Notation:
        signs, products = node.children[1::2], node.children[::2]
        if signs and not depth:
            self.check_last_term(node, products[-1])
        dice = self.product(products[0], depth)
        for sign, product in zip(signs, products[1:], strict=True):
            term, place = self.product(product, depth), product.meta.start_pos
            dice = self.worked_out(place, arithmetic.added, dice, term, int(f"{sign}1"))
        return dice

    def check_last_term(self, total: Node, last: Node) -> None:
        """Tools disagree about 2d6+1*10, so it is neither."""
        first, *others = last.children
        if others and first.data != "group" and others[-1].data in ("number", "divisor"):
            spans = (
                (total.meta.start_pos, first.meta.end_pos),
                (last.meta.start_pos, last.meta.end_pos),
            )
            meant = [f"{self.typed[:a]}({self.typed[a:b]}){self.typed[b:]}" for a, b in spans]
            cause = "that could apply to the whole sum, or only to its last term."
            self.refuse(first.meta.end_pos, cause, meant)

    def whole(self, node: Node, depth: int) -> Notation:
        total, multiplier, divisor = node.children
        dice = self.sum(total, depth)
        if multiplier:
            by = self.within(multiplier, 1, LARGEST_MULTIPLIER, "the multiplier", "3d6x10")
            dice = self.worked_out(
                multiplier.start_pos, arithmetic.multiplied, dice, Notation((), by)
            )
        return self.divided(dice, divisor) if divisor else dice

    def target(self, node: Node, dice: Notation) -> Notation:
        sign, number = node.children
        self.versus = sign if sign.type == "VERSUS" and "dc" not in sign.lower() else None
        comparison = ">=" if sign.type == "VERSUS" else _SIGNS.get(sign, sign.replace(" ", ""))
        target = self.within(number, -LARGEST_TARGET, LARGEST_TARGET, "the target", "d20>=12")
        return replace(dice, comparison=comparison, target=target)

    def edge(self, token: Token, roll: Node, dice: Notation) -> Notation:
        """Advantage or disadvantage: a second d20."""
        (first, *others), is_low = dice.pools, "dis" in token.lower()
        if first != Pool(1, 20, 1) or dice.comparison.startswith("<"):
            two = replace(first, count=2, keeps_lowest=is_low != dice.comparison.startswith("<"))
            before, after = self.typed[: roll.meta.start_pos], self.typed[roll.meta.end_pos :]
            meant = [f"{before}{replace(dice, pools=(two, *others))}{after}"] * (first.count == 1)
            cause = "that is for one d20 that must roll high. Say which die to keep, as in 2d20kl1."
            self.refuse(token.start_pos, cause, meant)
        return replace(dice, pools=(Pool(2, 20, 1, is_low), *others))

    def roll(self, node: Node) -> Notation:
        if node.data == "chance":
            chances = self.within(node.children[0], 0, MOST_SIDES, "the chance", "2 in 6")
            sides = self.within(node.children[1], 1, MOST_SIDES, "the number of sides", "2 in 6")
            return Notation((Pool(1, sides, 1),), comparison="<=", target=chances)
        whole, *others = node.children
        if not (dice := self.whole(whole, 0)).pools:
            self.refuse_the_start(node.meta.start_pos, NO_DICE)
        for other in sorted(others, key=lambda other: isinstance(other, Token)):
            dice = (
                self.edge(other, node, dice)
                if isinstance(other, Token)
                else self.target(other, dice)
            )
        return dice

    def rolls(self, node: Node) -> Line:
        rolls: list[Notation] = []
        for repeat in node.children:
            times, roll = repeat.children
            self.versus = None
            count = self.within(times, 1, MOST_ROLLS, "a repeat", "6x d20>=15") if times else 1
            rolls += [self.roll(roll)] * count
            if len(rolls) > MOST_ROLLS or sum(each.count for each in rolls) > MOST_DICE:
                most = f"one line can have at most {MOST_ROLLS} rolls and {MOST_DICE} dice."
                self.refuse(repeat.meta.start_pos, f"{most} For example: 6x d20>=15")
        if len(str(line := Line(tuple(rolls)))) > LONGEST_IN_FULL:
            cause = f"written in full, dice can have {LONGEST_IN_FULL} characters."
            self.refuse(0, f"{cause} For example: 10d6+10d8")
        return line

    def label(self, line: Line, end: int) -> str:
        notes = [note.strip() for note in re.findall(r"\[(.*?)\]", self.typed[:end])]
        words, mark, comment = self.typed[end:].partition("#")
        checked = ", ".join(filter(None, [*notes, words.strip()]))
        label = ", ".join(filter(None, [*notes, self.typed[end:].removeprefix("#").strip()]))
        if len(label) > NAME_LENGTH:
            cause = f"a label can have at most {NAME_LENGTH} characters."
            self.refuse(end, f"{cause} For example: 1d6<=2 listen")
        try:
            is_spaced = not words or self.typed[end - 1] in " ]"
            check_label(line, checked.translate(_TIDY), is_spaced=is_spaced)
            if notes:  # what is a fault only at the start of a label
                check_label(line, words.strip().translate(_TIDY), is_spaced=is_spaced)
        except Misspelled as fault:
            meant = (f"{self.command}{each} {mark}{comment}".strip() for each in fault.spellings)
            raise Misspelled(fault.cause, meant) from None
        # "vs 3 goblins" has no target.
        is_count = line.rolls[-1].target < 10 or re.match(UNIT, words, re.IGNORECASE)
        if self.versus and words[:1].isalpha() and is_count:
            place = self.versus.start_pos
            both = (f"{self.command}{line} {label}", f"{self.typed[:place]}# {self.typed[place:]}")
            self.refuse(place, "is that a target, or part of the label?", both)
        return label

    def line(self) -> Typed:
        try:
            command, rolls, rest = _parser().parse(self.typed.translate(_TIDY)).children
        except UnexpectedInput as error:
            self.refuse_unreadable(error)
        self.command = str(command or "")
        line = self.rolls(rolls)
        label = self.label(line, len(self.typed) - len(str(rest or "")))
        return Typed(line, label, self.command[1:2].lower() in ("g", "b"))

    def refuse_unreadable(self, error: UnexpectedInput) -> NoReturn:
        is_cut_short = getattr(error, "token", None) == ""
        place = len(self.typed) if is_cut_short else error.pos_in_stream or 0
        before = self.typed[:place].rstrip()
        if re.search(r"(?<![^\W\d])[dD]$", before):
            self.refuse(place, "the number of sides is missing. For example: 2d6")
        if self.typed.count("(") != self.typed.count(")"):
            self.refuse(place, "a bracket has no partner. For example: (2d6+1)*10")
        self.refuse_the_start(place, "dice or a number should come here. For example: 2d6+1")


def _readable(spelling: str) -> str:
    """An offer, with its own faults put right in turn. Blank if that leads nowhere."""
    for _ in range(MOST_CORRECTIONS):
        try:
            _Reader(spelling := " ".join(spelling.split())).line()
        except Misspelled as fault:
            if not fault.spellings:
                break
            spelling = fault.spellings[0]
        else:
            return spelling if len(spelling) <= LONGEST_TEXT else ""
    return ""


@lru_cache(maxsize=1024)
def parse_roll(text: str) -> Typed:
    """Whatever can be typed in the dice box."""
    if len(text) > LONGEST_TEXT:
        raise Refused(f"Dice can have at most {LONGEST_TEXT:,} characters. For example: 2d6+1")
    if not text.strip():
        raise Refused("Type some dice. For example: 2d6+1")
    try:
        return _Reader(" ".join(printable(text).split())).line()
    except Misspelled as fault:
        offers = dict.fromkeys(filter(None, map(_readable, fault.spellings)))
        raise Misspelled(fault.cause, offers) from None


def parse_line(text: str) -> Line:
    """Dice with nothing before or after them."""
    line, label, is_unseen = parse_roll(text)
    if label or is_unseen:
        raise Refused(f"At {quoted(label or text)}: only dice belong here. For example: 2d6+1")
    return line


def parse_notation(text: str) -> Notation:
    """The dice of a single roll."""
    first, *others = parse_line(text).rolls
    if others:
        raise Refused(f"At {quoted(text)}: only one roll belongs here. For example: 3d6+2")
    return first
