"""Turn a column's cells into numbers, labels and gaps."""

from itertools import islice
from typing import NamedTuple

import pandas as pd

from lessons_lib.reading import numerals, shapes
from lessons_lib.reading.layout import SAMPLE_ROWS, Rows

EXACT_IN_A_FLOAT = 2**53  # larger whole numbers lose their last digits
_ENOUGH = 20_000  # cells, to find a file's decimal mark


class Marks(NamedTuple):
    """What is known of a file's decimal mark, for a column whose own cells do not tell."""

    given: str | None
    usual: str | None
    separator: str

    @classmethod
    def of(cls, columns: Rows, given: str | None, separator: str) -> "Marks":
        depth = max(5, _ENOUGH // max(1, len(columns)))
        numeric = (cells[:depth] for cells in columns if not numerals.are_codes(cells))
        usual = given or numerals.decimal_mark(cell for cells in numeric for cell in cells)
        return cls(given, usual, separator)

    def for_column(self, text: list[str]) -> str | None:
        """The column's decimal mark, if anything settles it."""
        # Semicolons go with decimal commas. Elsewhere another column's "1,4" may be a list.
        is_trusted = self.separator == ";" or (self.separator and self.usual == ".")
        return self.given or numerals.decimal_mark(text) or (self.usual if is_trusted else None)

    def first_unclear(self, text: list[str]) -> str | None:
        """A cell that could be read in two ways. 1.234 is doubted only among semicolons."""
        unclear = numerals.first_ambiguous(text, ",." if self.separator == ";" else ",")
        return None if unclear is None or self.for_column(text) else unclear


def typed(cells: pd.Series, marks: Marks) -> pd.Series:
    """A column that may hold text, with its gaps as NaN and its numbers as numbers."""
    if cells.dtype.kind != "O":
        return cells
    cells = cells.astype(object)
    words = [cell for cell in cells.unique() if isinstance(cell, str)]
    if not words:
        return cells
    if words != (stripped := list(map(str.strip, words))):
        trimmed = dict(zip(words, stripped, strict=True))
        cells = cells.map(lambda cell: trimmed.get(cell, cell)).astype(object)
    gaps = shapes.gaps_in(stripped)
    text = list(islice((word for word in stripped if word not in gaps), SAMPLE_ROWS))
    values = cells.mask(cells.isin(gaps))
    mark = marks.for_column(text) or "."
    numbers = [cell for cell in values.iloc[:SAMPLE_ROWS].unique() if type(cell) is int]
    if numerals.are_codes([*text, *map(str, numbers)]):  # a workbook's column can hold both
        return values
    if numerals.are_mostly_numbers(values, mark):
        if unclear := marks.first_unclear(text):
            raise ValueError(
                f"{unclear!r} in column {cells.name!r}, row {(cells == unclear).idxmax()}, could "
                "be a decimal or could be thousands: give --decimal , or --decimal ."
            )
        parsed = numerals.numbers_in(values, mark)
        return values.where(parsed.isna(), parsed)
    if all(word.lower() in shapes.TRUTHS for word in text):
        return values.map(lambda cell: shapes.TRUTHS.get(str(cell).lower(), cell)).astype(object)
    if shapes.usual_shape(text) in (shapes.DATE, shapes.TRUTH, shapes.GAP):
        return values
    signs = {"-", "--"} if "+" in text else set()
    return cells.mask(cells.isin(shapes.GAPS_AMONG_LABELS - signs)) if gaps else cells


def settled(cells: pd.Series) -> pd.Series:
    """The column in the type that pandas would choose, unless that would change a long id."""
    if cells.dtype.kind == "f":
        return cells.astype(float)
    known = cells.dropna()
    if known.empty:
        return pd.Series(float("nan"), cells.index)
    held = pd.api.types.infer_dtype(known)
    if held == "integer":
        largest = max(int(known.max()), -int(known.min()))
        if largest >= 2**63 and known.abs().median() > EXACT_IN_A_FLOAT:
            return known.astype(str).reindex(cells.index)
        if largest < 2**63 and len(known) == len(cells):
            return cells.astype("int64")
        if EXACT_IN_A_FLOAT < largest < 2**63:
            return known.astype("Int64").reindex(cells.index)
    if held in ("integer", "floating", "mixed-integer-float"):
        return known.astype(float).reindex(cells.index)
    return known.astype(object).infer_objects().reindex(cells.index)
