"""Lesson 08's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pytest

from lessons_lib import columns, datasets, screening
from lessons_lib.datasets.faulty_tables import clinic, wide_table
from lessons_lib.experiments import repeat, whole_tables

fresh = partial(repeat, runs=60, first_seed=10_000)


def test_a_line_swings_everywhere_and_a_tree_only_near_the_faults():
    moves = fresh(whole_tables.swing_trial).median()
    assert moves["line at x = 0"] > 1
    assert moves["tree at x = 0"] < 0.01
    assert moves["tree at x = 10"] > moves["line at x = 10"]


def test_the_methods_trade_recall_against_false_alarms():
    table = whole_tables.methods_table(runs=20, seed=10_000)
    assert (table["in metres"] == 1).all()
    assert table.loc["business limits"].drop("in metres").max() < 0.01
    in_order = table.loc[["3 sd", "box plot", "2 sd"]]
    assert in_order["30 cm too tall"].is_monotonic_increasing
    assert in_order["false alarms"].is_monotonic_increasing
    assert table["short and heavy"].drop("LOF").max() < 0.1
    assert table.loc["LOF", "short and heavy"] > 0.9


def test_wide_quantiles_and_one_sided_fences_are_blind_in_their_own_ways():
    table = whole_tables.variants_table(runs=60, seed=10_000)
    assert table.loc["5% and 95%, k = 1.5"].round(1).tolist() == [1, 0, 0]
    assert table.loc["quartiles, k = 3", "in metres (51)"] == 1
    assert table.loc["upper fence only", "in metres (10)"] == 0


def test_one_removal_does_not_settle_a_long_tail():
    def passes(seed):
        return len(whole_tables.removal_passes(np.random.RandomState(seed).lognormal(size=891)))

    assert (fresh(passes)["result"] > 1).all()
    assert whole_tables.removal_passes(datasets.titanic()["Fare"]) == [116, 25, 5, 12, 6, 7]


def test_the_wide_table_has_its_stated_kinds():
    table, _ = wide_table(seed=10_000)
    assert columns.kinds(table).value_counts().to_dict() == {
        "measurement": 67,
        "numeric category": 39,
        "category": 15,
        "high-cardinality text": 1,
    }


def test_losses_on_normal_columns_follow_the_formula():
    table, faulty = wide_table(20_000, seed=10_000, skewed=0)
    lost = whole_tables.rows_lost(screening.flags(table[~faulty]))
    assert np.allclose(lost, 1 - (1 - 0.007) ** lost.index, atol=0.02)


def test_removal_costs_most_of_a_wide_table_unless_the_fences_are_wide():
    table = whole_tables.removal_table(runs=10, seed=10_000)
    usual, larger_k, wide_quantiles = table["good rows removed"]
    assert usual > 0.6 > larger_k > 0.1 > 0.02 > wide_quantiles
    assert table["faulty rows removed"].min() > 0.9
    assert table["cells capped"].max() < 0.02


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="fault"):
        clinic(fault="in inches")
    with pytest.raises(ValueError, match="rows"):
        wide_table(rows=0)
