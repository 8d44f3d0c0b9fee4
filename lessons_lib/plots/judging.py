"""Figures for lesson 11."""

import pandas as pd

from lessons_lib.plots.basic import jitter
from lessons_lib.plots.chart import Chart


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
