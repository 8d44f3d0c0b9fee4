"""Figures for lesson 04."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lessons_lib import rules
from lessons_lib.detectors import Mahalanobis
from lessons_lib.inputs import Floats
from lessons_lib.plots.basic import scatter
from lessons_lib.plots.chart import Chart
from lessons_lib.plots.style import BLUE, SKY

_PEOPLE: dict[str, Any] = {"xlabel": "height (cm)", "ylabel": "weight (kg)"}


def draw_fenced(table: pd.DataFrame, **words: Any) -> Chart:
    """Two columns against each other, with each one's IQR fences."""
    x, y = table.columns
    chart = scatter(table[x], table[y], **words)
    fences = rules.iqr(table)
    return chart.fence(
        x=[fences.lower[x], fences.upper[x]],
        y=[fences.lower[y], fences.upper[y]],
        label="IQR fence",
    )


def draw_people(people: pd.DataFrame) -> Chart:
    """The simulated people inside their fences, with the last row marked."""
    height, weight = people.iloc[-1]
    chart = draw_fenced(
        people,
        planted=people.index == people.index[-1],
        labels=("simulated person", "odd person", ""),
        title="The odd person is inside every fence, and far from everyone",
        alt="Weight against height. The people form a narrow rising band, and the fences a box "
        "around it. The odd person is alone in the box's upper left corner.",
        height=4.2,
        **_PEOPLE,
    )
    return chart.note(f"{height:.0f} cm, {weight:.0f} kg", at=(height, weight), offset=(18, 0))


def draw_ellipses(crowd: Floats, copies: int, cut: float) -> Chart:
    """The rows within distance `cut`, classical and robust, when the last rows are `copies`."""
    chart = Chart(
        "The copies stretch the classical ellipse until it covers them",
        alt="Two panels of the same people. The classical ellipse is fat and takes in the pile of "
        "copies. The robust ellipse hugs the band of ordinary people and leaves the pile outside.",
        panels=["classical", "robust (MCD)"],
        sharex=True,
        sharey=True,
        **_PEOPLE,
    )
    for panel, robust in enumerate([False, True]):
        distance = Mahalanobis(robust).fit(crowd).outlier_score
        x, y, distances = _on_grid(distance, crowd)
        _shade(chart.axes[panel], x, y, cut - distances, f"distance under {cut:.2f}")
        chart.points(crowd[:-copies, 0], crowd[:-copies, 1], "clean", "simulated person", panel)
        chart.points(crowd[-1, 0], crowd[-1, 1], "planted", "odd person", panel)
        chart.note(f"{copies} copies", at=tuple(crowd[-1]), offset=(0, 36), panel=panel)
    return chart


class RegionMap:
    """Where fitted scikit-learn detectors accept a row. Mapped once, so that redrawing is quick."""

    def __init__(
        self, detectors: Mapping[str, Any], rows: Floats, xlabel: str, ylabel: str
    ) -> None:
        self.detectors, self.rows = dict(detectors), rows
        self.xlabel, self.ylabel = xlabel, ylabel
        self.grids = [_on_grid(d.decision_function, rows) for d in detectors.values()]

    def draw(self, x: float, y: float) -> Chart:
        """Each detector's region, and its verdict on a row at (x, y) in place of the last row."""
        flags = {name: d.predict([[x, y]])[0] == -1 for name, d in self.detectors.items()}
        flagged_by = " and ".join(name for name, flagged in flags.items() if flagged)
        verdict = "all the detectors" if all(flags.values()) else flagged_by or "no detector"
        chart = Chart(
            f"({x:g}, {y:g}) is flagged by {verdict}",
            alt="One panel for each detector, with the region that it accepts shaded behind the "
            f"rows. The odd row lies outside the region of {verdict}.",
            xlabel=self.xlabel,
            ylabel=self.ylabel,
            height=3.4,
            panels=[f"{name}: {'flags' if flag else 'accepts'}" for name, flag in flags.items()],
            sharex=True,
            sharey=True,
        )
        for panel, flagged in enumerate(flags.values()):
            _shade(chart.axes[panel], *self.grids[panel], "accepted")
            chart.points(self.rows[:-1, 0], self.rows[:-1, 1], "clean", "ordinary row", panel, s=6)
            chart.points(x, y, "planted", "odd row", panel)
            if flagged:
                chart.points(x, y, "flagged", "odd row, flagged", panel)
            chart.axes[panel].locator_params(nbins=4)
        return chart


def _on_grid(score: Callable[[Floats], Floats], rows: Floats) -> tuple[Floats, Floats, Floats]:
    """The score at each point of a grid that reaches a little beyond the rows."""
    margin = 0.15 * np.ptp(rows, axis=0)
    x, y = np.meshgrid(*np.linspace(rows.min(axis=0) - margin, rows.max(axis=0) + margin, 80).T)
    return x, y, score(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)


def _shade(ax: Axes, x: Floats, y: Floats, room: Floats, label: str) -> None:
    """Shade and outline the region in which `room` is above zero."""
    ax.contourf(x, y, room, levels=[0, np.inf], colors=[SKY], alpha=0.25)
    ax.contour(x, y, room, levels=[0], colors=[BLUE], linewidths=1)
    ax.fill([], [], color=SKY, alpha=0.25, label=label)  # a contour makes no legend entry
