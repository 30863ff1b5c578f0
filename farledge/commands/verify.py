from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

from jumps.proof import verify as proof


def verify(file: Path, against: Path | None, receipts: list[str]) -> None:
    with ExitStack() as files:
        lines = proof.read_lines(files.enter_context(file.open("rb")))
        earlier = proof.read_lines(files.enter_context(against.open("rb"))) if against else None
        watched = files.enter_context(
            tqdm(lines, unit=" entries", delay=1, leave=False, disable=None)
        )
        report = proof.verify(watched, against=earlier, receipts=receipts)
    print(*report.lines(), sep="\n")
