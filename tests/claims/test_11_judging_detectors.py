"""Lesson 11's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from lessons_lib import datasets
from lessons_lib.datasets import faults
from lessons_lib.detectors import Isolation, LocalDensity
from lessons_lib.experiments import judging, repeat

fresh = partial(repeat, runs=7, first_seed=10_000)
DETECTORS = ["Mahalanobis", "Isolation", "LocalDensity"]
TESTS, ILL = judging.patients()
WEATHER = datasets.nyc_weather()[["temp", "dewp", "humid", "pressure"]].dropna()


@pytest.fixture(scope="module")
def score():
    return Isolation(random_state=10_000).fit(TESTS).outlier_score(TESTS)


def test_average_precision_is_the_mean_precision_at_each_true_outlier(score):
    by_hand = np.mean([ILL[score >= cut].mean() for cut in score[ILL]])
    assert by_hand == pytest.approx(average_precision_score(ILL, score))


def test_the_top_false_alarms_are_strange_in_the_other_direction(score):
    top = score.nlargest(20).index
    assert TESTS.FTI[top][~ILL[top]].median() > 1.5 * TESTS.FTI.median()


def test_rarity_ruins_average_precision_and_leaves_auc_and_accuracy_high(score):
    common, rare = (
        fresh(partial(judging.rarity_trial, score=score, truth=ILL, outliers=n), runs=15).mean()
        for n in (122, 5)
    )
    assert rare["AUC"] == pytest.approx(common["AUC"], abs=0.03)
    assert rare["average precision"] < common["average precision"] / 3
    assert rare["accuracy of no flags"] > 0.99


def test_slips_in_one_column_mask_each_other_until_the_neighbours_outnumber_them():
    def trial(seed):
        sample = WEATHER.sample(1000, random_state=seed)
        table, planted = faults.plant(sample, faults.slipped_decimal, columns=["temp"], seed=seed)
        return {
            k: average_precision_score(planted, LocalDensity(k).fit(table).outlier_score(table))
            for k in (20, 60)
        }

    medians = fresh(trial).median()
    assert medians[20] < 0.6 < 0.9 < medians[60]


def test_the_kind_of_fault_decides_the_winner():
    slipped, mixed, zeros = (
        fresh(partial(judging.planted_trial, table=WEATHER, fault=fault)).median()
        for fault in faults.KINDS.values()
    )
    assert slipped.min() > 0.9
    assert (mixed.idxmax(), mixed.idxmin()) == ("Mahalanobis", "Isolation")
    assert (zeros.idxmax(), zeros.idxmin()) == ("Isolation", "LocalDensity")


def test_fitting_first_on_the_normal_rows_finds_a_pattern_in_noise():
    medians = fresh(judging.leak_trial, runs=5).median()
    assert medians[["inside each fold", "first, on all rows"]].max() < 0.38
    assert medians["first, on normal rows"] > 0.6


def test_the_leak_is_smaller_with_few_columns():
    runs = fresh(partial(judging.leak_trial, columns=5), runs=3)
    assert runs["first, on normal rows"].median() < 0.5


def test_the_stack_beats_its_detectors_and_loses_to_one_column():
    runs = fresh(partial(judging.stacking_trial, table=TESTS, truth=ILL, low="FTI"))
    assert (runs["stack"] - runs[DETECTORS].max(axis=1)).median() > 0.05
    assert (runs["stack"] < runs[["low FTI alone", "raw columns"]].min(axis=1)).all()


def test_with_a_hundred_labels_the_stack_adds_little():
    runs = fresh(partial(judging.stacking_trial, table=TESTS, truth=ILL, labels=100))
    assert (runs["stack"] - runs["LocalDensity"]).median() < 0.07


def test_scores_beat_raw_columns_when_the_fault_has_no_direction():
    def trial(seed):
        sample = WEATHER.sample(1000, random_state=seed)
        return judging.stacking_trial(seed, *faults.plant(sample, faults.mixed_up, 60, seed=seed))

    medians = fresh(trial).median()
    assert medians.idxmax() == "stack"
    assert medians["stack"] > medians["raw columns"] + 0.3


def test_the_stack_misses_a_new_kind_that_a_record_score_catches():
    runs = fresh(partial(judging.new_kind_trial, table=TESTS, truth=ILL, column="T4U"))
    _, in_top, with_record, others = runs.median()
    assert in_top == 0
    assert with_record >= 19
    assert others < 30


def test_slips_in_a_column_with_a_long_tail_get_past_both_checks():
    runs = fresh(partial(judging.new_kind_trial, table=TESTS, truth=ILL, column="TSH"), runs=5)
    slips, in_top, with_record, _ = runs.median()
    assert in_top + with_record < slips / 2


def test_planting_marks_exactly_the_rows_that_changed_and_spares_the_original():
    table = pd.DataFrame({"kg": [0, np.nan, 5], "name": list("abc")}, index=[7, 7, 3])
    damaged, planted = faults.plant(table, faults.slipped_decimal, n=3, columns=["kg"])
    assert planted.tolist() == [False, False, True]
    assert (damaged.kg[3], table.kg[3]) == (50, 5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"n": 0}, "n must"), ({"n": 10**6}, "n must"), ({"columns": ["rain"]}, "'rain'")],
)
def test_planting_names_a_bad_argument(arguments, message):
    with pytest.raises(ValueError, match=message):
        faults.plant(WEATHER, faults.zeros, **arguments)
