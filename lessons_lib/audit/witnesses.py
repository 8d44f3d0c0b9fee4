"""Does the rest of the table bear out an odd value?

A genuine extreme has company: the county with the most people also has the most schools, and a hot
day follows a hot day. A slip strikes one cell, and leaves its row and its neighbours ordinary.
So a column's *witnesses* are the columns that rise and fall with it, and the rows above and below.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from lessons_lib._validation import Floats
from lessons_lib.audit.prediction import some
from lessons_lib.audit.table import Column, Table, side_by_side

RELATED = 0.5  # the least rank correlation of a witness
BEYOND_LUCK = 3.5  # standard errors of that correlation, since a short table has some by chance
ECHO = 0.999  # a column that follows this closely was worked out from the other, slips and all
ORDINARY, ODD_TOO = 0.9, 0.97  # shares of the rows, beyond which a witness's own value lies
MOST_ASKED = 20  # rows are enough to speak for a group

# The evidence that a check needs, as a multiple of its usual. Chosen on real tables.
ALONE, UNKNOWN, BORNE_OUT = VERDICTS = 0.7, 1.0, 2.4


class Witnesses:
    """The table's measurements, as they stand before a check sets any of them aside."""

    def __init__(self, table: Table) -> None:
        self._places = {column: place for place, column in enumerate(table.measured())}
        self._numbers = side_by_side(list(self._places)) if self._places else np.empty((0, 0))
        self._sample = some(np.arange(len(self._numbers)))

    def needed(self, column: Column, suspect: np.ndarray, sign: int) -> float:
        """The evidence needed against some values that are high, or low if `sign` is -1."""
        if column not in self._places or not suspect.any():
            return UNKNOWN
        place, rows = self._places[column], np.flatnonzero(suspect)[:MOST_ASKED]
        own, ranks = self._numbers[:, place], sign * self._ranks[:, place]
        beside = np.column_stack([np.append(np.nan, own[:-1]), np.append(own[1:], np.nan)])
        shares = np.hstack(
            [
                _testimony(ranks, self._ranks, self._numbers[self._sample], self._numbers[rows]),
                _testimony(
                    ranks, _ranked(beside[self._sample]), beside[self._sample], beside[rows]
                ),
            ]
        )
        best = np.fmax.reduce(shares, axis=1, initial=np.nan)
        if np.isnan(best).all():
            return UNKNOWN
        support = np.nanmedian(best)
        return BORNE_OUT if support > ODD_TOO else ALONE if support < ORDINARY else UNKNOWN

    @cached_property
    def _ranks(self) -> Floats:
        return _ranked(self._numbers[self._sample])


def _ranked(numbers: Floats) -> Floats:
    """Ranks about their middle, with 0 for a missing value."""
    ranks = pd.DataFrame(numbers).rank()
    return (ranks - ranks.mean()).fillna(0).to_numpy()


def _testimony(own: Floats, ranks: Floats, sample: Floats, odd_rows: Floats) -> Floats:
    """For each odd row and witness, the share of rows that it lies beyond, in the odd direction."""
    with np.errstate(invalid="ignore"):  # a constant column is related to nothing
        related = own @ ranks / (np.linalg.norm(own) * np.linalg.norm(ranks, axis=0))
    least = max(RELATED, BEYOND_LUCK / np.sqrt(np.count_nonzero(own)))
    chosen = np.flatnonzero((abs(related) > least) & (abs(related) < ECHO))
    beyond = np.sign((odd_rows[:, None, chosen] - sample[:, chosen]) * related[chosen])
    return np.ma.masked_invalid(beyond).mean(axis=1).filled(np.nan) / 2 + 0.5
