from campaign.importing.detect import read_file
from campaign.importing.reading import Choices
from campaign.sheets.load import Jumper


def read(data, **choices):
    return read_file(data if isinstance(data, bytes) else data.encode(), Choices(**choices))


def figures(found):
    jumper = Jumper.of(found.sheet)
    own = {name: getattr(found.sheet, name) for name in found.sheet.__slots__}
    return own | {"load": float(jumper.load), "armor": jumper.burden.armor, "role": found.role}


def assert_reads(data, *expected, **choices):
    """Each of `expected` has some of the figures of one character."""
    found = read(data, **choices).found
    assert len(found) == len(expected)
    got = [{key: figures(f)[key] for key in keys} for f, keys in zip(found, expected, strict=True)]
    assert got == list(expected)


def warnings(data, **choices):
    return " ".join(read(data, **choices).important)
