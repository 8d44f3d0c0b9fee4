import datetime as dt

import pandas as pd
import pytest

from lessons_lib import features


def test_every_part_of_a_missing_date_is_missing():
    parts = features.datetime_parts(pd.Series([dt.date(2024, 6, 2), None], index=[4, 4]))
    assert parts.index.tolist() == [4, 4]
    assert parts["is_weekend"].iloc[0] == 1
    assert parts.iloc[1].isna().all()


def test_parts_are_read_on_the_local_clock():
    utc = pd.Series(pd.to_datetime(["2024-06-01 02:00"], utc=True))
    parts = features.datetime_parts(utc.dt.tz_convert("America/New_York")).iloc[0]
    assert parts[["hour", "is_weekend", "is_month_start", "month"]].tolist() == [22, 0, 0, 5]


def test_gaps_are_real_time_across_zones_and_clock_changes():
    start = pd.Series(pd.to_datetime(["2024-03-30 12:00", None])).dt.tz_localize("Europe/London")
    end = pd.Timestamp("2024-03-31 13:00", tz="Europe/Paris")
    gaps = features.days_between(start, end)
    assert gaps[0] == pytest.approx(23 / 24)
    assert pd.isna(gaps[1])


@pytest.mark.parametrize("values", [["01/02/2024"], [20240102], [pd.Timestamp(0), "soon"]])
def test_an_unparsed_date_is_refused_by_name(values):
    with pytest.raises(ValueError, match=r"column 'when' must hold dates.*pd.to_datetime"):
        features.datetime_parts(pd.Series(values, name="when"))


def test_a_zone_is_never_assumed():
    naive = pd.Series(pd.to_datetime(["2024-01-01"]), name="spent")
    with pytest.raises(ValueError, match="only one of column 'spent' and end has a time zone"):
        features.days_between(naive, pd.Timestamp("2024-01-02", tz="UTC"))
    with pytest.raises(ValueError, match="mixes time zones"):
        features.datetime_parts([pd.Timestamp(0, tz="UTC"), pd.Timestamp(0, tz="Asia/Tokyo")])
