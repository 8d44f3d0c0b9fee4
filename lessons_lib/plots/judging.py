"""Figures for lesson 11."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.plots.basic import jitter
from lessons_lib.plots.chart import Chart
from lessons_lib.plots.style import BLUE, INK


def draw_threshold(score: pd.Series, ill: pd.Series, threshold: float) -> Chart:
    """The patients' scores, ill and not, with the count on each side of the threshold."""
    flagged = score >= threshold
    chart = Chart(
        f"Threshold {threshold:.2f} finds {(flagged & ill).sum()} of {ill.sum()} ill "
        f"patients, with {(flagged & ~ill).sum()} false alarms",
        alt="The scores of the ill patients and of the others, in two bands. The ill score higher "
        "on the whole, but the bands overlap, so no threshold parts them.",
        xlabel="isolation forest's score (higher is stranger)",
    )
    height = ill + jitter(len(score), 0.28)
    chart.points(score[~ill], height[~ill], "clean", "not hypothyroid")
    chart.points(score[ill], height[ill], "planted", "hypothyroid", s=28)
    chart.fence(x=threshold, label="threshold")
    bands = [(1, ill, "missed", "found"), (0, ~ill, "passed", "false alarms")]
    for level, group, below, above in bands:
        counts = f"{(group & ~flagged).sum()} {below}  ", f"  {(group & flagged).sum()} {above}"
        for text, side in zip(counts, ("right", "left"), strict=True):
            chart.ax.text(threshold, level + 0.38, text, ha=side, fontsize=9)
    chart.ax.set(yticks=[], ylim=(-0.4, 1.6))
    chart.ax.spines["left"].set_visible(False)
    return chart


def draw_contests(contests: Mapping[str, pd.DataFrame], **words: Any) -> Chart:
    """A panel for each set of runs: one dot per run and detector, and the medians."""
    words.setdefault("height", 1.8 + 0.4 * max(runs.shape[1] for runs in contests.values()))
    chart = Chart(panels=list(contests), sharex=True, sharey=True, **words)
    for panel, runs in enumerate(contests.values()):
        rows = np.arange(runs.shape[1])
        for row in rows:
            height = row + jitter(len(runs), 0.22)
            chart.points(runs.iloc[:, row], height, label="one run", panel=panel, color=BLUE)
        ax = chart.axes[panel]
        ax.vlines(runs.median(), rows - 0.36, rows + 0.36, color=INK, label="median")
        ax.set_yticks(rows, runs.columns)
        ax.set(xlim=(-0.05, 1.05), xticks=[0, 0.5, 1], ylim=(len(rows) - 0.5, -0.5))
    return chart
