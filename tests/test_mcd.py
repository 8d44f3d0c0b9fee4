"""Scikit-learn's `MinCovDet` is the oracle: from one seed, both must reach one estimate."""

import numpy as np
import pandas as pd
import pytest
from numpy.random import RandomState
from sklearn.covariance import MinCovDet

from lessons_lib import datasets
from lessons_lib._mcd import robust_estimate


def cloud(n_rows, n_columns, share=0.0, spread=1.0):
    """Correlated rows, of which the first `share` lie in a cluster of their own."""
    rng = RandomState(n_rows)
    rows = rng.normal(size=(n_rows, n_columns))
    moved = int(share * n_rows)
    rows[:moved] = 12 + spread * rows[:moved]
    return rows @ rng.normal(size=(n_columns, n_columns))


def blurred(rows):
    """The rows without ties, as the detector passes them."""
    return np.asarray(rows) + RandomState(0).normal(0, 2e-4, rows.shape)


TABLES = {
    "clean": cloud(200, 3),
    "a tenth moved": cloud(200, 3, 0.1),
    "two fifths moved": cloud(200, 3, 0.4),
    "a tight cluster": cloud(200, 3, 0.2, spread=0.01),
    "scattered outliers": cloud(200, 3, 0.4, spread=30),
    "tied": blurred(cloud(200, 3).round()),
    "on a line": blurred(np.arange(50.0)[:, None] * [0.1, 0.2]),
    "short": cloud(12, 4),
    "as short as can be": cloud(3, 2),
    "one column": cloud(101, 1, 0.3),
    "two values": cloud(2, 1),
    "searched in parts": cloud(601, 2, 0.3),
    "searched in parts, then a sample": cloud(1600, 2, 0.2),
    "hbk": blurred(datasets.hbk()),
    "stars": blurred(pd.read_csv(datasets.DATA / "stars.csv")),
}


@pytest.mark.parametrize("name", TABLES)
def test_it_agrees_with_scikit_learn(name):
    expected = MinCovDet(random_state=1).fit(TABLES[name])
    centre, covariance = robust_estimate(TABLES[name], RandomState(1))
    np.testing.assert_allclose(centre, expected.location_, atol=1e-12)
    np.testing.assert_allclose(covariance, expected.covariance_, atol=1e-12)


def test_normal_rows_give_their_own_covariance():
    truth = np.array([[4, 1.5], [1.5, 1]])
    rows = RandomState(0).multivariate_normal([3, -3], truth, 5000)
    centre, covariance = robust_estimate(rows, RandomState(0))
    np.testing.assert_allclose(centre, [3, -3], atol=0.1)
    np.testing.assert_allclose(covariance, truth, rtol=0.08)
