"""What a cell's text looks like: a gap, a number, a date, a truth value or a word."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from lessons_lib.reading import numerals

GAP, NUMBER, DATE, TRUTH, WORD = "gap", "number", "date", "truth", "word"

# Among labels only these are gaps, since NA may be North America, and Nan or Null a name.
GAPS_AMONG_LABELS = {
    *("", "?", "-", "--", "–", "—", "."),
    *("n/a", "N/a", "N/A", "#N/A", "n.a.", "N.A.", "nan", "NaN", "null", "NULL", "<NA>"),
}
TRUTHS = {"true": True, "false": False}
USUAL_GAPS = sorted(GAPS_AMONG_LABELS | {"NA", "None"})
_GAP = re.compile(r"(?i)[?*.…_#–—-]*|#?n/a|n\.a\.|<na>|na|nan|nat|null|none|\\N")
_DATE = re.compile(r"\d{1,4}[-/. ](\d\d?|[A-Za-z]{3,9})[-/. ]\d{1,4}([T ].*)?|\d\d?:\d\d(:.*)?")
_ENOUGH = 25  # cells, to tell what a column holds


def is_gap(text: str) -> bool:
    """Whether the text, in a column of numbers or dates, says that the value is missing."""
    return bool(_GAP.fullmatch(text))


def gaps_in(text: Iterable[str]) -> set[str]:
    """The cells for which `is_gap` holds."""
    return set(filter(_GAP.fullmatch, text))


def shape(text: str) -> str:
    """The shape of one cell."""
    if is_gap(text):
        return GAP
    if text.lower() in TRUTHS:
        return TRUTH
    return NUMBER if numerals.is_numeral(text) else DATE if _DATE.fullmatch(text) else WORD


def usual_shape(column: Collection[str]) -> str:
    """The commonest shape in a column, gaps aside."""
    gaps = gaps_in(set(column))
    known = [cell for cell in column if cell not in gaps]
    counts = Counter(map(shape, known[:: -max(1, len(known) // _ENOUGH)]))
    return counts.most_common(1)[0][0] if counts else GAP
