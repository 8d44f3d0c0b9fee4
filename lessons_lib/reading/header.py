"""Find a table's header among the titles, comments and units that surround it."""

import re
from collections.abc import Collection
from itertools import pairwise, zip_longest
from statistics import median_high
from typing import NamedTuple

from lessons_lib.reading import numerals
from lessons_lib.reading.layout import Rows, columns_of, simplified
from lessons_lib.reading.shapes import (
    DATE,
    GAP,
    GAPS_AMONG_LABELS,
    NUMBER,
    TRUTH,
    WORD,
    is_gap,
    shape,
    usual_shape,
)

_UNIT = re.compile(rf"{numerals.UNIT}|[(\[].*[)\]]|[%$€£¥]|°.*|k?[NVAJ]|[CFK]|rpm")
_LONGEST_PREAMBLE = 100  # rows
_YEAR = re.compile(r"(1[6-9]|20)\d\d")


class Header(NamedTuple):
    """The columns' names, how many rows come before the data, and anything a user should know."""

    names: list[str]
    rows: int
    note: str = ""


def find_header(rows: Rows, header_row: int | None) -> Header:
    """The header of a table of values. It may take two rows, or have a row of units under it."""
    if header_row == 0:
        return Header([""] * max(map(len, rows), default=0), 0)
    margin = min((row.index(next(filter(None, row))) for row in rows if any(row)), default=0)
    header = _header(_Page([row[margin:] for row in rows]), header_row)
    return header._replace(names=[""] * margin + header.names)


def _header(page: "_Page", header_row: int | None) -> Header:
    top = _likeliest_row(page) if header_row is None else header_row - 1
    upper, names, lower = page.row(top - 1), page.uncommented(top), page.row(top + 1)
    if header_row is None and _are_two_levels(upper, names):
        return Header(_joined(upper, names), top + 1)
    if page.is_words(top + 1):
        if _are_two_levels(names, lower):
            return Header(_joined(names, lower), top + 2)
        if page.is_units(top + 1):
            return Header(names, top + 2, f"The units, in row {top + 2}, were left out.")
        if header_row is None and len(page.typed) > 1 and _stands_alone(lower, names):
            raise _either(top, top + 1)
    return Header(names, top + 1)


def find_heading(rows: Rows, header_row: int | None, headings: Collection[str]) -> Header:
    """The header of a table of text: the first row that holds one of the headings."""
    wanted = set(map(simplified, headings))
    holding = (n for n, row in enumerate(rows, start=1) if wanted & set(map(simplified, row)))
    if header_row is None:
        header_row = next(holding, None) or _Page(rows).first_after_titles() + 1
    return Header(rows[header_row - 1], header_row) if header_row else find_header(rows, 0)


def _likeliest_row(page: "_Page") -> int:
    top = page.first_after_titles()
    if (rival := page.later_header(top)) is not None:
        if max(_count(page.row(n)) for n in range(rival)) < _count(page.row(rival)):
            return rival  # what came before was a list of settings, such as "Height, 12"
        raise _either(top, rival)
    if (rival := page.name_under_title(top)) is not None:
        raise _either(top, rival)
    if page.is_data(top):
        raise ValueError(
            f"row {top + 1} holds {'numbers' if page.typed else 'data'} where the column names "
            "should be: give --header-row with the header's row, or with 0 if there is none"
        )
    return top


def _either(first: int, second: int) -> ValueError:
    return ValueError(f"row {first + 1} or row {second + 1} could be the header: give --header-row")


