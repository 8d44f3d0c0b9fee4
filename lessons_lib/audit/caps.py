"""Values piled at the end of a column, as if larger or smaller ones had been cut back to it."""

from lessons_lib.audit.tally import Tally


def piled_ends(tally: Tally) -> list[float]:
    """The column's smallest and largest value, where either is far commoner than its neighbours."""
    if len(tally.values) < 5:
        return []
    return [
        value
        for value in tally.values[[0, -1]]
        if tally.count(value) >= max(5, tally.total / 500)
        and tally.pile_height(value, neighbours=3) >= 4
        and tally.pile_height(value, neighbours=10) >= 2.5  # more than a liking for round numbers
        and not (value == 0 or value == tally.values[0] == 1)  # where amounts and counts start
    ]
