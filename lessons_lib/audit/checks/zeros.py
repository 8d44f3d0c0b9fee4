"""Zeros far below a column's other values. They may mean "none", or "not recorded"."""

from collections.abc import Iterator

from lessons_lib.audit.finding import LOOK, NOTE, Suspects, flag
from lessons_lib.audit.table import FEWEST, Table

KIND, HEADING, STEP = "missing_code", "Zeros far from the rest", 20
COMMENT = 'Does 0 mean "none" here, or "not recorded"? See lesson 02.'

RARE = 0.1  # zeros in more of the rows than this more likely mean "none", and are only a note
FAR_IF_RARE, FAR_IF_COMMON = 2.5, 6.5  # robust standard deviations below the other values
CLEAR = 7  # usual spacings between zero and the smallest other value; rainfall has no such hole


def find(table: Table) -> Iterator[Suspects]:
    for column in table.measured():
        values, counts = column.tally
        if values[0] == 0 and counts[0] > 1 and len(values) > FEWEST:
            rest, is_rare = column.tally.only(values > 0), counts[0] < RARE * counts.sum()
            far = rest.spread() * (FAR_IF_RARE if is_rare else FAR_IF_COMMON)
            if not is_rare and not rest.unit():  # worked out, not written down: log(1), say
                continue
            if rest.quantile(0.5) > far and values[1] >= CLEAR * rest.spacing(0):
                yield from flag(column, column.rest == 0, LOOK if is_rare else NOTE, COMMENT)
