"""Figures for the lesson on missing values."""

import pandas as pd

from lessons_lib.plots.chart import Chart
from lessons_lib.plots.style import BLUE


def draw_fills(people: pd.DataFrame, fills: pd.DataFrame) -> Chart:
    """Income against rent, with a panel for each column of filled incomes in `fills`."""
    chart = Chart(
        "Only the fill with noise looks like the stated incomes",
        alt="Three scatter plots of income against rent. The filled incomes form a level line in "
        "the first, a rising line in the second, and a cloud like the stated ones in the third.",
        xlabel="rent (£ a month)",
        ylabel="income (£ a month)",
        panels=list(fills),
        sharex=True,
        sharey=True,
    )
    blank = people["stated"].isna()
    for panel, name in enumerate(fills):
        chart.points(people["rent"], people["stated"], label="stated", panel=panel, s=8)
        rent, filled = people["rent"][blank], fills[name][blank]
        chart.points(rent, filled, label="filled in", panel=panel, marker="^", color=BLUE, s=10)
    # Fixed axes keep still while the slider moves, and a few ticks are quick to draw.
    chart.ax.set(xlim=(250, 1350), xticks=[500, 1000], ylim=(800, 4200), yticks=[1000, 2500, 4000])
    return chart
