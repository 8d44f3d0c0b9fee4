"""Figures for lesson 08."""

from lessons_lib.datasets.faulty_tables import FAULTS, clinic
from lessons_lib.plots.chart import Chart
from lessons_lib.rules import iqr


def draw_faults(seed: int = 0) -> Chart:
    """The clinic's table with each kind of fault in turn, and its columns' box plot fences."""
    chart = Chart(
        "One fault is absurd, one is possible, and one is inside the fences",
        alt="Three plots of weight against height. Heights in metres lie far to the left of the "
        "cloud. Heights that are too tall mostly lie past the right-hand fence. Short and heavy "
        "people lie off the cloud but within the fences of both columns.",
        xlabel="height (cm)",
        ylabel="weight (kg)",
        panels=FAULTS,
        sharey=True,
    )
    for panel, fault in enumerate(FAULTS):
        people, faulty = clinic(seed, fault)
        for rows, role, label in ((~faulty, "clean", "correct"), (faulty, "planted", "faulty")):
            chart.points(people["height"][rows], people["weight"][rows], role, label, panel)
        across, up = iqr(people["height"]), iqr(people["weight"])
        chart.fence(
            x=[across.lower, across.upper],
            y=[up.lower, up.upper],
            label="box plot fence",
            panel=panel,
        )
    return chart
