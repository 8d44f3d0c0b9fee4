"""Figures for the lesson on categories."""

import pandas as pd

from lessons_lib.plots.basic import jitter
from lessons_lib.plots.chart import Chart


def draw_shrinkage(sizes: pd.Series, plain: pd.Series, shrunk: pd.Series) -> Chart:
    """Each aircraft's plain and shrunk mean delay, against its number of flights."""
    chart = Chart(
        "The wildest means come from the fewest flights, and shrink the most",
        alt="Two scatter plots of mean delay against number of flights. The plain means fan out "
        "widely where flights are few. Shrinking draws that fan in towards the overall mean.",
        xlabel="the aircraft's flights in the training rows",
        ylabel="delay (minutes)",
        panels=["plain mean", "shrunk mean"],
        sharey=True,
    )
    across = sizes + jitter(len(sizes), 0.3)
    for panel, means in enumerate([plain, shrunk]):
        chart.points(across, means, panel=panel, s=8)
    for ax in chart.axes:
        ax.locator_params(nbins=4)  # ticks are the slowest part of a redraw
    return chart
