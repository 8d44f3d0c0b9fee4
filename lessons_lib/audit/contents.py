"""Get at what a column holds, even if stray text or a unit has made pandas store it all as text."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from lessons_lib import columns
from lessons_lib._validation import as_floats
from lessons_lib.audit import periods
from lessons_lib.audit.table import Column
from lessons_lib.reading import numerals

SAMPLE = 1000  # cells are enough to show how a column is written


def read(frame: pd.DataFrame) -> Iterator[Column]:
    """Each column of the table in turn."""
    plain = frame.reset_index(drop=True)
    plain.attrs = {}  # pandas would copy these at every step
    for place, (label, cells) in enumerate(plain.items()):
        if cells.dtype == object:  # a cell may hold a list, which cannot be counted as it is
            cells = cells.map(lambda cell: cell if isinstance(cell, Hashable) else str(cell))
        numbers = _numbers(cells)
        kind = columns.kinds((cells if numbers is None else numbers).to_frame()).item()
        yield Column(label, place, kind, cells, as_floats([] if numbers is None else numbers))


def join(new: list[Column], old: list[Column]) -> None:
    """Give each column its namesake in the reference. Repeated names pair off in order."""
    namesakes = defaultdict(list)
    for column in old:
        namesakes[column.label].append(column)
    for column in new:
        if namesakes[column.label]:
            column.before = before = namesakes[column.label].pop(0)
            if periods.are_periods(column, before):
                column.kind = before.kind = columns.DATE
            if column.has_numbers and before.has_numbers:
                column.numbers = np.append(column.numbers, before.numbers)
                # A short or broken column is a poor guide to what it was meant to hold.
                column.kind = column.kind if before.kind == columns.EMPTY else before.kind


def _numbers(cells: pd.Series) -> pd.Series | None:
    """The column as numbers, or None if it holds something else. Durations become seconds."""
    if cells.dtype.kind in "iuf":
        return cells
    if cells.dtype.kind == "m":
        return cells / pd.Timedelta("1s")
    if cells.dtype.kind not in "OU" or isinstance(cells.dtype, pd.CategoricalDtype):
        return None
    text = cells.dropna().head(SAMPLE).astype(str).drop_duplicates()
    decimal = numerals.decimal_mark(text) or "."
    if numerals.are_codes(text) or not numerals.are_mostly_numbers(cells, decimal):
        return None
    return numerals.parse(cells, decimal)
