"""A progress bar that leaves nothing behind, so that a re-run's outputs match the stored ones."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from IPython.display import DisplayHandle

Item = TypeVar("Item")
_BLANK = {"text/plain": ""}


def progress(items: Iterable[Item], total: int) -> Iterator[Item]:
    """Pass the items on, and show how many of `total` are done."""
    line = DisplayHandle()
    line.display(_BLANK, raw=True)  # nbval compares this first state and ignores the updates
    shown = 0.0
    try:
        for done, item in enumerate(items, start=1):
            if time.monotonic() - shown > 0.2:
                bar = ("█" * (20 * done // total)).ljust(20, "░")
                line.update({"text/plain": f"{bar} {done} of {total}"}, raw=True)
                shown = time.monotonic()
            yield item
    finally:
        line.update(_BLANK, raw=True)
