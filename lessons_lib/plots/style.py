"""The course's one look. Each meaning keeps its colour and its marker in every lesson."""

from typing import Any

import matplotlib as mpl
from cycler import cycler

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PURPLE, SKY, RED = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
INK, GREY = "#222222", "#8C96A0"

POINTS: dict[str, dict[str, Any]] = {
    "clean": {"marker": "o", "s": 14, "color": GREY, "alpha": 0.6, "linewidths": 0},
    # A fault that we planted, or a real point whose story we know.
    "planted": {"marker": "X", "s": 48, "color": RED, "linewidths": 0, "zorder": 3},
    # A ring, so that it can be drawn round either of the others.
    "flagged": {
        "marker": "o",
        "s": 110,
        "facecolors": "none",
        "edgecolors": INK,
        "linewidths": 0.9,
        "zorder": 4,
    },
}
FENCE: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 1.1}
REFERENCE: dict[str, Any] = {"color": INK, "linestyle": ":", "linewidth": 1.1}

_SERIES = cycler(color=[BLUE, ORANGE, GREEN, PURPLE, SKY, INK]) + cycler(
    linestyle=["-", "--", "-.", (0, (1, 1)), (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1))]
)
SERIES: list[dict[str, Any]] = list(_SERIES)
RULE_LINES = dict(zip(["IQR", "z-score", "MAD"], SERIES, strict=False))


def use_style() -> None:
    """Give every figure from now on, your own too, the course's look."""
    settings: dict[Any, Any] = {
        "figure.figsize": (7.2, 3.6),
        "figure.facecolor": "white",
        "figure.titlesize": 12,
        "figure.titleweight": "bold",
        "font.size": 10,
        "text.color": INK,
        "axes.facecolor": "white",
        "axes.edgecolor": GREY,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 12,
        "axes.titleweight": "bold",
        "axes.titlelocation": "left",
        "axes.titley": 1.0,  # a fixed height spares each redraw a search for one
        "axes.prop_cycle": _SERIES,
        "lines.linewidth": 2,
        "legend.frameon": False,
        "legend.fontsize": 9,
    }
    mpl.rcParams.update(settings)
