"""A column as its distinct values and how often each occurs."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lessons_lib.inputs import Floats


class Tally(NamedTuple):
    """`values` are finite and in rising order."""

    values: Floats
    counts: np.ndarray

    @classmethod
    def of(cls, column: Floats) -> "Tally":
        """Count a column's finite values."""
        return cls(*np.unique(column[np.isfinite(column)], return_counts=True))

    @property
    def total(self) -> int:
        """How many values were counted."""
        return int(self.counts.sum())

    def count(self, value: float) -> int:
        """How often one of the values occurs."""
        return int(self.counts[np.searchsorted(self.values, value)])

    def without(self, unwanted: Iterable[float]) -> "Tally":
        """The tally of the other values."""
        positions = np.searchsorted(self.values, list(unwanted))
        return Tally(np.delete(self.values, positions), np.delete(self.counts, positions))

    def in_order(self) -> Floats:
        """The column, sorted."""
        return np.repeat(self.values, self.counts)

    def sample(self) -> Floats:
        """A few thousand values at most, spread evenly through the sorted column."""
        return self.in_order()[:: max(1, self.total // 2000)]

    def step_near(self, value: float) -> float:
        """The usual distance between neighbouring values, around this one."""
        nearby = self.values[self._around(value, 10)]
        return float(np.median(np.diff(nearby))) if len(nearby) > 1 else np.inf

    def pile_height(self, value: float, neighbours: int) -> float:
        """How many times as often a value occurs as the commonest of its neighbours."""
        nearby = self._around(value, neighbours)
        others = self.counts[nearby][self.values[nearby] != value]
        return self.count(value) / others.max(initial=1)

    def _around(self, value: float, each_side: int) -> slice:
        position = int(np.searchsorted(self.values, value))
        return slice(max(0, position - each_side), position + each_side + 1)
