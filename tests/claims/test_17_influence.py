"""Lesson 17's conclusions, on seeds that the lesson does not use."""

from functools import partial

import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import QuantileRegressor

from lessons_lib import datasets
from lessons_lib.datasets.influence import street
from lessons_lib.experiments import influence, repeat
from tools.refresh import LESSONS

fresh = partial(repeat, first_seed=10_000)
INPUTS = ["Gr_Liv_Area", "Total_Bsmt_SF", "Year_Built", "pool"]
FORMULA = "Sale_Price ~ " + " + ".join(INPUTS)
GIANT = 1498


@pytest.fixture(scope="module")
def houses():
    ames = pd.read_csv(datasets.DATA / "ames.csv.gz")
    return ames.assign(pool=(ames["Pool_Area"] > 0).astype(int))[["Sale_Price", *INPUTS]]


@pytest.fixture(scope="module")
def taught():
    """The two tests for outliers, as the notebook writes them."""
    names = {"np": np, "stats": stats}
    for cell in nbformat.read(LESSONS / "17_influence.ipynb", 4).cells:
        if cell.source.startswith(("def grubbs_limit", "def esd")):
            exec(cell.source.split("\n\n\n")[0], names)
    return names


@pytest.mark.parametrize(
    "formula", [FORMULA, "np.log(Sale_Price) ~ np.log(Gr_Liv_Area) + " + " + ".join(INPUTS[1:])]
)
def test_one_sale_flips_the_sign_and_no_robust_interval_excludes_zero(houses, formula):
    every, rest = (smf.ols(formula, t).fit(cov_type="HC3") for t in (houses, houses.drop(GIANT)))
    assert every.params.pool < 0 < rest.params.pool
    assert min(every.pvalues.pool, rest.pvalues.pool) > 0.05
    assert every.get_influence().cooks_distance[0].argmax() == GIANT


def test_the_bootstrap_contradicts_the_usual_p_value(houses):
    rest = houses.drop(GIANT)

    def pool_value(seed):
        again = rest.sample(frac=1, replace=True, random_state=seed)
        return np.linalg.lstsq(again[INPUTS].assign(one=1), again["Sale_Price"])[0][3]

    assert smf.ols(FORMULA, rest).fit().pvalues.pool < 0.005
    assert (fresh(pool_value, runs=300)["result"] < 0).mean() > 0.05


def test_a_group_does_more_damage_with_smaller_distances():
    for seed in range(10_000, 10_010):
        one, many = (smf.ols("price ~ area", street(odd, seed)).fit() for odd in (1, 20))
        assert many.params.area < 25 < 55 < one.params.area
        assert many.get_influence().cooks_distance[0].max() < 0.1
        assert one.get_influence().cooks_distance[0].max() > 5


def test_at_equal_nominations_only_ransac_and_leverage_find_a_large_group():
    ten, twenty = (fresh(partial(influence.group_trial, odd=k), runs=20).mean() for k in (10, 20))
    assert ten["Cook's distance"] > 0.8 > 0.6 > twenty["Cook's distance"]
    assert twenty[["studentised residual", "residual from the median line"]].max() < 0.1
    assert twenty[["leverage", "residual from RANSAC"]].min() > 0.8


def test_the_limits_match_those_of_rosners_example(taught):
    limits = [taught["grubbs_limit"](n) for n in (54, 53, 45)]
    assert limits == pytest.approx([3.158, 3.151, 3.085], abs=0.001)


def test_peeling_unmasks_and_keeps_its_level_but_condemns_skew(taught):
    esd, rng = taught["esd"], np.random.RandomState(10_000)
    broken = [np.append(datasets.scale_readings(10_000 + n), [100] * 21) for n in range(20)]
    assert not any(esd(values, 1) for values in broken)
    assert np.median([esd(values, 30) for values in broken]) == 21
    normal = rng.normal(size=(300, 200))
    assert 0.02 < np.mean([esd(values, 3) > 0 for values in normal]) < 0.09
    assert np.mean([esd(np.exp(values / 2), 3) > 0 for values in normal[:100]]) > 0.8


def test_the_median_resists_the_giant_but_not_a_shortage_of_pools(houses):
    def pool_value(gone):
        rows = houses.drop(gone)
        return QuantileRegressor(alpha=0).fit(rows[INPUTS], rows["Sale_Price"]).coef_[-1]

    assert abs(pool_value([]) - pool_value(GIANT)) < 2000
    assert pool_value(houses.query("pool == 1")["Sale_Price"].nlargest(2).index) < 0


def test_the_fast_t_test_is_scipys():
    values = influence.studies(0.5, 0.05, count=5, seed=10_000)
    for study, p in zip(
        values, influence.exclusion_p_values(values).to_dict("records"), strict=True
    ):
        groups = [group[abs(stats.zscore(group)) <= 2] for group in np.split(study, 2)]
        expected = stats.ttest_ind(*groups, equal_var=False).pvalue
        assert p["z > 2, within each group"] == pytest.approx(expected)


def test_a_blind_rule_fixed_in_advance_is_safe_and_useful():
    none, effect, wild = (column for _, column in influence.policy_table(seed=10_000).items())
    blind = "MAD, both groups together"
    assert none[["keep everything", blind, "rank test", "Yuen's test"]].between(0.04, 0.06).all()
    assert none["best of all 13"] > 0.12 > none["IQR, within each group"] > 0.07
    assert effect[blind] > effect["keep everything"] - 0.03
    assert wild[blind] > wild["rank test"] > wild["keep everything"] + 0.25
    assert wild["Yuen's test"] == pytest.approx(wild[blind], abs=0.07)


@pytest.mark.parametrize("shape", ["wild", "skewed"])
def test_the_same_holds_when_the_values_are_not_normal(shape):
    values = influence.studies(wild=0.05 * (shape == "wild"), count=3000, seed=10_000)
    p = influence.exclusion_p_values(np.exp(values) if shape == "skewed" else values)
    assert (p["MAD, both groups together"] < 0.05).mean() < 0.065
    assert (p.min(axis="columns") < 0.05).mean() > 0.1


def test_yuens_test_keeps_its_level_among_wild_values():
    groups = np.hsplit(influence.studies(wild=0.05, count=4000, seed=10_000), 2)
    p = stats.ttest_ind(*groups, axis=1, trim=0.2, equal_var=False).pvalue
    assert 0.04 < (p < 0.05).mean() < 0.06
