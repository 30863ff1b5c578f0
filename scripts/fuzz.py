"""Fuzz the file readers or the dice notation: `python -m scripts.fuzz TARGET [LIBFUZZER OPTION…]`.

It needs `pip install atheris`. Anything but a result or a refusal stops it.
"""

import sys
from contextlib import suppress

import atheris
from pydantic import TypeAdapter

with atheris.instrument_imports(include=["campaign"]):
    from campaign.files.detect import read_file
    from campaign.files.merging import Said, merged
    from campaign.files.reading import Reading
    from campaign.rules.errors import Refused
    from campaign.rules.load import Jumper
    from campaign.rules.notation import parse_notation, parse_roll

READING = TypeAdapter(Reading)


def files(data: bytes) -> None:
    try:
        reading = read_file(data)
    except Refused:
        return
    assert READING.validate_json(READING.dump_json(reading, by_alias=True)) == reading
    for found in reading.found:
        assert Jumper.of(found.sheet).load >= 0
        said = Said.read(Said(found.sheet).and_then(found).data)
        assert merged(found.sheet, found, said) == found.sheet


def dice(data: bytes) -> None:
    with suppress(Refused):
        notation, _ = parse_roll(data.decode(errors="replace"))
        assert parse_notation(str(notation)) == notation


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], *sys.argv[2:]], {"files": files, "dice": dice}[sys.argv[1]])
    atheris.Fuzz()
