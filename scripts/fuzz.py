"""Fuzz the file readers or the dice notation: `python -m scripts.fuzz TARGET [LIBFUZZER OPTION…]`.

It needs `pip install atheris`. Anything but a result or a refusal stops it.
"""

import sys

import atheris
from pydantic import TypeAdapter

with atheris.instrument_imports(include=["campaign"]):
    from campaign.core.dice.labels import Misspelled
    from campaign.core.dice.reading import parse_line, parse_roll
    from campaign.core.dice.released import readings
    from campaign.core.dice.words import in_words, other_readings
    from campaign.core.errors import Refused
    from campaign.core.questions import Asker
    from campaign.importing.detect import read_file
    from campaign.importing.merging import LastImported, merged
    from campaign.importing.reading import Reading
    from campaign.sheets.load import Jumper
    from jumps.dice.throwing import throw_each
    from jumps.proof.faces import seeded_faces

READING = TypeAdapter(Reading)


def files(data: bytes) -> None:
    try:
        reading = read_file(data)
    except Refused:
        return
    assert READING.validate_json(READING.dump_json(reading, by_alias=True)) == reading
    for found in reading.found:
        assert Jumper.of(found.sheet).load >= 0
        last = LastImported.read(LastImported(found.sheet).and_then(found).data)
        assert merged(found.sheet, found, last, Asker()) == found.sheet


def dice(data: bytes) -> None:
    text = data.decode(errors="replace")
    try:
        line = parse_roll(text).line
    except Misspelled as fault:
        offers = list(fault.spellings)
    except Refused:
        return
    else:
        recorded = parse_line(str(line))
        assert in_words(line)
        first, second = (
            throw_each(each, seeded_faces("", data.hex())) for each in (line, recorded)
        )
        assert first == second
        offers = other_readings(line)
    for offer in [*offers, *readings(text)[:-1]]:
        parse_roll(offer)


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], *sys.argv[2:]], {"files": files, "dice": dice}[sys.argv[1]])
    atheris.Fuzz()
