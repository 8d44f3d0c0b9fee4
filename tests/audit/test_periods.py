import numpy as np
import pandas as pd
import pytest

from tests.audit.helpers import findings


def sales(first, last):
    rng = np.random.RandomState(0)
    when = pd.Series(rng.choice(pd.date_range(first, last), 900)).dt
    return pd.DataFrame(
        {
            "Year": when.year,
            "saleMonth": when.month,
            "qtr": when.quarter,
            "week_no": when.isocalendar().week.astype(int),
            "day of year": when.day_of_year,
            "period": 100 * when.year + when.month,
            "name": when.month_name(),
            "short": when.month_name().str[:3],
            "season": "Q" + when.quarter.astype(str),
        }
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("2025-01-01", "2025-01-31"), ("2025-02-01", "2025-02-28")),
        (("2025-12-01", "2025-12-31"), ("2026-01-01", "2026-01-31")),
        (("2025-01-01", "2025-03-31"), ("2025-04-01", "2025-04-30")),
        (("2024-07-01", "2025-06-30"), ("2025-07-01", "2025-07-31")),
    ],
)
def test_the_calendar_moves_on_without_an_alarm(old, new):
    assert findings(sales(*new), sales(*old)) == []


@pytest.mark.parametrize(
    ("column", "spoil"),
    [
        ("Year", lambda cells: cells - 2000),
        ("saleMonth", lambda cells: cells * 0),
        ("saleMonth", lambda cells: cells.mask(cells < 8)),
        ("name", lambda cells: cells.str.upper()),
        ("name", lambda cells: cells.str[:3]),
    ],
)
def test_a_broken_calendar_is_still_reported(column, spoil):
    old = sales("2025-01-01", "2025-12-31")
    new = old.assign(**{column: spoil(old[column])})
    assert {one.columns[0] for one in findings(new, old)} == {column}


@pytest.mark.parametrize("name", ["visits per month", "months", "monthly"])
def test_a_count_is_not_the_calendar(name):
    old, new = (pd.DataFrame({name: np.resize(part, 200)}) for part in ([1, 2, 3], [9, 10, 11]))
    assert [one.kind for one in findings(new, old)] == ["changed_scale"]
