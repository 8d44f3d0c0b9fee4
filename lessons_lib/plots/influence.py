"""Lesson 17's figures."""

import numpy as np
import statsmodels.api as sm

from lessons_lib.datasets.influence import street
from lessons_lib.plots.basic import scatter
from lessons_lib.plots.chart import Chart


def draw_street(odd: int) -> Chart:
    """The simulated street, with the least-squares line with and without its odd houses."""
    sales = street(odd)
    area, price, is_odd = sales["area"], sales["price"] / 1000, sales["odd"]
    largest = sm.OLS(price, sm.add_constant(area)).fit().get_influence().cooks_distance[0].max()
    houses = "house" if odd == 1 else "houses"
    chart = scatter(
        area,
        price,
        planted=is_odd,
        labels=("ordinary", "odd", ""),
        title=f"With {odd} odd {houses}, the largest Cook's distance is {largest:.2f}",
        alt="Ordinary houses rise along a steep line. Very large, cheap houses sit far to the "
        "right, and the line through all the sales is pulled down towards them.",
        xlabel="living area (square feet)",
        ylabel="price (thousands of dollars)",
    )
    ends = np.array([700, 4800])
    for label, rows in [("all sales", sales.index), ("ordinary sales", sales.index[~is_odd])]:
        line = np.polyfit(area[rows], price[rows], 1)
        chart.ax.plot(ends, np.polyval(line, ends), label=f"line through {label}")
    return chart
