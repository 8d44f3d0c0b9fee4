"""Split text into rows and cells."""

import csv
import io
import re
from collections import Counter
from itertools import dropwhile, islice, zip_longest

from lessons_lib.reading.shapes import is_gap

Rows = list[list[str]]
SAMPLE_ROWS = 2000
_NUMBER = re.compile(r"(?i)[-+]?[\d.,]*\d(e[-+]?\d+)?")
_WITH_DECIMAL_COMMA = re.compile(r"(?i)-?\d+(,\d+)?(e[-+]?\d+)?")


def sample_rows(text: str, separator: str) -> Rows:
    """The first rows of the text, split into cells."""
    lines = io.StringIO(text[:4_000_000], newline="")
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [list(map(str.strip, row)) for row in islice(reader, SAMPLE_ROWS)]
    except csv.Error as error:
        raise ValueError(
            f"it is not a table of text, or has a quote that never closes ({error})"
        ) from error


def find_separator(text: str) -> str:
    """The separator that splits the most rows."""
    head = re.sub(r"\A(#( .*)?\r?\n)+(?=.)", "", text[:100_000])  # comments are prose
    lines = [line.strip() for line in head.splitlines()[:200] if line.strip()]
    if _is_one_column_with_decimal_commas(lines):
        return ";"
    split = {separator: _rows_split(head, separator) for separator in "\t;|,"}
    if len(list(filter(None, split.values()))) > 1:
        # A file has a space after its commas or it does not. The other kind is a title's prose.
        unspaced = _rows_split(head.replace(", ", " "), ",")
        split[","] = max(unspaced, split[","] - unspaced)
    # The comma comes last, so that it loses a tie: it also turns up in numbers and in names.
    best = max(split, key=split.__getitem__)
    return best if split[best] else " " if _is_spaced(lines) else ","


def _rows_split(text: str, separator: str) -> int:
    """How many rows the separator splits, or 0 if it is too few for a table."""
    if separator not in text:
        return 0
    widths = Counter(len(row) for row in sample_rows(text, separator) if any(row))
    split = widths.total() - widths[1]
    return split if split > widths[1] / 4 else 0


def _is_one_column_with_decimal_commas(lines: list[str]) -> bool:
    """Whether there are only cells like ``1,5``, under a name that has no comma."""
    known = [line for line in lines if not is_gap(line.strip('"'))]
    cells = list(dropwhile(lambda line: not _WITH_DECIMAL_COMMA.fullmatch(line), known))
    above = known[: len(known) - len(cells)]
    has_one_name = bool(above) and not re.search("[,\t;|]", re.sub('".*?"', "", above[-1]))
    is_most = len(above) <= len(cells) + 1
    return has_one_name and is_most and all(map(_WITH_DECIMAL_COMMA.fullmatch, cells))


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces separate the cells: those of a grid of numbers, or quoted names as in R."""
    if lines and re.fullmatch(r'"[^"]*"( "[^"]*")+', lines[0]):
        return True
    words = [line.split() for line in lines]
    if len(set(map(len, words))) != 1 or len(words[0]) == 1:
        return False
    return len(list(filter(_NUMBER.fullmatch, words[-1]))) > len(words[-1]) / 2


def too_many_cells(row: int, separator: str) -> ValueError:
    """The error for a row that is wider than the header."""
    return ValueError(
        f"row {row} has more cells than the header: put quotes round any cell that holds "
        f"{separator!r}, or give --separator or --header-row"
    )


def columns_of(rows: Rows) -> Rows:
    """The same cells, column by column."""
    return [list(cells) for cells in zip_longest(*rows, fillvalue="")]


def simplified(name: object) -> str:
    """A column's name without its letter case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", str(name)).lower()
