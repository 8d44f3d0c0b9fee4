"""Get at a column's numbers, even if stray text has made pandas store them all as text."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from lessons_lib import columns
from lessons_lib.inputs import Floats, as_floats
from lessons_lib.reading import numerals


class Column(NamedTuple):
    """A column's kind, its numbers if it has any, and the positions of any text among them."""

    label: Hashable
    kind: str
    values: Floats | None = None
    stray_rows: tuple[int, ...] = ()


def read(cells: pd.Series) -> Column:
    """What the column holds. Durations are measured in seconds."""
    stray: tuple[int, ...] = ()
    if cells.dtype == object:  # a cell may hold a list, which cannot be counted as it is
        cells = cells.map(lambda cell: cell if isinstance(cell, Hashable) else str(cell))
    if cells.dtype.kind == "m":
        cells = cells / pd.Timedelta("1s")
    elif cells.dtype.kind in "OU" and not isinstance(cells.dtype, pd.CategoricalDtype):
        text = cells.dropna().head(1000).astype(str).drop_duplicates()
        decimal = numerals.decimal_mark(text) or "."
        if not numerals.are_codes(text) and numerals.are_mostly_numbers(cells, decimal):
            numbers = numerals.parse(cells, decimal)
            unread = np.flatnonzero(numbers.isna().to_numpy() & cells.notna().to_numpy())
            is_blank = cells.iloc[unread].astype(str).str.strip().eq("").to_numpy(dtype=bool)
            cells, stray = numbers, tuple(unread[~is_blank].tolist())
    kind = columns.kinds(cells.to_frame()).item()
    if kind in (columns.MEASUREMENT, columns.NUMERIC_CATEGORY):
        return Column(cells.name, kind, as_floats(cells), stray)
    return Column(cells.name, kind)
