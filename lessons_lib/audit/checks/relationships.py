"""Rows that break a relationship between columns, though no one value stands out (lesson 04).

Each column is compared with what its partners predict. The misses then go through the same test
as any column: a row is reported if its miss is set apart from the other misses.
"""

from collections.abc import Iterator

import numpy as np

from lessons_lib._validation import Floats
from lessons_lib.audit import prediction, tails, wording
from lessons_lib.audit.finding import LOOK, Picture, Suspects
from lessons_lib.audit.prediction import BLOCK
from lessons_lib.audit.table import Column, Table, side_by_side
from lessons_lib.audit.tally import Tally

KIND, HEADING, STEP = "relationship", "Columns that disagree", 60

LEAST_MISS = 7  # robust standard deviations
NEEDED = 1.5  # evidence: more than for one column, since the curve is itself an estimate
GROSS, RARE = 20, 0.001  # a formula missed by this much, this rarely, is a law with exceptions
COMPANY = 1 / 3  # a row with others within this share of its miss is at the edge of a cluster


def find(table: Table) -> Iterator[Suspects]:
    amounts = table.amounts()
    if len(amounts) > 1 and max(len(column.rest) for column in amounts) < prediction.FEWEST_ROWS:
        table.unchecked.append(
            f"formulas between columns, which need {prediction.FEWEST_ROWS} rows"
        )
    if len(amounts) > BLOCK:
        table.unchecked.append(f"relationships outside each block of {BLOCK} columns of numbers")
    for start in range(0, len(amounts) - 1, BLOCK):
        # One wrong cell upsets every relationship that it is in: report the simplest, once.
        cells: set[tuple[int, Column]] = set()
        breaks = _breaks(amounts[start : start + BLOCK])
        for one in sorted(breaks, key=lambda one: (len(one.columns), -one.weight)):
            if not any((one.rows[0], column) in cells for column in one.columns):
                yield one
            cells.update((row, column) for row in one.rows for column in one.columns)


def _breaks(block: list[Column]) -> Iterator[Suspects]:
    numbers = side_by_side(block)
    for formula in prediction.formulas(numbers, np.array([one.is_measured for one in block])):
        involved = [block[place] for place in (formula.target, *formula.partners)]
        fit = prediction.fit(numbers, formula, unit=involved[0].tally.unit())
        if fit is None or fit.misses.max() <= LEAST_MISS:
            continue
        # Misses within a standard deviation are all alike, and an exact formula has no others.
        limit, _ = tails.set_apart(Tally.of(fit.misses.clip(1)), NEEDED, base=0)
        gross = GROSS * (NEEDED if involved[0].before else 1)  # there one alarm fails the file
        if formula.partners[1:] and 0 < np.mean(fit.misses > gross) < RARE:
            rows = np.flatnonzero(fit.misses > LEAST_MISS)
        else:
            rows = _alone(fit.misses > max(limit, LEAST_MISS), fit)
        if involved[0].is_news(rows):
            rows = rows[np.argsort(-fit.misses[rows], kind="stable")]
            yield _described(involved, rows, fit.expected, round(fit.misses[rows[0]], 6))


def _alone(is_far: np.ndarray, fit: prediction.Fit) -> np.ndarray:
    """The far rows with no ordinary row near, on a plot of the column against its partners."""
    if not len(rows := np.flatnonzero(is_far)):
        return rows
    from scipy.spatial import KDTree  # slow to import, and most tables have no far rows

    ordinary = KDTree(fit.points[~is_far & ~np.isnan(fit.points).any(axis=1)])
    return rows[ordinary.query(fit.points[rows], p=np.inf)[0] >= COMPANY * fit.off_curve[rows]]


def _described(involved: list[Column], rows: np.ndarray, expected: Floats, miss: float) -> Suspects:
    (target, *partners), worst, own = involved, rows[0], slice(len(involved[0].cells))
    given = (f"{wording.name(one.label)} is {wording.number(one.rest[worst])}" for one in partners)
    message = (
        f"{wording.listed(wording.name(column.label) for column in involved)} disagree in "
        f"{wording.rows(len(rows))}. Where {wording.listed(given)}, {wording.name(target.label)} "
        f"is usually about {wording.number(expected[worst], wording.ROUGH)}, but "
        f"{'at worst' if len(rows) > 1 else 'here'} it is {wording.number(target.rest[worst])}. "
        "Is one of them an error, or is this a novelty? See lesson 04."
    )
    x = expected if partners[1:] else partners[0].rest
    x_label = f"expected {target.label}" if partners[1:] else partners[0].label
    picture = Picture(target.rest[own], target.label, x[own], x_label)
    return Suspects(LOOK, involved, rows, message, miss, picture)
