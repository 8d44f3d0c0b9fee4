"""Does the rest of the table bear out an odd value?

A genuine extreme has company: the county with the most people also has the most schools, and a hot
day follows a hot day. A slip strikes one cell, and leaves its row and its neighbours ordinary.
So a column's *witnesses* are the columns that rise and fall with it, and the rows above and below.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from lessons_lib._validation import Floats
from lessons_lib.audit import prediction
from lessons_lib.audit.table import Column, Table, side_by_side

RELATED = 0.5  # the least rank correlation of a witness
BEYOND_LUCK = 3.5  # standard errors of that correlation, since a short table has some by chance
ECHO = 0.999  # a column that follows another this closely is a function of it, slips and all
ORDINARY, ODD_TOO = 0.9, 0.97  # shares of the rows, beyond which a witness's own value lies
MOST_ASKED = 20  # rows are enough to speak for a group

# The evidence that a check needs, as a multiple of its usual. Chosen on real tables.
ALONE, UNKNOWN, BORNE_OUT = VERDICTS = 0.7, 1.0, 2.4


class Witnesses:
    """The table's measurements, as they stand before a check sets any of them aside."""

    def __init__(self, table: Table) -> None:
        amounts = table.amounts()
        self._places = {column: place for place, column in enumerate(amounts)}
        self._are_measured = np.array([column.is_measured for column in amounts])
        self._numbers = side_by_side(amounts) if amounts else np.empty((0, 0))
        self._sampled = prediction.some(np.arange(len(self._numbers)))
        self._sample = self._numbers[self._sampled]
        self._lines: dict[int, list[Floats]] = {}  # for each block of columns

    def needed(self, column: Column, suspect: np.ndarray, sign: int) -> float:
        """The evidence needed against some values that are high, or low if `sign` is -1."""
        if not column.is_measured:
            return UNKNOWN
        place, rows = self._places[column], np.flatnonzero(suspect)[:MOST_ASKED]
        shares = np.hstack([self._of_columns(place, rows, sign), self._of_rows(place, rows, sign)])
        best = np.fmax.reduce(shares, axis=1, initial=np.nan)
        if np.isnan(best).all():
            return UNKNOWN
        support = np.nanmedian(best)
        return BORNE_OUT if support > ODD_TOO else ALONE if support < ORDINARY else UNKNOWN

    def _of_columns(self, place: int, rows: np.ndarray, sign: int) -> Floats:
        related = _related(sign * self._ranks[:, place], self._ranks) * self._are_measured
        if related.any():  # a slip in a price is in its total too, which proves nothing
            related[self._worked_out_with(place)] = 0
        return _testimony(related, self._sample, self._numbers[rows])

    def _worked_out_with(self, place: int) -> list[int]:
        start = place - place % prediction.BLOCK
        if start not in self._lines:
            block = self._sample[:, start : start + prediction.BLOCK]
            self._lines[start] = prediction.plain_and_log_correlations(block)
        return [
            start + one for one in prediction.worked_out_with(place - start, self._lines[start])
        ]

    def _of_rows(self, place: int, rows: np.ndarray, sign: int) -> Floats:
        own = self._numbers[:, place]
        beside = np.column_stack([np.append(np.nan, own[:-1]), np.append(own[1:], np.nan)])
        related = _related(sign * self._ranks[:, place], _ranked(beside[self._sampled]))
        return _testimony(related, beside[self._sampled], beside[rows])

    @cached_property
    def _ranks(self) -> Floats:
        return _ranked(self._sample)


def _ranked(numbers: Floats) -> Floats:
    """Ranks, centred and scaled so that multiplying two columns gives their correlation."""
    middle = (np.sum(~np.isnan(numbers), axis=0) + 1) / 2
    centred = np.nan_to_num(pd.DataFrame(numbers).rank().to_numpy() - middle)
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths > 0, lengths, 1)


def _related(own: Floats, others: Floats) -> Floats:
    """1 for each column that rises with this one, -1 if it falls, and 0 if it is no witness."""
    correlation = own @ others
    least = max(RELATED, BEYOND_LUCK / np.sqrt(np.count_nonzero(own) or 1))
    return np.where((abs(correlation) > least) & (abs(correlation) < ECHO), np.sign(correlation), 0)


def _testimony(related: Floats, sample: Floats, odd_rows: Floats) -> Floats:
    """For each odd row and witness, the share of rows that it lies beyond, in the odd direction."""
    chosen = np.flatnonzero(related)
    beyond = np.sign(odd_rows[:, None, chosen] - sample[:, chosen]) * related[chosen]
    return np.ma.masked_invalid(beyond).mean(axis=1).filled(np.nan) / 2 + 0.5
