"""What kind of thing each column holds. Only measurements can be too large or too small."""

import re
from statistics import NormalDist

import numpy as np
import pandas as pd

from lessons_lib._validation import as_floats, check_count, check_frame

MEASUREMENT = "measurement"
CATEGORY = "category"
NUMERIC_CATEGORY = "numeric category"
TEXT = "high-cardinality text"
IDENTIFIER = "identifier"
DATE = "date"
BOOLEAN = "boolean"
EMPTY = "empty"

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
_DATES = {"date", "datetime", "datetime64", "period", "time"}
_YES_NO = [{"true", "false"}, {"yes", "no"}, {"t", "f"}, {"y", "n"}]
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_WRITTEN_DATE = (
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|"
    rf"(\d\d?[-/. ](\d\d?|{_MONTH})|{_MONTH} \d\d?,?)[-/. ](\d\d)?\d\d)([T ]\d.*)?"
)
_LABEL_WORD = (
    r"(user|customer|client|order|product|row|item)?id|(zip|post)?code|zip|phone|sku|isbn|fips"
)
# These words do not always mean a label: "Invoice No" is one, but "Votes No" is a count.
_DOUBTFUL_WORDS = {"number", "no", "nr", "key"}
_LONG_CODE = 10_000  # from here up, numbers that all have the same length are likely to be codes
_LARGEST_EXACT = 2**53  # a float cannot hold every whole number beyond this; no reading needs to
# How often the average value must occur for a few numbers to be categories. Whole numbers are
# often categories, so they need less evidence than fractions.
_REPEATS_IF_WHOLE, _REPEATS_IF_FRACTIONS = 1.5, 5
_ENOUGH_FOR_A_SHAPE = 100  # fewer values than this can look bell-shaped by chance
_BELL_CORRELATION = 0.98  # about what evenly spread numbers reach, so a bell must do better
_ENOUGH_IN_A_ROW = 10  # fewer readings than this can be consecutive numbers by chance
_TOO_MANY_TIES_TO_MISS = 20  # where chance would give this many ties, having none is no accident
_NEARLY_ALL = 0.9  # a few mistyped cells do not change what a column of text holds
_PATTERN_SAMPLE = 1000  # patterns are slow, so they are tried on about this many values


def kinds(frame: pd.DataFrame, few_numbers: int = 10, many_labels: int = 20) -> pd.Series:
    """The kind of each column, as a Series from column name to kind.

    ``"measurement"``
        Numbers or durations that none of the kinds below describes.
    ``"numeric category"``
        Numbers with fewer than `few_numbers` distinct values, such as a ticket's class. In a
        table too short to tell, they must be whole numbers that repeat.
    ``"category"``
        Text with at most `many_labels` distinct values, or pandas' category type.
    ``"high-cardinality text"``
        Text with more.
    ``"identifier"``
        Row numbers, codes with leading zeros, text of one word that never repeats, or whole
        numbers under a name such as ``customer_id`` or ``zip``, unless they look like readings.
    ``"date"``, ``"boolean"``, ``"empty"``
        By type or by how they are written; a column of 0 and 1 is boolean.

    >>> kinds(pd.DataFrame({"zip": ["00123", "00456"], "kg": [61.5, 70.2]})).to_dict()
    {'zip': 'identifier', 'kg': 'measurement'}
    """
    check_frame(frame)
    check_count(few_numbers, "few_numbers", least=0)
    check_count(many_labels, "many_labels", least=0)
    found = [_kind(_known(column), few_numbers, many_labels) for _, column in frame.items()]
    return pd.Series(found, index=frame.columns, name="kind", dtype=object)


def _known(column: pd.Series) -> pd.Series:
    return column.dropna() if pd.isna(column.array).any() else column  # `dropna` always copies


def _kind(known: pd.Series, few_numbers: int, many_labels: int) -> str:
    if known.empty:
        return EMPTY
    if isinstance(known.dtype, pd.CategoricalDtype):
        return CATEGORY if known.nunique() <= many_labels else TEXT
    held = pd.api.types.infer_dtype(np.asarray(known))
    if held == "boolean":
        return BOOLEAN
    if held in _DATES:
        return DATE
    if held.startswith("timedelta"):
        return MEASUREMENT
    if held in _NUMBERS:
        return _kind_of_numbers(known, few_numbers)
    return _kind_of_text(known.astype(str), many_labels)


