"""Numbers that stand for "missing". They are not measurements, so they are set aside first."""

import re

import numpy as np

from lessons_lib import rules
from lessons_lib.audit.tally import Tally

_NINES = re.compile(r"-?(9{3,}(\.9+|\.25)?|9{3,}[78]|8{4,})|-99(\.9+)?")
_COMMONEST = [999, 9999, 99999]  # looked for even inside a long tail, with either sign
_COMPUTER_LIMITS = {-32768, -32767, 32767, 65535, -(2**31), 2**31 - 1}
_MODEST = {-1, -9, 99, 99.9, 99.99}  # usual as codes, but ordinary as values too


def missing_codes(tally: Tally, *, is_category: bool = False) -> list[float]:
    """The values of a column that look like codes."""
    ends = {*tally.values[:3], *tally.values[-3:]}
    within = tally.values[(tally.counts >= 4) | np.isin(np.abs(tally.values), _COMMONEST)]
    suspects = {v for v in {*ends, *within[np.abs(within) >= 99]} if _is_well_known(v)}
    rest = tally.without(suspects)
    codes = [value for value in suspects if _is_unlike(value, tally, rest)]
    fewest, is_code = (3, _is_off_the_scale) if is_category else (5, _is_odd_end)
    for end in (0, -1):
        remaining = tally.without(codes)
        if len(remaining.values) > fewest and is_code(remaining.values[end], remaining):
            codes.append(remaining.values[end])
    return sorted(codes)


def _is_well_known(value: float) -> bool:
    return value in _COMPUTER_LIMITS or any(
        _NINES.fullmatch(f"{value:.{digits}g}")
        for digits in (7, 15)  # 32-bit floats blur 999.9
    )


def _is_unlike(value: float, tally: Tally, rest: Tally) -> bool:
    """Whether a number like -999 stands apart, is too great a coincidence, or is piled up."""
    if len(rest.values) == 0:
        return value < 0 or value > 999
    low, high = rest.values[[0, -1]]
    if value < 0 <= low:
        return True
    top = rest.values[-20:]
    if value > 0 and np.mean(np.round(top % 10, 2) >= 9) > 0.5:  # prices end in 9 too
        return value > 10 * high
    gap, step = max(low - value, value - high), rest.step_near(value)
    is_apart = gap > min(10 * step, (high - low) / 10)
    # Where values are sparse, hardly any would land on so special a number by chance.
    finest = 1 if np.mean(rest.values % 1 == 0) > 0.05 else np.diff(rest.values).min(initial=1)
    room = max(step, np.abs(rest.values - value).min())
    return is_apart or room > 200 * finest or tally.pile_height(value, 10) >= 4


def _is_off_the_scale(value: float, tally: Tally) -> bool:
    """Whether the end of a short scale, such as answers from 1 to 5, is a survey's 99 or -1."""
    rest = tally.without([value]).values
    is_scale = rest[0] >= 0 and rest[-1] <= 20 and (rest % 1 == 0).all()
    return value in _MODEST and is_scale and np.abs(rest - value).min() > 1


def _is_odd_end(value: float, tally: Tally) -> bool:
    """Whether the smallest or largest value is a code that has no well-known look."""
    rest, count = tally.without([value]), tally.count(value)
    low, high = rest.values[[0, -1]]
    gap = max(low - value, value - high)
    usual = rules.iqr(rest.sample())
    sds = abs(value - usual.centre) / (usual.spread / (2 * rules.MAD_PER_SD))
    if value == 0:
        # Many true zeros are normal where the other values come close to zero, as in rainfall.
        is_far = sds > (2.5 if count < 0.1 * tally.total else 4.5)
        return (
            is_far
            and gap > 3 * rest.step_near(0)
            and (tally.pile_height(0, 3) >= 4 or gap > (high - low) / 2)
        )
    if value in _MODEST:
        is_apart = gap > max(3 * rest.step_near(value), (high - low) / 5)
        if value < 0 <= low:  # the only negative value
            return is_apart or count >= (8 if (rest.values % 1 == 0).all() else 3)
        return is_apart and count >= 3
    return count >= 5 and gap > 3 * (high - low) and sds > 10 and len(rest.values) >= 20
