"""Numbers as people write them: ``1,234.5``, ``1.234,5``, ``$12``, ``(3)``, ``7 %``."""

import numpy as np
import pandas as pd

GAPS = {
    "",
    "?",
    "-",
    "--",
    "–",
    "—",
    ".",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "nan",
    "null",
    "none",
    "<na>",
}
USUAL_GAPS = sorted({form for gap in GAPS for form in (gap, gap.upper())} | {"NaN", "None"})
_TIDYING = [
    ("[−–]", "-"),
    (r"^\s*[$€£¥]\s*-\s*$", "0"),  # an accountant's zero
    (r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))", ""),  # thousands, set apart
    (r"\s*[$€£¥%]\s*|^[\s']+|\s+$", ""),
    (r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2"),  # an accountant's minus
]
_NUMERAL = (
    r"(?i)[-+]?(((\d+|[1-9]\d?\d?(GROUP\d\d\d?)*GROUP\d\d\d)(MARK\d*)?|MARK\d+)(e[-+]?\d+)?|inf)"
)
_WRITTEN_WITH = {
    mark: _NUMERAL.replace("MARK", f"[{mark}]").replace("GROUP", f"[{group}]")
    for mark, group in [(".", ","), (",", ".")]
}


def parse(cells: pd.Series, decimal: str = ".") -> pd.Series:
    """The number in each cell, or NaN. Cells that already hold numbers are kept as they are."""
    codes, distinct = pd.factorize(cells)
    values = pd.Series(distinct, dtype=object)
    is_text = values.map(lambda value: isinstance(value, str)).astype(bool)
    is_number = values.map(
        lambda value: pd.api.types.is_number(value) and not isinstance(value, bool)
    )
    text = _undecorated(values[is_text])
    text = text[text.str.fullmatch(_WRITTEN_WITH[decimal])]
    text = text.str.replace("," if decimal == "." else ".", "").str.replace(",", ".")
    numbers = np.full(len(values) + 1, np.nan)  # a gap's code is -1, which picks the extra NaN
    numbers[text.index] = text.astype(float)
    numbers[np.flatnonzero(is_number)] = values[is_number.astype(bool)].astype(float)
    return pd.Series(numbers[codes], index=cells.index, name=cells.name)


def decimal_mark(text: pd.Series) -> str | None:
    """The mark that more of the cells can only be read with, or None if they do not tell."""
    bare = _undecorated(text)
    point, comma = (bare.str.fullmatch(_WRITTEN_WITH[mark]).sum() for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def first_ambiguous(text: pd.Series, marks: str) -> str | None:
    """The first cell like ``1,234``, whose mark could be a decimal or could group thousands."""
    pattern = rf"[-+]?[1-9]\d{{0,2}}[{marks}]\d{{3}}"
    return next(iter(text[_undecorated(text).str.fullmatch(pattern)]), None)


def are_mostly_numbers(cells: pd.Series, decimal: str = ".") -> bool:
    """Whether the column is one of numbers, with at most some stray text in it."""
    known = cells.dropna()
    sample = known.iloc[:: max(1, len(known) // 1000)]
    is_number = parse(sample, decimal).notna()
    # Ticket numbers such as "PC 17599" make a column of codes; a few words, repeated, do not.
    return is_number.mean() > 0.9 or (is_number.mean() > 0.5 and sample[~is_number].nunique() <= 5)


def are_codes(text: pd.Series) -> bool:
    """Whether the cells are digits with leading zeros, such as ``00123``."""
    digits = text[text.str.fullmatch(r"\d+").fillna(False).astype(bool)]
    padded = digits.str.match(r"0\d")
    if not padded.any() or text.str.fullmatch(r"-?\d*[.,]\d+").any():
        return False
    return digits.str.len().nunique() == 1 or padded.mean() > 0.1  # one 052 is a slip of the finger


def _undecorated(text: pd.Series) -> pd.Series:
    bare = text.astype(object).map(str).astype(object)
    for pattern, replacement in _TIDYING:
        bare = bare.str.replace(pattern, replacement, regex=True)
    return bare
