"""A table as the checks see it: column by column, with what is already explained set aside."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from lessons_lib import columns
from lessons_lib._validation import Floats
from lessons_lib.audit.tally import Tally

FEWEST = 8  # numbers: with fewer there is no "rest" for a value to stand apart from


@dataclass(eq=False)
class Column:
    """One column, and its `numbers` if it has any.

    In an audit against a reference, `before` is the same column there. Its numbers follow this
    column's own, so that the checks learn from both and report only what is new.
    """

    label: Hashable
    place: int
    kind: str
    cells: pd.Series
    numbers: Floats  # empty if it holds something else
    before: "Column | None" = None
    has_changed: bool = False  # as a whole, since the reference

    @cached_property
    def rest(self) -> Floats:
        """The numbers, with NaN in place of each that a check has set aside."""
        return self.numbers.copy()

    @cached_property
    def tally(self) -> Tally:
        """The rest, counted."""
        return Tally.of(self.rest)

    @property
    def has_numbers(self) -> bool:
        """Whether it holds numbers of any kind."""
        return len(self.numbers) > 0

    @property
    def holds_amounts(self) -> bool:
        """Whether its numbers measure or count something, as those of an identifier do not."""
        is_numeric = self.kind in (columns.MEASUREMENT, columns.NUMERIC_CATEGORY)
        return is_numeric and self.has_numbers and not self.has_changed

    @property
    def can_be_wild(self) -> bool:
        """Whether a number can be out of place. Identifiers move on, so new ones never are."""
        is_identifier = self.kind == columns.IDENTIFIER and self.before is None
        return (self.holds_amounts or is_identifier) and self.tally.total >= FEWEST

    @property
    def is_measured(self) -> bool:
        """Whether it holds measurements, and enough of them to judge."""
        return (
            self.holds_amounts and self.kind == columns.MEASUREMENT and self.tally.total >= FEWEST
        )

    def set_aside(self, suspect: np.ndarray) -> None:
        """Hide some numbers from the later checks."""
        if not np.isnan(self.rest[suspect]).all():
            self.rest[suspect] = np.nan
            self.tally = Tally.of(self.rest)

    def is_news(self, rows: np.ndarray) -> bool:
        """Whether there are any rows, and none of them is the reference's."""
        return len(rows) > 0 and rows.max() < len(self.cells)


@dataclass
class Table:
    """The `columns`, those of the `reference` if there is one, and what the checks let pass."""

    columns: list[Column]
    reference: list[Column] | None = None
    unchecked: list[str] = field(default_factory=list)
    borne_out: list[Column] = field(default_factory=list)

    def amounts(self) -> list[Column]:
        """The columns that hold amounts, even if only a few distinct ones."""
        return [column for column in self.columns if column.holds_amounts]

    def measured(self) -> list[Column]:
        """The columns that can be judged in full."""
        return [column for column in self.columns if column.is_measured]

    def pairs(self) -> list[tuple[Column, Column]]:
        """Each column beside its old self, unless it is already known to have changed."""
        return [(new, new.before) for new in self.columns if new.before and not new.has_changed]


def side_by_side(group: list[Column]) -> Floats:
    """The rest of each column, as one array. A column that the reference lacks has NaN there."""
    numbers = np.full((max(len(one.rest) for one in group), len(group)), np.nan, order="F")
    for position, column in enumerate(group):
        numbers[: len(column.rest), position] = np.where(np.isinf(column.rest), np.nan, column.rest)
    return numbers
