"""Figures for lesson 04."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from lessons_lib import rules
from lessons_lib._validation import Floats
from lessons_lib.detectors import Mahalanobis
from lessons_lib.plots.basic import scatter
from lessons_lib.plots.chart import Chart
from lessons_lib.plots.style import BLUE, INK, RED, SKY

Splits = Sequence[tuple[int, float]]  # each split's column, and the value at which it falls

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


def draw_isolation(
    rows: Floats, targets: Mapping[str, int], tries: Mapping[str, Sequence[Splits]]
) -> Chart:
    """For each named row, the try that took the median number of splits to leave it alone."""
    typical = {name: sorted(tries[name], key=len)[len(tries[name]) // 2] for name in targets}
    headings = [f"{name}: {len(splits)} splits" for name, splits in typical.items()]
    chart = Chart(
        "The fewer splits it takes to leave a row alone, the stranger the row",
        alt="The same people in each panel, with random upright and level lines closing in on "
        f"one of them. {'; '.join(headings)}.",
        panels=headings,
        sharex=True,
        sharey=True,
        **_PEOPLE,
    )
    for panel, (name, splits) in enumerate(typical.items()):
        target = rows[targets[name]]
        chart.points(rows[:, 0], rows[:, 1], "clean", "simulated person", panel, s=6)
        chart.points(target[0], target[1], "planted", "the row to isolate", panel, s=30)
        _draw_splits(chart.axes[panel], splits, target)
    return chart


def _draw_splits(ax: Axes, splits: Splits, target: Floats) -> None:
    """Each split crosses only the box that still holds the target, and shrinks that box."""
    box = np.array([ax.get_xlim(), ax.get_ylim()])
    ax.set(xlim=tuple(box[0]), ylim=tuple(box[1]))
    for column, at in splits:
        line = box.copy()
        line[column] = at
        ax.plot(*line, color=INK, linestyle="-", linewidth=0.8, label="split")
        box[column, int(target[column] < at)] = at
    ax.fill_between(box[0], *box[1], color=SKY, alpha=0.3, label="its own box")


def draw_reaches(
    scaled: Floats, targets: Mapping[str, int], reach: Floats, neighbours: np.ndarray
) -> Chart:
    """Each named row's `reach` as a circle, beside the circles of its `neighbours`."""
    chart = Chart(
        "A strange row's circle is much wider than those of its neighbours",
        alt="Two close-ups. An ordinary person's circle is not much wider than those of their "
        "neighbours. The odd person's is many times wider than those of theirs.",
        xlabel="scaled height",
        ylabel="scaled weight",
        height=4.6,
        panels=list(targets),
    )
    for panel, row in enumerate(targets.values()):
        ax, near = chart.axes[panel], neighbours[row]
        chart.points(scaled[:, 0], scaled[:, 1], "clean", "", panel)
        chart.points(scaled[row, 0], scaled[row, 1], "planted", "the row", panel)
        ax.add_patch(Circle(scaled[row], reach[row], fill=False, color=RED, label="its reach"))
        ax.scatter(
            scaled[near, 0], scaled[near, 1], color=BLUE, marker="s", s=16, label="its neighbours"
        )
        look: dict[str, Any] = {"fill": False, "color": BLUE, "linestyle": "--", "linewidth": 0.8}
        for other in near:
            ax.add_patch(Circle(scaled[other], reach[other], label="their reaches", **look))
        room = 1.1 * (reach[row] + reach[near].max())
        (left, bottom), (right, top) = scaled[row] - room, scaled[row] + room
        ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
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
        # A slider redraws this figure, and fixed margins and limits are quicker than fitted ones.
        chart.figure.set_layout_engine(None)
        chart.figure.subplots_adjust(left=0.085, right=0.99, bottom=0.23, top=0.84, wspace=0.07)
        across, up, _ = self.grids[0]
        chart.ax.set_xlim(min(x, across.min()), max(x, across.max()))
        chart.ax.set_ylim(min(y, up.min()), max(y, up.max()))
        chart.ax.locator_params(nbins=4)
        for panel, flagged in enumerate(flags.values()):
            _shade(chart.axes[panel], *self.grids[panel], "accepted")
            chart.points(self.rows[:-1, 0], self.rows[:-1, 1], "clean", "ordinary row", panel, s=6)
            chart.points(x, y, "planted", "odd row", panel, clip_on=False)
            if flagged:
                chart.points(x, y, "flagged", "odd row, flagged", panel, clip_on=False)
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