class _Page:
    """The top of a file. A header shows itself by differing from the columns under it."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._filled = [position for position, row in enumerate(rows) if any(row)]
        if not self._filled:
            raise ValueError("it is empty")
        table = [rows[n] for n in self._filled if not _is_comment(rows[n])] or rows
        self._width = median_high(map(_count, table))
        self._columns = columns_of(table[len(table) // 2 :])  # clear of any titles
        shapes = dict(enumerate(map(usual_shape, self._columns)))
        self.typed = {n: usual for n, usual in shapes.items() if usual in (NUMBER, DATE, TRUTH)}

    def row(self, position: int) -> list[str]:
        return self._rows[position] if 0 <= position < len(self._rows) else []

    def first_after_titles(self) -> int:
        pairs = pairwise(self._filled)
        return next((n for n, below in pairs if not self._is_title(n, below)), self._filled[-1])

    def later_header(self, top: int) -> int | None:
        """A row of other names, over data, that is wider than `top` or has a blank row above."""
        names = self.row(top)
        for n in (n for n in self._filled[:_LONGEST_PREAMBLE] if n > top + 1):
            row = self.row(n)
            is_new = row != names and (not any(self.row(n - 1)) or _count(row) > len(names))
            if is_new and _count(row) >= self._width > 1 and self.is_words(n):
                return n if self.is_data(n + 1) else None
        return None

    def name_under_title(self, top: int) -> int | None:
        """In one column of labels, a row set apart may be a title as well as the column's name."""
        below = [n for n in self._filled if n > top][:2]
        if self.typed or self._width > 1 or not below or below[0] == top + 1:
            return None
        return below[0] if below[1:] == [below[0] + 1] else None

    def uncommented(self, position: int) -> list[str]:
        """The row without the # that NumPy and others put before a header."""
        row = self.row(position)
        if row[:1] == ["#"] and _count(row) > self._width:
            return row[1:]
        return [re.sub(r"^# (?=\w+$)", "", cell) for cell in row[:1]] + row[1:]

    def is_words(self, position: int) -> bool:
        """Whether the row has words, and no values, where the columns hold values."""
        return set(map(shape, self._over_values(position).values())) == {WORD}

    def is_units(self, position: int) -> bool:
        cells = [cell for cell in self.row(position) if not is_gap(cell)]
        units = sum(1 for cell in cells if _UNIT.fullmatch(cell))
        lacks_a_key = is_gap(self.row(position)[0]) and all(self._columns[0])
        return units > len(cells) / 2 or lacks_a_key

    def is_data(self, position: int) -> bool:
        """Whether the row is like the rows below it."""
        row = self.row(position)
        if not self.typed:  # all labels, so the only clue is that a name does not come up again
            below = columns_of([other for other in self._rows[position + 1 :] if any(other)])
            again = sum(cell in cells for cell, cells in zip(row, below, strict=False) if cell)
            return again > _count(row) / 2
        cells = self._over_values(position)
        if not cells:
            return any(cell in GAPS_AMONG_LABELS for cell in row if cell)
        alike = {n: cell for n, cell in cells.items() if shape(cell) == self.typed[n]}
        return len(alike) >= len(cells) / 2 and not self._are_names(alike, row)

    def _over_values(self, position: int) -> dict[int, str]:
        cells = enumerate(self.row(position))
        return {n: cell for n, cell in cells if n in self.typed and shape(cell) != GAP}

    def _are_names(self, numbers: dict[int, str], row: list[str]) -> bool:
        """Numbers can name columns: years over anything but years, or a count such as 0, 1, 2."""
        if all(map(_YEAR.fullmatch, numbers.values())):
            known = ([cell for cell in self._columns[n] if not is_gap(cell)] for n in numbers)
            return not all(all(map(_YEAR.fullmatch, cells)) for cells in known)
        counted = [str(n) for n in range(len(row) + 1)]
        if [cell for cell in row if cell] == counted[: _count(row)]:
            return _count(row) > 1 or "0" not in self._columns[0]
        return len(numbers) > 2 and list(numbers.values()) == counted[1 : len(numbers) + 1]

    def _is_title(self, position: int, next_position: int) -> bool:
        row, below = self.row(position), self.row(next_position)
        if _count(row) < self._width / 2 and not self.is_data(position):
            return True
        if self.typed:
            names_follow = self.is_words(next_position) or not self.is_data(next_position)
        else:
            names_follow = not any(map(numerals.is_numeral, below))
        is_set_apart = next_position > position + 1
        if _is_comment(row):  # some programs write the header itself as the last comment
            return _count(row) != self._width or _is_comment(below) or names_follow
        # A header may leave its first column unnamed, as pandas and R do.
        if _count(row[1:]) + 1 < _count(below):
            return names_follow or is_set_apart
        if self._width == 1:
            return self.is_words(next_position)
        stands_apart = is_set_apart or _is_note(row)
        return stands_apart and self.is_words(next_position) and _count(below) >= _count(row)


def _count(row: list[str]) -> int:
    return len(row) - row.count("")


def _is_comment(row: list[str]) -> bool:
    """Whether the row begins with a # that is not a column's name, as in ``#,name`` or ``#id``."""
    if not row[0].startswith("#"):
        return False
    return _count(row) == 1 or " " in row[0] or row[0].startswith("##")


def _is_note(row: list[str]) -> bool:
    """Whether the row is like ``Exported:, 2024-01-31``."""
    return _is_comment(row) or row[0].endswith(":") or DATE in map(shape, row[:2])


def _are_two_levels(upper: list[str], lower: list[str]) -> bool:
    """Whether the upper row names groups of columns, and the lower row needs those names."""
    if _count(upper) < 2 or _count(lower) < 2 or _is_note(upper) or _stands_alone(lower, upper):
        return False
    spanned = zip(pairwise(upper), lower[1:], strict=False)
    return any(name and beside in ("", name) and under for (name, beside), under in spanned)


def _stands_alone(row: list[str], other: list[str]) -> bool:
    """Whether the row gives a name of its own to every column that either row names."""
    names = [name for name, rival in zip_longest(row, other, fillvalue="") if name or rival]
    return all(names) and len(set(names)) == len(names)


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Each name after its group's. A merged cell is stored in its first column only."""
    names, group = [], ""
    for above, name in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if name else "")
        names.append(f"{group} {name}".strip())
    return names
