import json
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from campaign.core.amounts import plain, signed
from campaign.core.errors import Refused, explain, quoted
from campaign.importing.detect import LARGEST_FILE, decode, read_file
from campaign.importing.headings import meaning_of
from campaign.importing.reading import Choices, Reading, TableKind, Unclear
from campaign.sheets.load import Carrying, Jumper
from jumps.rules.limits import Gap
from jumps.rules.odds import Odds, odds_data, odds_of, percent
from jumps.rules.plan import CannotJump, Plan, Terms, make_plan
from jumps.rules.rulefile import LARGEST_RULE, PRESETS, preset, read_rule, with_options
from jumps.rules.ruleset import JumpStyle, Options, RuleSet

BAR_WIDTH = 30
OPTIONS = (*Options.model_fields, *Carrying.__slots__)


def _start_of(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        return file.read(limit + 1)


def _rule(name: str) -> RuleSet:
    if name.lower() in PRESETS:
        return preset(name.lower())
    if not Path(name).exists():
        raise Refused(f"{quoted(name)} is neither a file nor a preset: {', '.join(PRESETS)}.")
    return read_rule(decode(_start_of(Path(name), 4 * LARGEST_RULE)))


def _options(pairs: list[str]) -> dict[str, str]:
    options = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise Refused(f"{quoted(pair)} should look like NAME=VALUE, as in exploding=true.")
        name = name.strip().lower().replace("-", "_")
        if name not in OPTIONS:
            raise Refused(f"{quoted(name)} is not an option. They are {', '.join(OPTIONS)}.")
        options[name] = value.strip().lower()
    return options


def _breakdown(plan: Plan, odds: Odds, gap: Decimal) -> Iterator[str]:
    rows = [(plan.basis, str(plan.dice))] if plan.basis else []
    rows += [(modifier.reason, signed(modifier.feet)) for modifier in plan.modifiers]
    rows.append(("Distance", plan.full_formula))
    width = max(len(reason) for reason, _ in rows)
    yield from (f"  {reason:<{width}}  {feet}" for reason, feet in rows)
    yield ""
    tallest = max(odds.distances.values())
    for distance, chance in odds.distances.items():
        mark = "clears" if distance >= gap else "save" if plan.calls_for_save(distance, gap) else ""
        bar = "#" * max(1, round(chance / tallest * BAR_WIDTH))
        yield f"  {plain(distance):>5} ft {percent(chance):>5}  {bar:<{BAR_WIDTH}}  {mark}".rstrip()
    yield ""
    for outcome, exact in odds.chances().items():
        yield f"  {outcome.capitalize():<8} {percent(Fraction(exact)):>5}  {exact}"


def _columns(pairs: Sequence[str]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        title, equals, meaning = (part.strip() for part in pair.rpartition("="))
        if not equals or (meaning and not meaning_of(meaning)[0]):
            raise Refused(
                f"{quoted(pair)} should give a column's title and then a usual heading, "
                "as in Gewicht=weight. With nothing after the sign, the column is ignored."
            )
        columns[title] = meaning
    return columns


def _read(file: Path, choices: Choices) -> Reading:
    try:
        reading = read_file(_start_of(file, LARGEST_FILE), choices)
    except Unclear as question:
        raise Refused(f"{question} (--read-as and --column say how to read a table.)") from None
    titles = set(map(str.casefold, reading.columns))
    for title in (title for title in choices.columns if title.casefold() not in titles):
        raise Refused(f"No column is called {quoted(title)}.")
    return reading


def odds(
    file: Path,
    kind: JumpStyle,
    gap: str,
    rules: str,
    options: list[str],
    as_json: bool,
    read_as: TableKind | None = None,
    columns: Sequence[str] = (),
) -> None:
    chosen = _options(options)
    try:
        feet = TypeAdapter(Gap).validate_python(gap)
        counting = {name: chosen.pop(name) for name in Carrying.__slots__ if name in chosen}
        carrying = TypeAdapter(Carrying).validate_python(counting)
    except ValidationError as error:
        raise Refused(explain(error)) from None
    rule, reading = (
        with_options(_rule(rules), chosen),
        _read(file, Choices(read_as, _columns(columns))),
    )

    data, lines = [], [f"A {kind} jump at {plain(feet)} ft, under the {rule.name} rule"]
    for found in reading.found:
        jumper, name = Jumper.of(found.sheet, carrying, role=found.role), found.sheet.name
        heading = f"\n{name}, carrying {plain(jumper.load)} lb: "
        try:
            plan = make_plan(jumper, rule, Terms(kind))
        except CannotJump as refusal:
            data.append(odds_data(name, jumper.load, str(refusal)))
            lines.append(f"{heading}no jump. {refusal}")
        else:
            data.append(odds_data(name, jumper.load, result := odds_of(plan, feet)))
            lines += [f"{heading}{percent(result.safe)} safe", *_breakdown(plan, result, feet)]
    print(json.dumps(data, indent=2) if as_json else "\n".join(lines))
    for verb, note, is_important in reading.account():
        print(f"{verb}: {note}{' This could change a jump.' * is_important}", file=sys.stderr)
    print(f"Read as {reading.source}.", file=sys.stderr)
