"""Lesson 12's conclusions, on seeds that the lesson does not use."""

from functools import partial

import nbformat
import numpy as np
import pandas as pd

from lessons_lib.experiments import auditing, repeat
from tools.refresh import LESSONS

fresh = partial(repeat, runs=40, first_seed=10_000)


def test_the_iqr_rule_cries_wolf_and_the_audit_does_not():
    alarms = fresh(auditing.alarm_trial).mean()
    assert (alarms["IQR rule"].drop("uniform") > 0.95).all()
    assert (alarms["audit"] <= 0.05).all()


def test_the_audit_pays_for_its_silence_in_heavy_tails():
    found = fresh(partial(auditing.alarm_trial, slip=100)).mean()["audit"]
    assert found["normal"] == 1
    assert found["lognormal (heavy)"] < 0.2 < found["exponential"] < 0.95


def test_your_turn_needs_only_a_new_path(tmp_path, capsys):
    rng = np.random.RandomState(10_000)
    size = rng.uniform(30, 150, 200).round(1)
    flats = pd.DataFrame(
        {"id": range(200), "town": "Hull", "size": size, "lift": ["yes", "no"] * 100}
    )
    flats["rent"] = (9 * size + rng.normal(0, 40, 200)).round(2).astype(object)
    flats.loc[[3, 50, 90, 120], "rent"] = ["?", "ask", "ask", "n/a"]
    flats.to_csv(tmp_path / "flats.csv", sep=";", index=False)

    cells = nbformat.read(LESSONS / "12_your_own_data.ipynb", 4).cells
    start = next(n for n, cell in enumerate(cells) if cell.source.startswith("## Your turn"))
    code = "\n".join(cell.source for cell in [cells[1], *cells[start:]] if cell.cell_type == "code")
    names = {}
    exec(
        code.replace('DATA / "california_housing.csv.gz"', repr(str(tmp_path / "flats.csv"))), names
    )
    assert "predicting rent from size" in capsys.readouterr().out
    assert names["best"] == "line"
