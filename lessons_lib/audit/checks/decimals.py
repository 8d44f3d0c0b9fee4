"""A slipped decimal point leaves a trace in the digits, even where the value hardly stands apart.

Among whole numbers, 0.37 has two decimals too many. Among numbers like 13.5, 1350 has two zeros
where the others have digits.
"""

from collections.abc import Iterator

import numpy as np

from lessons_lib._validation import Floats
from lessons_lib.audit import tails
from lessons_lib.audit.finding import LOOK, Suspects, flag
from lessons_lib.audit.table import Column, Table
from lessons_lib.audit.tally import Tally, are_multiples
from lessons_lib.audit.witnesses import Witnesses

KIND, HEADING, STEP = "decimal_point", "Digits unlike the rest", 45
QUESTION = "Has a decimal point slipped, or was it recorded in another way? See lesson 01."

FEWEST_DISTINCT = 15  # values, to show how the column is written
PLACES = 100  # a slip of one place leaves too faint a trace: one true value in ten ends in 0
SMALL = 0.1  # a value that has slipped down lies among this share of the smallest
SOME_WAY = 0.35  # of the evidence that `tails` needs, since the digits supply the remainder
MOST_OF_THE_WAY = 0.7  # for a number like 200 or 5000, which may be someone's estimate
NEXT, UNUSUAL = 30, 0.1  # of the next so many values, at most this share may end in zeros too


def find(table: Table) -> Iterator[Suspects]:
    witnesses = Witnesses(table)
    for column in table.measured():
        if len(column.tally.values) >= FEWEST_DISTINCT and (unit := column.tally.unit()):
            fine, whole = _too_fine(column.tally, unit), _too_round(column, unit, witnesses)
            for odd, how in [(fine, "small, with more decimals"), (whole, "large, and rounder")]:
                if len(odd):
                    comment = f"That is {how} than the rest. {QUESTION}"
                    yield from flag(column, np.isin(column.rest, odd), LOOK, comment)


def _too_fine(tally: Tally, unit: float) -> Floats:
    """A few small values that need decimals which no other value in the column needs."""
    is_finer = ~are_multiples(tally.values, unit)
    finer, sizes = tally.only(is_finer), np.abs(tally.values)
    is_slip = (
        0 < finer.total <= tails.FEW_ROWS
        and are_multiples(finer.values, unit / PLACES).all()
        # People do write a quarter, or give a small value one more decimal than a large one.
        and not (
            are_multiples(finer.values, unit / 4) | are_multiples(finer.values, unit / 10)
        ).all()
        and sizes[is_finer].max() <= min(np.quantile(sizes, SMALL), sizes.max() / PLACES)
    )
    return finer.values if is_slip else np.array([])


def _too_round(column: Column, unit: float, witnesses: Witnesses) -> Floats:
    """The top values, if they lie some way off and end in two zeros as the next ones do not."""
    tally = column.tally
    is_round = are_multiples(tally.values[::-1][: NEXT + tails.FEW_ROWS], PLACES * unit)
    count = int(np.argmin(is_round))
    if not 0 < count <= tails.FEW_ROWS or is_round[count:].mean() > UNUSUAL:
        return np.array([])
    odd, heights = tally.values[-count:], tally.values[:1:-1] - tally.values[1]
    is_estimate = all(float(f"{one:.1g}") == one for one in odd)
    evidence = tails.apartness(heights[: count + 1 + tails.CROWD])[count - 1]
    needed = witnesses.needed(column, column.rest >= odd[0], 1)
    return odd if evidence > needed * (MOST_OF_THE_WAY if is_estimate else SOME_WAY) else odd[:0]
