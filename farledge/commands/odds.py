import json
import shlex
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from campaign.core.amounts import plain, signed
from campaign.core.errors import Refused, explain, quoted
from campaign.core.questions import BLANK, WEIGHT, Question
from campaign.gear.catalog import Catalog
from campaign.importing.detect import LARGEST_FILE, decode, read_file
from campaign.importing.formats.character_file import character_data
from campaign.importing.formats.tables import column_key
from campaign.importing.reading import Reading
from campaign.importing.vocabulary import meaning_of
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
    rows += [(modifier.reason, signed(modifier.amount)) for modifier in plan.modifiers]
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
        columns[title] = meaning or BLANK
    return columns


def _answers(pairs: Sequence[str]) -> dict[str, str]:
    for pair in (pair for pair in pairs if "=" not in pair):
        raise Refused(f"{quoted(pair)} should look like QUESTION=ANSWER, as in weight-anvil=50.")
    return {
        key.strip().lower(): answer.strip() for key, _, answer in (p.partition("=") for p in pairs)
    }


def _flags(question: Question) -> Iterator[str]:
    def flag(answer: str) -> str:
        return f"  --answer {shlex.quote(f'{question.key}={answer}')}"

    is_a_weight = question.takes == WEIGHT
    yield f"What does this weigh, in lb? {question.text}" if is_a_weight else question.text
    yield from [f"  {question.fault}"] if question.fault else []
    yield from (f"{flag(answer)}  ({words})" for answer, words in question.options.items())
    if question.takes:
        yield flag(question.suggestion or ("0" if is_a_weight else question.takes.upper()))


def _read(file: Path, known: Catalog, answers: dict[str, str], columns: dict[str, str]) -> Reading:
    data = _start_of(file, LARGEST_FILE)
    answers |= {column_key(title): meaning for title, meaning in columns.items()}
    reading = read_file(data, known, answers)
    for title in columns:
        if column_key(title) not in map(column_key, reading.columns):
            raise Refused(f"No column is called {quoted(title)}.")
    if questions := reading.open_questions:
        print(*(line for each in questions for line in _flags(each)), sep="\n", file=sys.stderr)
        raise Refused("The file leaves that in question. Add one of the flags for each.")
    return reading


def odds(
    file: Path,
    kind: JumpStyle,
    gap: str,
    rules: str,
    options: list[str],
    as_json: bool,
    read_as: str | None = None,
    columns: Sequence[str] = (),
    answers: Sequence[str] = (),
) -> None:
    chosen = _options(options)
    try:
        feet = TypeAdapter(Gap).validate_python(gap)
        counting = {name: chosen.pop(name) for name in Carrying.__slots__ if name in chosen}
        carrying = TypeAdapter(Carrying).validate_python(counting)
    except ValidationError as error:
        raise Refused(explain(error)) from None
    rule, said = with_options(_rule(rules), chosen), _answers(answers)
    said |= {"table": read_as} if read_as else {}
    reading = _read(file, Catalog(carrying.encumbrance), said, _columns(columns))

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
        data[-1]["sheet"] = character_data(found.sheet, found.role)
    print(json.dumps(data, indent=2) if as_json else "\n".join(lines))
    for what in reading.unused:
        print(f"Not used. {what}", file=sys.stderr)
