"""Lesson 09's conclusions, on seeds that the lesson does not use."""

from functools import partial

import pytest

from lessons_lib import datasets, features
from lessons_lib.datasets import expenses
from lessons_lib.detectors import Isolation, Mahalanobis
from lessons_lib.experiments import detection_features, repeat

fresh = partial(repeat, runs=6, first_seed=10_000)
RAW = ["amount", "subscription", "spent_day", "submitted_day"]


def mean_found(fault, **views):
    return fresh(partial(detection_features.ledger_trial, fault=fault, views=views)).mean()


def test_the_delay_finds_late_claims_and_does_best_alone():
    everything = list(detection_features.ledger_features(expenses.ledger()))
    found = mean_found("late", raw=RAW, added=[*RAW, "delay"], alone=["delay"], every=everything)
    assert max(found["raw"], found["every"]) < 1.5 < found["added"] < 8 < found["alone"]


def test_a_rule_finds_every_negative_delay_and_the_forest_does_not():
    claims = expenses.ledger("early", 10_000)
    assert ((detection_features.ledger_features(claims)["delay"] < 0) == claims["planted"]).all()
    assert mean_found("early", delay=["delay"])["delay"] < 9


@pytest.mark.parametrize(
    ("fault", "mark"), [("weekend", "is_weekend"), ("mid-month", "is_month_start")]
)
def test_a_calendar_mark_needs_its_context(fault, mark):
    found = mean_found(fault, raw=RAW, alone=[mark], paired=[mark, "subscription"])
    assert max(found["raw"], found["alone"]) < 5
    assert found["paired"] > 9


def test_the_day_of_the_week_does_less_well_than_the_weekend_mark():
    assert mean_found("weekend", day=["day_of_week", "subscription"])["day"] < 9


def test_rank_hides_what_elapsed_time_shows():
    found = mean_found("old date", elapsed=["spent_day"], rank=["date_rank"])
    assert found["elapsed"] == 10
    assert found["rank"] < 8.5


@pytest.mark.parametrize(
    ("fault", "useful"),
    [("short phone", {"digits", "area_code_count"}), ("distant phone", {"area_code_count"})],
)
def test_a_phone_numbers_parts_find_what_the_whole_number_cannot(fault, useful):
    names = ["phone_as_number", "phone_count", "usual_format", "digits", "area_code_count"]
    for name, found in mean_found(fault, **{name: [name] for name in names}).items():
        assert found > 9 if name in useful else found < 2.5


def test_only_a_long_enough_trailing_count_sees_a_burst():
    found = mean_found("burst", raw=RAW, minute=["last_minute"], hour=["last_hour"])
    assert max(found["raw"], found["minute"]) < 1.5
    assert 7 < found["hour"] <= 9


def test_noise_dilutes_even_a_larger_forest_and_mahalanobis_far_less():
    trial = partial(detection_features.dilution_trial, extras=[0, 30])
    forest = fresh(partial(trial, detector=Isolation(100))).mean()
    distance = fresh(partial(trial, detector=Mahalanobis(robust=False))).mean()
    assert forest[0] > 9
    assert forest[30] < 4 < 7 < distance[30]


def test_mahalanobis_needs_no_delay_column():
    def trial(seed):
        claims = expenses.ledger("late", seed)
        raw = detection_features.ledger_features(claims)[RAW]
        return detection_features.found_by(Mahalanobis(robust=False), raw, claims["planted"])

    assert fresh(trial)["result"].mean() > 7


def test_the_top_real_ratio_is_one_in_two_until_there_is_a_minimum():
    batting = datasets.batting()
    for least, leader in [(0, [1, 2]), (300, [62, 570])]:
        top = features.ratio(batting["HR"], batting["AB"], min_denominator=least).idxmax()
        assert batting.loc[top, ["HR", "AB"]].tolist() == leader


def test_a_middling_minimum_finds_the_most_sluggers():
    at_bats = datasets.batting().query("AB > 0")["AB"]
    found = fresh(partial(detection_features.slugger_trial, at_bats=at_bats), runs=40).mean()
    assert found.idxmax() == "ratio, minimum 100"
    assert found["ratio, minimum 1"] < 0.5 < found["home runs alone"]
