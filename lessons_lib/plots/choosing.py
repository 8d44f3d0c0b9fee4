"""Figures for the lesson on choosing features."""

import numpy as np
import pandas as pd

from lessons_lib.plots.chart import Chart
from lessons_lib.plots.style import BLUE, GREY, ORANGE

_ZERO = 1e-9  # a smaller weight is rounding, and counts as none


def draw_weights(weights: pd.DataFrame) -> Chart:
    """A panel for each model, with a stem for each column's weight and the noise set apart."""
    is_noise = weights.index.str.startswith("noise")
    kept = weights.abs() > _ZERO
    chart = Chart(
        f"The lasso keeps {kept['lasso'][~is_noise].sum()} real columns and "
        f"{kept['lasso'][is_noise].sum()} of noise; ridge keeps {kept['ridge'].sum()}",
        alt="The size of each column's weight, with the real columns on the left. Ridge gives "
        "every column of noise a small weight. A strong lasso gives most of them none.",
        xlabel="column number",
        ylabel="size of weight",
        panels=list(weights),
        sharey=True,
    )
    place = np.arange(len(weights))
    for ax, name in zip(chart.axes, weights, strict=True):
        size = weights[name].abs().to_numpy()
        for label, shown, colour, marker in [
            ("real", ~is_noise & kept[name], BLUE, "o"),
            ("noise", is_noise & kept[name], ORANGE, "^"),
        ]:
            ax.vlines(place[shown], 0, size[shown], color=GREY, linewidth=0.5)
            ax.scatter(place[shown], size[shown], 16, color=colour, marker=marker, label=label)
        ax.set_xlim(-5, len(weights) + 5)
        ax.locator_params(nbins=4)  # ticks are the slowest part of a redraw
    return chart
