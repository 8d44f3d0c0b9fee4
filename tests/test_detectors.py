from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline, make_union
from sklearn.utils.estimator_checks import parametrize_with_checks

from lessons_lib import datasets, rules
from lessons_lib.detectors import Isolation, LocalDensity, Mahalanobis

DETECTORS = {
    "robust": Mahalanobis,
    "classical": partial(Mahalanobis, robust=False),
    "isolation": partial(Isolation, n_estimators=20),
    "density": LocalDensity,
}
every_detector = pytest.mark.parametrize("make", DETECTORS.values(), ids=DETECTORS)


def scores(detector, rows):
    return np.asarray(detector.fit(rows).outlier_score(rows))


def cloud(seed=0, n=120):
    return np.random.RandomState(seed).multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], n)


@parametrize_with_checks([make() for make in DETECTORS.values()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@every_detector
@pytest.mark.parametrize("seed", range(3))
def test_units_shifts_and_row_order_do_not_matter(make, seed):
    rows, order = cloud(seed), np.random.RandomState(seed).permutation(120)
    moved = (rows[order] + 5) * [1e6, 1e-3]
    np.testing.assert_allclose(scores(make(), moved), scores(make(), rows)[order], rtol=1e-6)


@every_detector
def test_a_row_scores_the_same_alone(make):
    frame = pd.DataFrame(cloud(), columns=["a", "b"], index=[3] * 120)
    detector = make().fit(frame)
    together = detector.outlier_score(frame)
    assert together.index.equals(frame.index)
    assert detector.outlier_score(frame.iloc[[5]]).item() == pytest.approx(together.iloc[5])


@every_detector
def test_identical_rows_have_no_stranger(make):
    assert np.ptp(scores(make(), np.full((20, 2), 0.1))) == 0


@every_detector
@pytest.mark.parametrize("huge", [1e6, 1e15, 1e100])
def test_one_huge_row_among_twenty_ranks_first(make, huge):
    rows = cloud(n=20)
    rows[4, 0] = huge
    assert scores(make(), rows).argmax() == 4


@every_detector
def test_one_different_row_among_identical_ones_ranks_first(make):
    result = scores(make(), np.append(np.zeros(20), 5)[:, None])
    assert result[-1] > result[:-1].max()


@pytest.mark.parametrize("name", ["robust", "classical", "density"])
def test_breaking_an_exact_relationship_scores_very_high(name):
    x = np.arange(100.0)
    detector, rows = DETECTORS[name](), np.column_stack([x, 2 * x, np.ones(100)])
    strangest_seen = scores(detector, rows).max()
    ordinary, *odd = detector.outlier_score([[50.5, 101, 1], [214.5, -71, 1], [50, 100, 2]])
    assert ordinary < 2
    assert min(odd) > 5 * strangest_seen


def test_a_mostly_zero_column_does_not_condemn_every_other_value():
    passengers = datasets.titanic()[["Age", "Parch"]].dropna()
    distance = scores(Mahalanobis(), passengers)
    assert np.median(distance[passengers["Parch"] == 1]) < 3


def test_classical_distance_agrees_with_scipy():
    rows = cloud()
    inverse = np.linalg.inv(np.cov(rows.T, ddof=0))
    expected = cdist(rows, [rows.mean(axis=0)], "mahalanobis", VI=inverse).ravel()
    np.testing.assert_allclose(scores(Mahalanobis(robust=False), rows), expected, rtol=1e-6)


def test_robust_distance_finds_the_fourteen_hbk_outliers():
    distance = scores(Mahalanobis(), datasets.hbk()[["X1", "X2", "X3"]])
    assert distance[:14].min() > 3 * distance[14:].max()


@pytest.mark.parametrize("n_columns", [2, 20])
def test_local_density_agrees_with_scikit_learn(n_columns):
    rows, new = np.split(np.random.RandomState(0).normal(size=(130, n_columns)), [120])
    spread = rules.mad(rows).spread
    peer = LocalOutlierFactor(novelty=True).fit(rows / spread)
    expected = -np.append(peer.score_samples(new / spread), peer.negative_outlier_factor_)
    found = LocalDensity().fit(rows).outlier_score(np.vstack([new, rows]))
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_a_pile_of_copies_is_searched_as_a_small_one():
    detector = LocalDensity(5).fit(np.vstack([np.zeros((5000, 2)), cloud()]))
    assert len(detector.rows_) == 6 + 120
    assert detector.outlier_score([[0, 0], [-0.0, 0]]).tolist() == [1, 1]


def test_scores_serve_as_features_in_a_pipeline():
    rows = np.vstack([cloud(), cloud(n=10) + np.array([6, -6])])
    labels = np.arange(130) >= 120
    model = make_pipeline(make_union(Mahalanobis(), Isolation(20)), LogisticRegression())
    assert model.fit(rows, labels).score(rows, labels) == 1


@every_detector
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_gap_or_infinity_is_located(make, bad):
    frame = pd.DataFrame(cloud(), columns=["a", "b"])
    frame.loc[7, "b"] = bad
    with pytest.raises(ValueError, match="column 'b' holds NaN or inf, first at position 7"):
        make().fit(frame)


@pytest.mark.parametrize(
    ("detector", "rows", "message"),
    [
        (Mahalanobis(), np.eye(3, 5), "more rows than columns"),
        (Mahalanobis(robust="yes"), cloud(), "robust must be"),
        (LocalDensity(n_neighbors=0), cloud(), "n_neighbors must be"),
        (Isolation(), datasets.titanic()[["Fare", "Sex"]], "column 'Sex' must hold numbers"),
    ],
)
def test_a_bad_argument_is_named(detector, rows, message):
    with pytest.raises(ValueError, match=message):
        detector.fit(rows)


def test_the_noise_added_to_each_column_is_reported():
    rows = np.column_stack([cloud()[:, 0], np.arange(120) % 10 == 0, np.ones(120)])
    assert Mahalanobis().fit(rows).noise_sd_.tolist() == [0.0002, 0.5, 0]
    assert Mahalanobis(robust=False).fit(rows).noise_sd_.tolist() == [0, 0, 0]