def _kind_of_numbers(known: pd.Series, few_numbers: int) -> str:
    values = np.sort(as_floats(known))
    distinct = values[np.append(True, values[1:] != values[:-1])]
    whole = np.isfinite(distinct).all() and (distinct == distinct.round()).all()
    if np.array_equal(distinct, [0, 1]):
        return BOOLEAN
    if whole and _are_dates(distinct):
        return DATE
    if whole and (_are_labels(known.name, values) or _counts_rows(known, distinct)):
        return IDENTIFIER
    if known.dtype.kind in "iu" and np.median(values) > _LARGEST_EXACT:
        return IDENTIFIER
    repeats = _REPEATS_IF_WHOLE if whole else _REPEATS_IF_FRACTIONS
    if len(distinct) < few_numbers and len(distinct) <= len(values) / repeats:
        return NUMERIC_CATEGORY
    return MEASUREMENT


def words_in(name: object) -> list[str]:
    """The words of a column's name. Digits stay on, so that the gas NO2 is not "no".

    >>> words_in("customerId"), words_in("mean_NO2")
    (['customer', 'id'], ['mean', 'no2'])
    """
    return [word.lower() for word in re.findall(r"(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z]))\d*", str(name))]


def _label_word(name: object) -> str | None:
    """The word, if there is one, by which a name suggests labels."""
    words = words_in(name)
    if not words or "of" in words:  # "lines of code" is a count
        return None
    if any(re.fullmatch(r"id\d*", word) for word in words):
        return "id"
    last = words[-1]
    is_doubtful = last in _DOUBTFUL_WORDS and (len(words) > 1 or last == "key")
    return last if is_doubtful or re.fullmatch(rf"({_LABEL_WORD})\d*", last) else None


def _are_labels(name: object, ordered: np.ndarray) -> bool:
    """Whether a name suggests labels, and the whole numbers under it bear that out."""
    word = _label_word(name)
    if word is None:
        return False
    if ordered[0] >= _LONG_CODE and len(f"{ordered[0]:.0f}") == len(f"{ordered[-1]:.0f}"):
        return True
    if _is_bell_shaped(ordered):
        return False
    return word not in _DOUBTFUL_WORDS or _is_evenly_spread(ordered)


def _is_bell_shaped(ordered: np.ndarray) -> bool:
    """Whether all but the ends lie on a normal curve, as readings often do and labels do not."""
    shares = np.linspace(0.02, 0.98, 49)
    found = np.quantile(ordered, shares)
    if len(ordered) < _ENOUGH_FOR_A_SHAPE or found[0] == found[-1]:
        return False
    bell = np.corrcoef(found, [NormalDist().inv_cdf(share) for share in shares])[0, 1]
    even = np.corrcoef(found, shares)[0, 1]
    return bool(bell > max(_BELL_CORRELATION, even))


def _is_evenly_spread(ordered: np.ndarray) -> bool:
    """Whether the numbers fill their range, as those that are handed out in turn do."""
    even = np.linspace(ordered[0], ordered[-1], len(ordered))
    # A quarter of the range allows for chance, and for some labels being used more than others.
    return bool(np.abs(ordered - even).max() <= (ordered[-1] - ordered[0]) / 4)


def _are_dates(distinct: np.ndarray) -> bool:
    """Whether whole numbers are all of the form 20240131."""
    if not 19000101 <= distinct[0] <= distinct[-1] <= 21001231:
        return False
    month, day = np.divmod(distinct % 10_000, 100)
    return bool(np.all((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)))


def _counts_rows(known: pd.Series, distinct: np.ndarray) -> bool:
    """Whether whole numbers look like row numbers: close together, and yet never repeated."""
    if len(distinct) < max(len(known), 3):
        return False
    span = distinct[-1] - distinct[0] + 1
    if span == len(distinct):
        return len(distinct) >= _ENOUGH_IN_A_ROW or distinct[0] in (0, 1)
    # n readings make about n²/2 pairs, and each pair has about one chance in `span` of a tie.
    expected_ties = len(distinct) ** 2 / (2 * span)
    return expected_ties > _TOO_MANY_TIES_TO_MISS


def _kind_of_text(known: pd.Series, many_labels: int) -> str:
    distinct = pd.Series(known.unique()).str.strip()
    sample = distinct.iloc[:: max(1, len(distinct) // _PATTERN_SAMPLE)]
    # Two words, each in up to three spellings: yes, Yes and YES.
    if len(distinct) <= 6 and set(distinct.str.lower()) in _YES_NO:
        return BOOLEAN
    if sample.str.fullmatch(_WRITTEN_DATE).mean() > _NEARLY_ALL:
        return DATE
    if sample.str.fullmatch(r"\d+").mean() > _NEARLY_ALL and distinct.str.match(r"0\d").any():
        return IDENTIFIER
    if len(distinct) <= many_labels:
        return CATEGORY
    # A code is one word and not a number: readings stored as text may never repeat either.
    is_code = sample.str.fullmatch(r"\S+") & pd.to_numeric(sample, errors="coerce").isna()
    unique_codes = len(distinct) == len(known) and is_code.mean() > _NEARLY_ALL
    return IDENTIFIER if unique_codes or _label_word(known.name) else TEXT
