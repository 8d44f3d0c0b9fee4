"""Lesson 20's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.covariance import MinCovDet
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.metrics import average_precision_score
from sklearn.svm import OneClassSVM

from lessons_lib import datasets
from lessons_lib.datasets.many_columns import damage
from lessons_lib.experiments import many_columns, medians, repeat

fresh = partial(repeat, first_seed=10_000)
SPECTRA = pd.read_csv(datasets.DATA / "meats.csv.gz").filter(like="x_").drop_duplicates().to_numpy()
BY_DISTANCE = ["largest z", "nearest neighbours", "LOF", "isolation forest", "one-class SVM"]


def residuals(table, k, reference=None):
    pca = PCA(k, svd_solver="full").fit(table if reference is None else reference)
    return table - pca.inverse_transform(pca.transform(table))


def quality(cells, wrong):
    return average_precision_score(wrong.any(axis=1), np.linalg.norm(cells, axis=1))


def contest(fault):
    return fresh(partial(many_columns.contest_trial, spectra=SPECTRA, fault=fault), 3).median()


@pytest.mark.parametrize("neighbours", [5, 50])
def test_columns_dilute_one_cell_and_expose_a_noisy_row(neighbours):
    found = medians(fresh(partial(many_columns.dilution_trial, neighbours=neighbours), 3))
    assert found.loc[10, "bad cell: nearest"] > 0.8 > 0.2 > found.loc[1000, "bad cell: nearest"]
    assert found.loc[10, "noisy row: nearest"] < 0.3 < 0.9 < found.loc[1000, "noisy row: nearest"]
    assert found["bad cell: largest z"].min() > 0.75


def test_too_few_and_too_many_components_both_fail():
    for seed in range(10_000, 10_010):
        table, wrong = damage(SPECTRA, seed=seed)
        found = {k: quality(residuals(table, k), wrong) for k in (1, 6, 8, 30)}
        assert max(found[1], found[30]) < 0.3 < 0.85 < min(found[6], found[8])


def test_scattered_spikes_need_a_method_that_knows_the_relationships():
    found = contest("any channel")
    assert found[BY_DISTANCE].max() < 0.3
    assert found.drop(BY_DISTANCE).min() > 0.9


def test_spikes_in_one_channel_mask_the_robust_distance_but_not_the_plain_check():
    found = contest("same channel")
    assert found["robust distance"] < 0.3 < 0.95 < found["robust distance, tuned"]
    assert found["adjacent channels"] >= max(found["PCA residual"], 0.95)


def test_the_robust_distance_is_masked_for_want_of_rows():
    def found(seed, rows):
        table = np.random.RandomState(seed).normal(size=(rows, 100))
        faulty = np.arange(rows) < rows // 20
        table[faulty, 0] += 30
        return average_precision_score(
            faulty, MinCovDet(random_state=0).fit(table).mahalanobis(table)
        )

    assert found(10_000, 193) < 0.3 < 0.9 < found(10_000, 1000)


def test_a_row_of_the_wrong_size_reverses_the_order():
    found = contest("whole row")
    assert found["largest z"] > found["PCA residual"] > found["robust distance"]
    assert found[["largest z", "robust distance, tuned"]].min() > found.max() - 0.1


def test_nu_is_a_quota_on_clean_data():
    table = np.random.RandomState(10_000).normal(size=(500, 5))
    for svm, share in [(OneClassSVM(), 0.5), (OneClassSVM(nu=0.1), 0.1)]:
        assert (svm.fit_predict(table) < 0).mean() == pytest.approx(share, abs=0.03)


def test_pca_learns_the_faults_that_it_is_fitted_on():
    for seed in range(10_000, 10_010):
        reference, later = np.split(np.random.RandomState(seed).permutation(SPECTRA), [100])
        table, wrong = damage(later, "same channel", seed)
        assert quality(residuals(table, 8), wrong) < 0.4
        assert quality(residuals(table, 8, reference), wrong) > 0.9
        later[0, seed % 100] *= 10
        assert np.linalg.norm(residuals(later, 8), axis=1).argmin() == 0
        assert np.linalg.norm(residuals(later, 8, reference), axis=1).argmax() == 0


def test_a_few_bad_cells_touch_most_rows_and_can_be_blanked():
    for seed in range(10_000, 10_010):
        wrong = np.random.RandomState(seed).uniform(size=SPECTRA.shape) < 0.01
        cells = residuals(np.where(wrong, 1.03 * SPECTRA, SPECTRA), 6)
        spread = stats.median_abs_deviation(cells, scale="normal")
        flags = abs(cells - np.median(cells, axis=0)) > 6 * spread
        assert flags[wrong].mean() > 0.95
        assert flags.mean() < 0.03 < 0.5 < wrong.any(axis=1).mean()


@pytest.mark.parametrize("scale", [np.positive, np.sqrt])
def test_the_residual_blames_the_price_of_two_unfinished_houses(scale):
    ames = pd.read_csv(datasets.DATA / "ames.csv.gz")
    areas = ["Gr_Liv_Area", "First_Flr_SF", "Total_Bsmt_SF", "Garage_Area"]
    houses = scale(ames[[*areas, "TotRms_AbvGrd", "Year_Built", "Sale_Price"]])

    def surprise(column):
        others = houses.drop(columns=column.name)
        return abs(stats.zscore(column - LinearRegression().fit(others, column).predict(others)))

    sales = [1498, 2180]
    assert (ames.loc[sales, "Sale_Condition"] == "Partial").all()
    assert (houses.apply(surprise).loc[sales].idxmax(axis=1) == "Sale_Price").all()
    assert houses.apply(stats.zscore).abs().loc[sales].idxmax(axis=1).isin(areas).all()
