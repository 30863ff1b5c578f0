"""Progress in a terminal. It shows after a second, and never in a file or a pipe."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tqdm import tqdm

from campaign.core.progress import Progress, reporting_to

OPTIONS: dict[str, Any] = {"unit": "", "leave": False, "delay": 1, "disable": None}


@contextmanager
def showing_progress() -> Iterator[None]:
    bar: Any = None

    def show(progress: Progress) -> None:
        nonlocal bar
        if bar is None or bar.desc != progress.doing:
            shown.close()
            bar = tqdm(None, progress.doing, progress.total, **OPTIONS)
            bar.desc = progress.doing  # which a disabled bar would not keep
            shown.callback(bar.close)
        bar.update(progress.done - bar.n)

    with ExitStack() as shown, reporting_to(show):
        yield
