"""Numbers as people write them: ``1,234.5``, ``1.234,5``, ``$12``, ``(3)``, ``7 %``, ``70 kg``."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

UNIT = (
    r"(?:[kmµμu]?g|[kcmµμn]?m|[mdµμ]?[lL]|m?s|secs?|mins?|h|hrs?|days?|yrs?|years?|lbs?|oz|ft|mi"
    r"|mph|[kM]?(?:Wh?|Hz|B)|[khM]?Pa|mmHg|ppm|ppb|pct|deg ?[CF]?|° ?[CF]?|USD|EUR|GBP)"
    r"[23²³]?(?:/\w+)?"
)
_WITH_UNIT = re.compile(rf"(.*\d)\s*({UNIT})")
_NOTHING_TO_TIDY = re.compile(r"-?[0-9.,]+|[^\W\d].*|\d+[-/:]\d.*")  # a number, a word or a date
_LOOKALIKES = str.maketrans("−–\uff0d\uff0e\uff0c\uff05", "---.,%")  # dashes and full-width marks
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^\s*[$€£¥]\s*-\s*$", "0"),  # an accountant's zero
        (r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))", ""),  # thousands, set apart
        (r"\s*[$€£¥%]\s*|^[\s']+|\s+$", ""),
        (r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2"),  # an accountant's minus
    ]
]
_NUMERAL = r"(?i)[-+]?(((\d+|[1-9]\d?\d?GROUPS)(MARK\d*)?|MARK\d+)(e[-+]?\d+)?|inf)"
_GROUP = {".": ",", ",": "."}
_WRITTEN_WITH = {
    # India has groups of two, as in 12,34,567. With points, that would be a network address.
    ".": re.compile(_NUMERAL.replace("MARK", "[.]").replace("GROUPS", r"(,\d\d\d?)*,\d\d\d")),
    ",": re.compile(_NUMERAL.replace("MARK", ",").replace("GROUPS", r"(\.\d\d\d)+")),
}
_ANY_MARK = re.compile("[.,\uff0e\uff0c]")
_CURRENCY = re.compile("[$€£¥]")
_CHOICES = re.compile(r"\d\d?(,\d\d?){2,}")  # a survey's "tick all that apply"


def parse(cells: pd.Series, decimal: str = ".") -> pd.Series:
    """The number in each cell, or NaN. Cells that already hold numbers are kept as they are."""
    return numbers_in(cells, decimal).astype(float)


def numbers_in(cells: pd.Series, decimal: str = ".") -> pd.Series:
    """The same as Python's own numbers, so that a long whole number keeps every digit."""
    codes, distinct = pd.factorize(cells.to_numpy(dtype=object))
    numbers = np.full(len(distinct) + 1, np.nan, object)  # a gap's code, -1, picks the extra NaN
    is_text = np.array([isinstance(cell, str) for cell in distinct], dtype=bool)
    numbers[np.flatnonzero(is_text)] = [_number(t, decimal) for t in _bare(distinct[is_text])]
    for n in np.flatnonzero(~is_text):
        if pd.api.types.is_number(distinct[n]) and not pd.api.types.is_bool(distinct[n]):
            numbers[n] = distinct[n]
    is_percent = np.array([isinstance(cell, str) and "%" in cell for cell in distinct] + [False])
    if is_percent.any() and _are_fractions(numbers[~is_percent], numbers[is_percent]):
        numbers[is_percent] /= 100
    return pd.Series(numbers[codes], index=cells.index, name=cells.name, dtype=object)


def is_numeral(text: str) -> bool:
    """Whether the text is a number, with either decimal mark."""
    if _WRITTEN_WITH["."].fullmatch(text):  # the usual case, and far quicker
        return True
    [bare] = _bare([text])
    return any(pattern.fullmatch(bare) for pattern in _WRITTEN_WITH.values())


def decimal_mark(text: Iterable[str]) -> str | None:
    """The mark that more of the cells can only be read with, or None if they do not tell."""
    bare = _bare(filter(_ANY_MARK.search, text))
    point, comma = (len(list(filter(_WRITTEN_WITH[mark].fullmatch, bare))) for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def first_ambiguous(text: Iterable[str], marks: str) -> str | None:
    """The first cell like ``1,234``, whose mark could be a decimal or could group thousands."""
    cells, pattern = list(text), re.compile(rf"[-+]?[1-9]\d{{0,2}}[{marks}]\d{{3}}")
    if not re.search(rf"[{marks}]\d{{3}}(?!\d)", " ".join(cells).translate(_LOOKALIKES)):
        return None  # the usual case, and far quicker
    pairs = zip(cells, _bare(cells), strict=True)
    return next((cell for cell, bare in pairs if pattern.fullmatch(bare)), None)


def are_mostly_numbers(cells: pd.Series, decimal: str = ".") -> bool:
    """Whether the column is one of numbers, with at most some stray text in it."""
    known = cells.dropna()
    sample = known.iloc[:: max(1, len(known) // 1000)]
    is_number = parse(sample, decimal).notna()
    # Ticket numbers such as "PC 17599" make a column of codes; a few words, repeated, do not.
    return is_number.mean() > 0.9 or (is_number.mean() > 0.5 and sample[~is_number].nunique() <= 5)


def are_codes(text: Iterable[str]) -> bool:
    """Whether the cells only look like numbers, as ``00123``, ``1,3,4`` and ``50-`` do."""
    cells = [cell.lstrip("'") for cell in text]  # a spreadsheet's sign that a cell is text
    if len(list(filter(_CHOICES.fullmatch, cells))) > 1:
        return True
    if cells and all(re.fullmatch(r"\d+-", cell) for cell in cells):  # age bands, not debts
        return True
    digits = [cell for cell in cells if cell.isdecimal()]
    padded = sum(cell[0] == "0" and len(cell) > 1 for cell in digits)
    if not padded or any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in cells):
        return False
    # One 052 among numbers of other lengths is a slip of the finger.
    return len(set(map(len, digits))) == 1 or padded > len(digits) / 10


def _number(bare: str, decimal: str) -> float:
    if not _WRITTEN_WITH[decimal].fullmatch(bare):
        return np.nan
    plain = bare.replace(_GROUP[decimal], "").replace(",", ".")
    number = float(plain)
    return int(plain) if plain.lstrip("+-").isdecimal() and number.is_integer() else number


def _are_fractions(others: np.ndarray, percents: np.ndarray) -> bool:
    """Whether the cells beside a ``15%`` are more like 0.15 than like 15."""
    plain, signed = (pd.Series(part, dtype=float).abs().median() for part in (others, percents))
    return 0 < plain < signed / 10


def _bare(text: Iterable[str]) -> list[str]:
    """The cells without their symbols. A unit or a currency goes only if it is the usual one."""
    cells = list(text)
    written = {n: cell for n, cell in enumerate(cells) if not _NOTHING_TO_TIDY.fullmatch(cell)}
    split = {n: found for n, cell in written.items() if (found := _WITH_UNIT.fullmatch(cell))}
    for unit, count in Counter(found[2] for found in split.values()).most_common(1):
        if count > len(cells) / 2:
            written |= {n: found[1] for n, found in split.items() if found[2] == unit}
    currencies = {n: found[0] for n, cell in written.items() if (found := _CURRENCY.search(cell))}
    for usual, _ in Counter(currencies.values()).most_common(1):
        written = {n: cell for n, cell in written.items() if currencies.get(n, usual) == usual}
    for n, cell in written.items():
        cell = cell.translate(_LOOKALIKES)
        for pattern, replacement in _TIDYING:
            cell = pattern.sub(replacement, cell)
        cells[n] = cell
    return cells
