"""How far can a column's own tail be expected to reach?

A fixed fence flags a share of any column that has a tail (lesson 02). Here the fence is a forecast
instead. The gaps between the largest values show how quickly the tail thins out, and so how much
further the very largest could plausibly lie. The top few values are left out of that forecast, in
several amounts, so that a group of outliers cannot mask itself (lesson 03).
"""

import numpy as np
from scipy.special import boxcox, inv_boxcox

from lessons_lib.inputs import Floats
from lessons_lib.rules import MAD_PER_SD

FEWEST = 8  # values
_LARGEST_GROUP = 0.02  # more far-off rows than this are a cluster, not outliers
_UNITS = {
    2.2046: "between pounds and kilograms",
    2.54: "between inches and centimetres",
    12: "between months and years",
    60: "between minutes and seconds",
}


def usual_range(ordered: Floats, risk: float) -> tuple[float, float]:
    """Limits that a sorted, error-free column would pass with a chance of about `risk`."""
    low, median, high = ordered[np.array([1, 5, 9]) * len(ordered) // 10]
    down, up = median - low, high - median
    # A skewed column grows by proportions from its short end, so judge its long tail from there.
    lower = median - reach(median - ordered, risk, behind=up if down > 1.5 * up else 0)
    upper = median + reach(ordered[::-1] - median, risk, behind=down if up > 1.5 * down else 0)
    lower_sd = (median - ordered[len(ordered) // 4]) / MAD_PER_SD
    if ordered[0] > 0 and median > 4 * lower_sd:
        # A value 100 times too small is hardly further from the median than zero is, but its
        # reciprocal is huge. That means something only where the rest keep well away from zero.
        floor = 1 / reach(1 / ordered[: len(ordered) // 2], risk / 1000)
        nearest = ordered[np.searchsorted(ordered, floor)]
        if nearest > median / 5:
            lower = max(lower, min(floor, nearest / 10))
    return lower, upper


def reach(distances: Floats, risk: float, behind: float = 0) -> float:
    """The greatest plausible distance, given distances from a centre with the largest first.

    Proportions are measured from a point `behind` the centre. Measured from the centre itself,
    even the small steps near it would be large proportions, and every tail would look heavy.
    """
    deepest = max(3, int(_LARGEST_GROUP * len(distances)))
    distances = distances[distances > 0]
    if len(distances):
        behind = max(behind, 0.7 * distances[len(distances) // 2])
    depths = [depth for depth in {1, 3, 10, 100, deepest} if depth <= deepest]
    return min(_forecast(distances, depth, risk / 2, behind) for depth in depths)


def _forecast(distances: Floats, depth: int, risk: float, behind: float) -> float:
    """How far the largest `depth` distances could reach, judging by those that come after them."""
    rest = distances[depth:]
    size = min(max(40, 2 * depth), 2 * len(rest) // 3)
    if size < 2:
        return np.inf
    tail = _untied(rest, size + 1)
    # In an exponential tail, each gap times its rank is about the same: the tail's scale.
    ranks = depth + np.arange(1, size + 1)
    # So make the tail exponential with a Box-Cox transform (lesson 02). The log, power 0, is safe
    # for any tail. A higher power sees more, but needs evidence that the tail is light.
    heaviness = np.mean(ranks * -np.diff(tail)) / rest.mean()
    power = np.clip((1.1 - heaviness) * 2, 0, 1) * min(1, size / 40)
    scale = np.mean(ranks * -np.diff(boxcox((tail + behind) / (tail[0] + behind), power)))
    chance = risk / depth / 30**power  # stricter, since that evidence could itself be luck
    scales = size * (chance ** (-1 / size) - 1)  # -log(chance), plus some for the scale's error
    furthest = (tail[0] + behind) * inv_boxcox(min(scales * scale, 200), power) - behind
    # However few values there are to judge by, no plausible tail leaps 200 times in one step.
    return float(np.clip(furthest, 1.5 * tail[0], 200 * depth * tail[0]))


def _untied(distances: Floats, size: int) -> Floats:
    """The first few distances, with each run of ties spread out towards the next value down."""
    head = distances[:size]
    starts = np.flatnonzero(np.diff(head, prepend=np.inf))
    end = int(np.argmax(distances < head[-1])) or len(distances)  # of the last run
    next_down = distances[end] if end < len(distances) else head[-1] / 2
    return np.interp(np.arange(size), np.append(starts, end), np.append(head[starts], next_down))


def other_unit(ordered: Floats) -> tuple[float, float]:
    """Limits that cut off a minority, however many, which is the majority times 100 or 1,000."""
    positive = ordered[ordered > 0]
    if ordered[0] >= 0 and len(positive) >= 20:
        cut = int(np.argmax(positive[1:] / positive[:-1])) + 1
        small, large = positive[:cut], positive[cut:]
        factor = np.median(large) / np.median(small)
        is_minority = 3 <= min(len(small), len(large)) <= len(positive) / 5
        if (
            is_minority
            and large[0] > 5 * small[-1]
            and any(0.75 < factor / unit < 1.33 for unit in (100, 1000))
        ):
            return (-np.inf, small[-1]) if len(large) < len(small) else (large[0], np.inf)
    return -np.inf, np.inf


def likely_slip(odd: Floats, ordinary: Floats) -> str:
    """A slipped decimal point or unit that would make the odd values ordinary, if there is one."""
    low, median, high = np.quantile(ordinary, [0.005, 0.5, 0.995])
    if median == 0 or (misfit := np.median(odd) / median) <= 0 or not np.isfinite(misfit):
        return ""
    decimal = 10.0 ** round(np.log10(misfit))
    units = {unit ** np.sign(np.log(misfit)): name for unit, name in _UNITS.items()}
    for factor in [decimal, *sorted(units, key=lambda unit: abs(np.log(unit / misfit)))]:
        if 1e-6 <= factor <= 1e6 and np.mean((low <= odd / factor) & (odd / factor <= high)) >= 0.9:
            change = (
                f"Dividing by {factor:,.7g}" if factor > 1 else f"Multiplying by {1 / factor:,.7g}"
            )
            cause = (
                f"a change of unit, such as {units[factor]}"
                if factor in units
                else "a slipped decimal point or unit"
            )
            return f"{change} would fit, which suggests {cause}."
    return ""
