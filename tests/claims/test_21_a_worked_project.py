"""The worked project's conclusions, on a split and a seed that it does not use."""

import ast
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline

LESSON = Path(__file__).parents[2] / "notebooks" / "21_a_worked_project.ipynb"


@pytest.fixture(scope="module")
def report():
    """The notebook's table and functions, without its experiments."""
    cells = [cell.source for cell in nbformat.read(LESSON, 4).cells if cell.cell_type == "code"]
    names = {}
    for node in ast.parse("\n".join(cells)).body:
        is_definition = isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
        if is_definition or ast.unparse(node).startswith(("sales =", "not_inputs =", "numeric =")):
            exec(ast.unparse(node), names)
    names["HistGradientBoostingRegressor"] = lambda **settings: HistGradientBoostingRegressor(
        **settings | {"random_state": 10_000}
    )
    sales = names["sales"]
    split = {"past": sales.query("Year_Sold < 2009"), "new": sales.query("Year_Sold == 2009")}
    return SimpleNamespace(**names | split, score=partial(names["error"], rows=split["new"]))


@pytest.fixture(scope="module")
def raw(report):
    return report.both_models(report.past, report.new).apply(report.score)


@pytest.fixture(scope="module")
def my_prices(report):
    kept = report.engineer(report.without_huge_partials(report.past))
    return report.both_models(kept, report.engineer(report.new))["blend"]


def test_either_plain_model_about_halves_the_rule_of_thumbs_error(report, raw):
    assert raw.max() < 0.55 * report.score(report.rule_of_thumb(report.past, report.new))


def test_blending_gains_more_than_cleaning_and_features(report, raw, my_prices):
    mine = report.score(my_prices)
    assert abs(raw["blend"] - mine) < raw[["line", "trees"]].min() - raw["blend"]
    assert mine > 0.95 * raw["blend"]


def test_abnormal_sales_are_missed_by_more_and_mostly_priced_too_high(report, my_prices):
    miss = (my_prices / report.new["Sale_Price"] - 1).groupby(report.new["Sale_Condition"])
    normal, abnormal = miss.get_group("Normal"), miss.get_group("Abnorml")
    assert abnormal.abs().median() > 1.5 * normal.abs().median()
    assert (abnormal > 0).mean() > 0.6


def test_boosting_with_its_own_categories_and_a_robust_loss_does_not_beat_the_blend(report, raw):
    labels = report.sales.select_dtypes(exclude="number").columns
    table = report.sales.astype(dict.fromkeys(labels, "category"))
    rival = HistGradientBoostingRegressor(
        loss="absolute_error", max_iter=400, max_depth=4, random_state=10_000
    )
    predicted = report.predict(rival, table.loc[report.past.index], table.loc[report.new.index])
    assert report.score(predicted) > raw["blend"]


def test_the_three_houses_harm_least_squares_far_more_than_huber(report):
    def cost(model):
        with_them, without = (
            report.score(report.predict(model, rows, report.new))
            for rows in (report.past, report.without_huge_partials(report.past))
        )
        return with_them - without

    assert cost(make_pipeline(report.line()[0], RidgeCV(alphas=[1, 10, 100]))) > 800
    assert abs(cost(report.line())) < 400


def test_the_basements_column_is_a_code_and_its_repair_is_an_area(report):
    sales = report.sales.query("BsmtFin_Type_1 != 'No_Basement'")
    assert (sales.groupby("BsmtFin_Type_1")["BsmtFin_SF_1"].nunique() == 1).all()
    area = report.mend(sales)["BsmtFin_SF_1"]
    assert area.min() == 0
    assert (area[sales["BsmtFin_Type_1"] == "Unf"] == 0).all()
