"""Lesson 04's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import IsolationForest

from lessons_lib import datasets, rules
from lessons_lib.detectors import Mahalanobis
from lessons_lib.experiments import multivariate, repeat

SEED = 10_000
fresh = partial(repeat, first_seed=SEED)


def test_no_single_column_flags_the_odd_person_but_bmi_does():
    def trial(seed):
        people = multivariate.with_odd_person(seed=seed)
        bmi = people.weight / (people.height / 100) ** 2
        columns = multivariate.one_column_table(seed=seed)
        return {
            "columns": columns["flagged"].any() or (columns["|z|"] > 3).any(),
            "bmi": rules.iqr(bmi).flag(bmi).iloc[-1],
        }

    flagged = fresh(trial, runs=20)
    assert not flagged["columns"].any()
    assert flagged["bmi"].all()


def test_two_z_scores_make_the_mahalanobis_distance():
    people = multivariate.with_odd_person(seed=SEED)
    z, r = (people - people.mean()) / people.std(ddof=0), people.height.corr(people.weight)
    by_hand = np.hypot(z.height, (z.weight - r * z.height) / np.sqrt(1 - r**2))
    assert np.allclose(by_hand, Mahalanobis(robust=False).fit(people).outlier_score(people))


def test_copies_mask_the_classical_distance_but_not_the_robust_one():
    distances = multivariate.cluster_table(ks=[40, 100], seed=SEED)
    usual, strict = multivariate.distance_cut(2), multivariate.distance_cut(2, 0.001)
    assert distances.loc[100, "classical"] < usual < distances.loc[40, "classical"] < strict
    assert (distances["robust"] > 2 * strict).all()


def test_the_forest_is_borderline_where_the_others_are_sure():
    ranks = fresh(multivariate.rank_trial, runs=15)
    assert (ranks[["Mahalanobis", "LocalDensity"]] == 1).all(axis=None)
    assert 0.1 < (ranks["Isolation"] <= 5).mean() < 0.9
    assert (ranks["Isolation"] <= 25).all()


def test_the_forest_misses_a_milder_break():
    ranks = fresh(partial(multivariate.rank_trial, height=163, weight=77), runs=8)
    assert (ranks[["Mahalanobis", "LocalDensity"]] <= 5).all(axis=None)
    assert (ranks["Isolation"] > 5).all()


def test_the_forest_cannot_tell_far_from_very_far():
    people = datasets.heights_and_weights(SEED).to_numpy()
    forest = IsolationForest(n_estimators=20, random_state=SEED).fit(people)
    at_edge, far_beyond = forest.score_samples([[people[:, 0].max(), 70], [1e6, 70]])
    assert at_edge == far_beyond


def test_contamination_is_a_quota_and_auto_is_no_safer():
    flagged = multivariate.quota_table(seed=SEED)["flagged in the clean table"]
    assert flagged.tolist()[:2] == [5, 25]
    assert flagged["auto"] > 50


def test_lof_depends_on_units_unless_it_is_scaled():
    ranks = fresh(multivariate.units_trial, runs=15)
    assert (ranks[["LocalOutlierFactor, cm", "LocalDensity, m"]] == 1).all(axis=None)
    assert ranks["LocalOutlierFactor, m"].median() > 10


def test_only_lof_sees_inside_a_parabola():
    ranks = fresh(multivariate.curve_trial, runs=6)
    assert (ranks["LocalDensity"] == 1).all()
    assert ranks["Isolation"].median() > 5
    assert (ranks["Mahalanobis"] > 50).all()


def test_the_chi_squared_cut_over_flags_small_tables():
    alarms = fresh(partial(multivariate.false_alarm_trial, sizes=[30, 500]), runs=10).mean()
    assert alarms[30] > 0.15
    assert alarms[500] < 0.05


@pytest.mark.parametrize(("robust", "rows"), [(False, [11, 13]), (True, list(range(14)))])
def test_only_the_robust_distance_finds_all_of_hbk(robust, rows):
    hbk = datasets.hbk()[["X1", "X2", "X3"]]
    distances = Mahalanobis(robust, random_state=SEED).fit(hbk).outlier_score(hbk)
    assert hbk.index[distances > multivariate.distance_cut(3)].tolist() == rows


def test_fences_already_flag_most_of_the_strangest_players():
    players = datasets.batting().drop_duplicates("playerID")[["height", "weight"]]
    top = Mahalanobis(random_state=SEED).fit(players).outlier_score(players).nlargest(10).index
    assert 5 < rules.iqr(players).flag(players).any(axis=1)[top].sum() < 10
