"""A few negative values in a column that otherwise stops at zero.

A tail that merely crosses zero is about as thin on one side of it as on the other. So look as far
above zero as the negatives lie below it, and count the values there.
"""

from collections.abc import Iterator

import numpy as np

from lessons_lib import columns
from lessons_lib.audit.finding import LOOK, Suspects, flag
from lessons_lib.audit.table import Table
from lessons_lib.audit.tally import Tally
from lessons_lib.audit.witnesses import Witnesses

KIND, HEADING, STEP = "sign", "Negative among positives", 40
COMMENT = "Can it be negative, as a refund or a loss can, or is this an error? See lesson 01."

RARE = 0.005  # the largest share of rows; a column with more negatives is one that can have them
REACH = 1.5  # times as far as they lie, or as the other values start
OUTNUMBERED = 6  # values there for each negative one
BODY, BODY_IF_THIN = 0.01, 0.06  # and this share of all rows, or they are only the tip of a tail
THIN = 2  # robust standard deviations below the median, a column has thinned out


def find(table: Table) -> Iterator[Suspects]:
    witnesses = Witnesses(table)
    for column in (one for one in table.columns if one.can_be_wild):
        tally = column.tally
        if 0 < tally.counts[tally.values < 0].sum() <= max(1, RARE * tally.total):
            is_negative = column.rest < 0
            is_label = column.kind == columns.IDENTIFIER  # these are not handed out below zero
            needed = witnesses.needed(column, is_negative, -1)
            if is_label or (column.is_measured and _evidence(tally) >= needed):
                yield from flag(column, is_negative, LOOK, COMMENT)


def _evidence(tally: Tally) -> float:
    """The values on the other side of zero, as a multiple of what a thin tail could have there."""
    negative, rest = tally.only(tally.values < 0), tally.only(tally.values >= 0)
    depth = -np.average(negative.values, weights=negative.counts)
    opposite = rest.counts[rest.values <= REACH * max(depth, rest.values[0])].sum()
    is_thin = tally.quantile(0.5) > THIN * tally.spread()
    body = (BODY_IF_THIN if is_thin else BODY) * tally.total
    return opposite / max(OUTNUMBERED * negative.total, body)
