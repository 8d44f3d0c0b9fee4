"""Rows that speak about the table and are not part of it: totals, averages and notes."""

import re

import numpy as np
import pandas as pd

_TOTAL = re.compile(r"(?i)\b(?:(?:grand |sub[- ]?)?totals?|sum|summe|gesamt)\b")
_SUBTOTAL = re.compile(r"(?i)\b(?:grand |sub[- ]?)total")
_MEAN = re.compile(r"(?i)\b(?:average|avg|mean)\b")
_SUMMARY_STEMS = "total sum gesamt average avg mean median min max count sd std"
_SUMMARY = re.compile(rf"(?i)\b(?:sub)?(?:{_SUMMARY_STEMS.replace(' ', '|')})(?:s|me|imum)?\b")
_COMMENT = re.compile(r"#(?: |$)")
_FOOTNOTE = re.compile(r"(?i)#(?: |$)|\W{3,}$|\*+ ?\w|(?:sources?|notes?) ?:|\(\d+ rows\)")
_CLOSING_ROWS = 10  # as many as a foot of statistics and notes is likely to take
_ROUNDING = 0.005  # how far a printed total may be from the sum of the printed values


def summary_rows(table: pd.DataFrame) -> pd.Index:
    """The labels of those rows. A name alone seldom decides: Total is also an oil company."""
    labels, numbers = _labels(table), _numbers(table)
    plain = numbers.drop(labels.index)
    foot = _foot(table, labels, numbers, plain)
    totals = labels[labels.str.contains(_TOTAL)].drop(foot, errors="ignore")
    return foot.union(_totals(totals, numbers, plain)).union(_asides(table, numbers))


def _totals(totals: pd.Series, numbers: pd.DataFrame, plain: pd.DataFrame) -> pd.Index:
    """The rows that say they are subtotals, or that add up their group or the whole table."""
    if not 0 < len(totals) < len(plain):
        return totals.index[:0]
    printed = numbers.loc[totals.index].to_numpy()
    sums = plain.groupby(np.searchsorted(totals.index, plain.index)).sum()
    above, below = (
        _agree(printed, sums.reindex(np.arange(len(totals)) + side).to_numpy()) for side in (0, 1)
    )
    adds_up = above | below | _agree(printed, plain.sum().to_numpy())
    # A slip spoils its own group's sum, so the groups are judged together.
    if adds_up.mean() >= 0.5:
        return totals.index if adds_up.sum() > 1 else totals.index[totals.isin(totals[adds_up])]
    return totals.index[totals.str.contains(_SUBTOTAL)]


def _foot(
    table: pd.DataFrame, labels: pd.Series, numbers: pd.DataFrame, plain: pd.DataFrame
) -> pd.Index:
    """The closing rows, from the first that is surely a summary or a footnote."""
    closing = table.index[1:][-_CLOSING_ROWS:]
    start = len(closing)
    for position, row in reversed(list(enumerate(closing))):
        cells = table.loc[row].dropna()
        if len(cells) == 1 < table.shape[1] and isinstance(cells.iloc[0], str):
            is_sure = bool(_FOOTNOTE.match(cells.iloc[0])) or row - 1 not in table.index
        elif label := labels.get(row):
            printed = numbers.loc[[row]].to_numpy()
            # Any year is within half a percent of the mean year, so the spread must count too.
            mean = plain.mean().where((printed[0] - plain.mean()).abs() <= plain.std() / 10)
            is_sum, is_mean = _agree(printed, np.array([plain.sum(), mean]))
            is_once = (labels == label).sum() == 1  # unlike a category, such as a rating of Average
            is_sure = bool(
                (is_sum and _TOTAL.search(label))
                or (is_once and is_mean and _MEAN.search(label))
                or (is_once and _TOTAL.fullmatch(label.rstrip(":")))
            )
        else:
            break
        start = position if is_sure else start
    return closing[start:]


def _asides(table: pd.DataFrame, numbers: pd.DataFrame) -> pd.Index:
    """Comments between rows of numbers, and copies of the header where files were joined."""
    has_no_number = numbers.isna().all(axis=1)
    if not has_no_number.any():
        return table.index[:0]
    wordy = table[has_no_number].astype(object)
    is_comment = wordy.iloc[:, 0].map(str).astype(object).str.match(_COMMENT) & (numbers.size > 0)
    is_header = (wordy == table.columns).all(axis=1) & (table.shape[1] > 1)
    return wordy.index[is_comment | is_header]


def _labels(table: pd.DataFrame) -> pd.Series:
    """For each row that might be a summary, the first text that suggests it."""
    found: dict[int, str] = {}
    for _, cells in table.select_dtypes(["object", "string"]).iloc[:, ::-1].items():
        words = [cell for cell in cells.unique() if isinstance(cell, str)]
        joined = " ".join(words).lower()
        if any(stem in joined for stem in _SUMMARY_STEMS.split()):  # far quicker than the pattern
            found |= cells[cells.isin(list(filter(_SUMMARY.search, words)))].to_dict()
    return pd.Series(found, pd.Index(sorted(found), dtype=int), dtype=object)


def _numbers(table: pd.DataFrame) -> pd.DataFrame:
    """The columns that hold numbers, with NaN for any text among them."""
    numeric = {}
    for name, cells in table.items():
        if pd.api.types.infer_dtype(cells) == "string":
            continue
        if cells.dtype == object:
            cells = cells.where(cells.map(type).isin([int, float]))
        if cells.dtype == object or cells.dtype.kind in "iuf":
            numeric[name] = cells.to_numpy(dtype=float, na_value=np.nan)
    return pd.DataFrame(numeric, table.index, dtype=float).dropna(how="all", axis=1)


def _agree(printed: np.ndarray, computed: np.ndarray) -> np.ndarray:
    """For each row, whether at least half of its numbers are what they should be."""
    telling = np.nan_to_num(printed) != 0
    right = np.isclose(printed, computed, rtol=_ROUNDING, atol=0) & telling
    return right.sum(axis=1) >= np.maximum(telling.sum(axis=1) / 2, 1)
