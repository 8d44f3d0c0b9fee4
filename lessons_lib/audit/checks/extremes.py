"""Values set apart from the rest of their column: too high, too low, or too near zero."""

from collections.abc import Iterator

import numpy as np

from lessons_lib._validation import Floats
from lessons_lib.audit import tails
from lessons_lib.audit.finding import FAULT, LOOK, Suspects, flag
from lessons_lib.audit.table import Column, Table
from lessons_lib.audit.tally import Tally
from lessons_lib.audit.witnesses import BORNE_OUT, VERDICTS, Witnesses

KIND, HEADING, STEP = "extreme", "Set apart from the rest", 30
QUESTION = "Is this an error, a genuine extreme or a novelty? See lesson 01."

LEAP_NEAR_ZERO, LEAP_IF_NARROW = 8, 2  # more than at the top: small values differ by large ratios
NARROW_FLOOR = 0.4  # of its median: a column that stays above this is narrow
FAR_IN_LOGS = 7  # robust standard deviations: twice the MAD rule's usual limit
CLEAR_OF_ZERO = 20  # if the rest go down to a twentieth of their median, any value is possible
SHORT = 100  # values: too few for a crowd, which then reaches into the middle of the column
BELL = 2, 4  # robust standard deviations from the median to the end of a bell-shaped column
OFF_THE_BELL = 12  # the same; the usual 3.5 would flag many a true value in a real column
NEEDED_IF_NEW = 2  # evidence against a reference, where one alarm fails the whole file
NARROW = 3  # some power of ten fits by luck, unless the usual values lie within this factor
SLIPS = [100, 1000, 1_000_000]  # not 10: a genuine extreme is too often about ten times the usual

Side = tuple[np.ndarray, float]  # which values are suspect at one end, and the evidence


def find(table: Table) -> Iterator[Suspects]:
    witnesses = Witnesses(table)
    for column in (one for one in table.columns if one.can_be_wild):
        sides = [_judged(table, column, sign, witnesses) for sign in (1, -1)]
        column.set_aside(sides[0][0] | sides[1][0])
        for suspect, evidence in sides:
            if column.before:
                suspect &= ~np.isin(column.numbers, column.before.numbers)
            if len(odd := column.numbers[suspect]):
                is_blatant = evidence >= tails.BLATANT or np.isinf(odd).any()
                level = FAULT if is_blatant and column.holds_amounts else LOOK
                comment = _slip(odd, column.tally) + QUESTION
                yield from flag(column, suspect, level, comment, evidence)


def _judged(table: Table, column: Column, sign: int, witnesses: Witnesses) -> Side:
    """One end of a column. The more that the table bears it out, the more evidence it takes."""
    if not column.is_measured:  # short scales and identifiers have no tail to judge by
        return _beyond(column, sign, tails.BLATANT)
    if column.before:
        return _beyond(column, sign, NEEDED_IF_NEW)
    for needed in VERDICTS:
        suspect, evidence = _beyond(column, sign, needed)
        if not suspect.any() or witnesses.needed(column, suspect, sign) <= needed:
            break
    if needed == BORNE_OUT and not suspect.any():
        table.borne_out.append(column)
    return suspect, evidence


def _beyond(column: Column, sign: int, needed: float) -> Side:
    """Which values are set apart at the top (the bottom, if `sign` is -1), and the evidence."""
    limit, evidence = _limit(column, sign, needed)
    if sign < 0:
        limit, evidence = max([(limit, evidence), *_limits_near_zero(column, needed)])
    return sign * column.rest > sign * limit, evidence


def _limit(column: Column, sign: int, needed: float) -> tuple[float, float]:
    """The highest ordinary value (the lowest, if `sign` is -1), and the evidence beyond it."""
    tally, numbers = column.tally if sign > 0 else column.tally.mirrored(), sign * column.rest
    # New values beyond every old one are suspect however many they are.
    newcomers = np.sum(numbers > np.fmax.reduce(numbers[len(column.cells) :], initial=np.nan))
    most = tails.MINORITY if column.is_measured else tails.FEW_SHARE  # labels come in blocks
    limit, evidence = tails.set_apart(tally, needed, few=max(tails.FEW_ROWS, newcomers), most=most)
    # Where the other end of a short column is shaped like a bell, the MAD rule can judge this one.
    median, spread = tally.quantile(0.5), tally.spread()
    if tally.total <= SHORT and BELL[0] * spread < median - tally.values[0] < BELL[1] * spread:
        fence = median + needed * OFF_THE_BELL * spread
        if tally.counts[tally.values > fence].sum() <= tails.FEW_ROWS:
            return sign * min(limit, fence), evidence
    return sign * limit, evidence


def _limits_near_zero(column: Column, needed: float) -> Iterator[tuple[float, float]]:
    """A value 100 times too small is hardly lower than the rest, but its reciprocal is huge."""
    (values, counts), median = column.tally, column.tally.quantile(0.5)
    if values[0] <= 0 or not column.is_measured:  # where zero is possible, so is nearly zero
        return
    reciprocals = Tally(1 / values[::-1], counts[::-1])
    limit, evidence = tails.set_apart(reciprocals, needed, LEAP_NEAR_ZERO, base=0)
    if values[0] != 1 and CLEAR_OF_ZERO * (lowest := values[1 / values <= limit][0]) > median:
        yield lowest, evidence  # but not for a 1, where counts start
    # In a narrow column a smaller leap will do, if the MAD rule on the logs agrees.
    is_far = np.log(median / values) * median > FAR_IN_LOGS * column.tally.spread()
    for cut in np.flatnonzero(is_far & (counts.cumsum() <= tails.MINORITY * counts.sum())):
        step = values[cut + 1] / values[cut]
        if step > LEAP_IF_NARROW**needed and values[cut + 1] > NARROW_FLOOR * median:
            yield values[cut + 1], np.log(step) / np.log(tails.LEAP)


def _slip(odd: Floats, rest: Tally) -> str:
    """The power of ten that would make the odd values usual ones, if that is no coincidence."""
    low, high = rest.quantile(0.05), rest.quantile(0.95)
    if 0 < high < NARROW * low and odd.max() < NARROW * odd.min():
        for slip in SLIPS:
            for change, factor in [("Dividing", 1 / slip), ("Multiplying", slip)]:
                if low <= np.median(odd) * factor <= high:
                    return f"{change} by {slip:,} would fit, as after a slipped point or unit. "
    return ""
