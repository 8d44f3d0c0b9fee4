"""The documented tables' computations as one plain script, for `lessons tables` to race."""

import numpy as np
from scipy.stats import skew
from sklearn.covariance import EllipticEnvelope
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.linear_model import HuberRegressor, LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def fences(values: np.ndarray) -> np.ndarray:
    """The IQR rule's two limits."""
    quartiles = np.percentile(values, [25, 75])
    return quartiles + np.array([-1.5, 1.5]) * np.diff(quartiles)


def main() -> None:
    """Print each figure with the digits that `lessons tables` gives it."""
    stream = np.random.RandomState(0)
    shapes = [
        ("normal", 50, 10),
        ("uniform", 0, 100),
        ("exponential", 10),
        ("lognormal", 0, 0.5),
        ("lognormal", 0, 1.5),
    ]
    for name, *settings in shapes:
        x = getattr(stream, str(name))(*settings, size=100_000)
        outside, far = x != x.clip(*fences(x)), abs(x - x.mean()) > 3 * x.std()
        print(f"{skew(x):.2f} {outside.mean():.2%} {far.mean():.2%}")

    scales = stream.normal(50, 5, 200)
    for broken in (1, 5, 10, 20, 40):
        x = np.r_[scales, np.full(broken, 100)]
        off = abs(x - np.median(x))
        by_z, by_mad = abs(x - x.mean()) > 3 * x.std(), 0.6745 * off > 3.5 * np.median(off)
        print(f"{x.std():.1f} {by_z.sum()} {by_mad.sum()}")

    cm = stream.normal(170, 8, 500)
    people = np.r_[np.c_[cm, 0.9 * cm - 83 + stream.normal(0, 3, 500)], [[155, 85]]]
    for x in people.T:
        print("{:.1f} {:.1f}".format(*fences(x)), f"{abs(x[-1] - x.mean()) / x.std():.2f}")
    for kind in (IsolationForest, EllipticEnvelope):
        print(kind(contamination=0.01, random_state=0).fit_predict(people)[-1] < 0)

    km = stream.uniform(0, 10, (400, 1))
    fares = 3 * km[:, 0] + 5 + stream.normal(0, 1, 400)
    X, X_test, y, y_test = train_test_split(km, fares, test_size=0.3, random_state=0)
    slip = np.where(np.isin(np.arange(280), stream.choice(280, 20, replace=False)), 10, 1)
    wrong = X * slip[:, None]
    capped = wrong.clip(*fences(wrong))
    kept = (capped == wrong)[:, 0]
    fits = [(LinearRegression, *pair) for pair in [(X, y), (wrong[kept], y[kept]), (capped, y)]]
    fits += [
        (kind, *pair)
        for kind in (LinearRegression, HuberRegressor)
        for pair in [(wrong, y), (X, y * slip)]
    ]
    for kind, inputs, target in fits:
        print(f"{kind().fit(inputs, target).score(X_test, y_test):.4f}")

    clock = stream.randint(0, 24, 3000)
    event = np.where((clock + 2) % 24 < 5, 1, -1) + stream.normal(0, 1, 3000) > 0
    turn = 2 * np.pi * clock / 24
    line = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    for inputs in (clock[:, None], np.c_[np.sin(turn), np.cos(turn)], np.eye(24)[clock]):
        for model in (line, RandomForestClassifier(random_state=0)):
            print(f"{cross_val_score(model, inputs, event).mean():.4f}")

    sides = stream.uniform(1, 10, (2, 3000)).T
    prices = 500 * sides.prod(axis=1) + stream.normal(0, 200, 3000)
    for inputs in (sides, np.c_[sides, sides.prod(axis=1)]):
        print(f"{cross_val_score(LinearRegression(), inputs, prices).mean():.4f}")


if __name__ == "__main__":
    main()
