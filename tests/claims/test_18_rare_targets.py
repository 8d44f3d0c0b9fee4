"""Lesson 18's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessons_lib.datasets.rare_targets import cancellations, scattered_faults
from lessons_lib.experiments import rare_targets, repeat

fresh = partial(repeat, first_seed=10_000)
LOGISTIC = {"logistic": rare_targets.MODELS["logistic"]}


@pytest.fixture(scope="module")
def flights():
    return cancellations()


@pytest.fixture(scope="module", params=[10_000, 10_001])
def risks(request, flights):
    """Risks from the plain model, from balanced weights, and from weights set by the costs."""
    folds = GroupKFold(5, shuffle=True, random_state=request.param)
    predict = partial(cross_val_predict, groups=flights.day, cv=folds, method="predict_proba")
    return [
        predict(make_pipeline(StandardScaler(), LogisticRegression(class_weight=w)), *flights[:2])[
            :, 1
        ]
        for w in (None, "balanced", {False: 1, True: 20})
    ]


def test_moving_the_threshold_gives_nearly_all_that_weights_gain(flights, risks):
    y, (plain, weighted, _) = flights.y.to_numpy(), risks
    warned = weighted > 0.5
    assert y[plain > 0.5].sum() < 10 < 300 < y[warned].sum()
    assert y[np.argsort(-plain)[: warned.sum()]].sum() > 0.9 * y[warned].sum()
    assert average_precision_score(y, weighted) < average_precision_score(y, plain) + 0.01


def test_weights_inflate_the_risks_and_dividing_the_odds_mends_them(flights, risks):
    share, (plain, weighted, _) = flights.y.mean(), risks
    odds = weighted / (1 - weighted) * share / (1 - share)
    assert weighted.mean() > 10 * share
    assert [plain.mean(), (odds / (1 + odds)).mean()] == pytest.approx([share, share], rel=0.1)


def test_the_threshold_from_costs_is_near_the_best_and_ties_with_weights_from_costs(flights, risks):
    y, (plain, weighted, by_cost) = flights.y.to_numpy(), risks

    def cost(warned):
        return (warned & ~y).sum() + 20 * (~warned & y).sum()

    ours = cost(plain > 1 / 21)
    assert ours < 1.05 * min(cost(plain > t) for t in np.geomspace(0.005, 0.5, 100))
    assert ours == pytest.approx(cost(by_cost > 0.5), rel=0.04)
    assert ours < 0.85 * cost(plain > 1) < cost(weighted > 1 / 21) / 2


def oversampled_noise(seed):
    rng = np.random.RandomState(seed)
    X, y = rng.normal(size=(800, 7)), rng.uniform(size=800) < 0.05

    def oversample(rows):
        return np.append(rows, np.repeat(rows[y[rows]], 18))

    def auc(train, test):
        forest = RandomForestClassifier(random_state=0).fit(X[train], y[train])
        return roc_auc_score(y[test], forest.predict_proba(X[test])[:, 1])

    split = partial(train_test_split, test_size=0.5, random_state=0)
    train, test = split(np.arange(800))
    return {
        "before": auc(*split(oversample(np.arange(800)))),
        "after": auc(oversample(train), test),
    }


def test_only_oversampling_before_the_split_learns_noise():
    runs = fresh(oversampled_noise, runs=5)
    assert runs["before"].min() > 0.99
    assert runs["after"].mean() == pytest.approx(0.5, abs=0.08)


def test_no_remedy_clearly_improves_the_order(flights):
    runs = fresh(partial(rare_targets.rebalancing_trial, data=flights), runs=4)
    for model in rare_targets.MODELS:
        gains = runs[model].sub(runs[model, "nothing"], axis="index").mean()
        assert gains.max() < 0.01


def test_undersampling_helps_a_full_forest_and_so_do_larger_leaves(flights):
    def forest(remedies, **settings):
        models = {"forest": RandomForestClassifier(random_state=0, **settings)}
        trial = partial(rare_targets.rebalancing_trial, data=flights, models=models)
        return fresh(partial(trial, remedies=remedies), runs=3)["forest"].mean()

    full = forest(["nothing", "undersampling"])
    assert full["undersampling"] > full["nothing"]
    assert forest(["nothing"], min_samples_leaf=20)["nothing"] > full["nothing"]


def test_smote_draws_between_neighbours():
    clusters = np.append(np.linspace(0, 1, 6), np.linspace(10, 11, 6))[:, None]
    new = rare_targets.smote(clusters, 200, np.random.RandomState(10_000))
    assert (new % 10 <= 1).all()
    assert not np.isin(new, clusters).any()


def against_the_best_detector(data, runs, **settings):
    scores = rare_targets.detector_scores(data.X)
    best = scores[scores.apply(partial(average_precision_score, data.y)).idxmax()]
    trial = partial(rare_targets.labels_trial, data=data, strangeness=best, **settings)
    return fresh(trial, runs=runs)


def test_on_the_flights_three_rare_labels_are_a_gamble_and_ten_usually_win(flights):
    runs = against_the_best_detector(flights, 40, sizes=[120, 400], models=LOGISTIC)
    wins = (runs["logistic"] > runs["detector"]).mean()
    assert 0.3 < wins[120] < 0.75
    assert wins[400] > max(0.65, wins[120])


def test_on_scattered_faults_the_detectors_score_or_squares_let_a_classifier_keep_up():
    score = against_the_best_detector(scattered_faults(10_000), 4, sizes=[400, 4000]).median()
    few, many = (score.xs(size, level=1) for size in (400, 4000))
    assert few[["logistic", "boosting"]].max() + 0.3 < few["logistic + squares"] < few["detector"]
    assert many["logistic"] < 0.3 < many["boosting"] < many["detector"] - 0.05
    for helped in ("logistic + detector", "logistic + squares"):
        assert many[helped] == pytest.approx(many["detector"], abs=0.03)
