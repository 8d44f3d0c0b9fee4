"""Right answers written unlike the solutions, and what must hold in every variant."""

import numpy as np

from lessons_lib.audit import audit


def mend(rows, code):
    rows = rows.replace({"temp_c": {code: np.nan}})
    rows.loc[rows.km > 200, "km"] = None
    return rows[["temp_c", "km"]]


def error(train, test, width):
    def design(rows):
        rush = np.where(rows.hour.isin([8, 9, 17, 18]), rows.km, 0)
        return np.c_[np.ones(len(rows)), rows.km, rows.kg, rush][:, :width]

    weights = np.linalg.pinv(design(train)) @ train.minutes.to_numpy()
    return float(f"{abs(design(test) @ weights - test.minutes).mean():.3g}")


def answers(data):
    log = data.deliveries
    sound = log.query("km < 100")
    return {
        "suspect_rows": np.array([log.km.idxmax(), (sound.fuel_litres - sound.km / 10).idxmax()]),
        "true_mean_temp": float(f"{np.mean([t for t in log.temp_c if abs(t) < 90]):.3g}"),
        "mend_deliveries": mend,
        "project_errors": [
            error(rows, data.later, w) for rows, w in [(log, 3), (sound, 3), (sound, 4)]
        ],
    }


def assert_conclusions(data, right):
    found = {(f.kind, *sorted(f.columns)): f.rows for f in audit(data.deliveries).findings}
    assert found.pop(("missing_code", "temp_c")) == sorted(data.coded)
    assert found.pop(("extreme", "km")) == [data.slipped]
    assert found.pop(("relationship", "fuel_litres", "km")) == [data.mismatched]
    assert found.pop(("cap", "kg"))
    assert not found
    assert right["project_errors"] == sorted(right["project_errors"], reverse=True)
