"""Columns that say which period a row is from. In next month's file they are meant to differ."""

import re
import string

import numpy as np
import pandas as pd

from lessons_lib import columns
from lessons_lib.audit.table import Column

# A name is not enough, since "week" may hold a dose. Every value must fit as well.
_NUMBERED = {
    r"year|yr": range(1900, 2101),
    r"quarter|qtr": range(1, 5),
    r"month|mon": range(1, 13),
    r"week|wk": range(54),
    r"day|doy": range(1, 367),
}
_YEAR_AND_MONTH = [100 * year + month for year in range(1900, 2101) for month in range(1, 13)]
_MONTHS = pd.date_range("2001", periods=12, freq="MS").month_name()
_NAMED = [_MONTHS, _MONTHS.str[:3], ["Q1", "Q2", "Q3", "Q4"]]


def are_periods(new: Column, old: Column) -> bool:
    """Whether a column holds years, months or the like, written one way in both tables."""
    if not (new.has_numbers and old.has_numbers):
        labels = pd.concat([new.cells.astype("str"), old.cells.astype("str")]).dropna()
        return len(labels) > 0 and any(labels.isin(names).all() for names in _NAMED)
    words = [word.rstrip(string.digits) for word in columns.words_in(new.label)]
    allowed = [
        numbers
        for name, numbers in _NUMBERED.items()
        if any(re.fullmatch(name, word) for word in words) and "per" not in words
    ]
    values = pd.Series(np.append(new.numbers, old.numbers)).dropna().unique()
    return len(values) > 0 and any(
        np.isin(values, fit).all() for fit in [*allowed, _YEAR_AND_MONTH]
    )
