"""What to do with a flagged value, as scikit-learn estimators.

Each learns its fences in ``fit``, so inside a Pipeline the test rows never shape them. `rule` is
``"iqr"``, ``"zscore"``, ``"mad"`` or a function that returns fences; `threshold` replaces the
rule's usual multiplier. Missing values stay missing, and a pandas DataFrame comes back as one. A
column that holds only 0 and 1 in the training rows is left alone: a rare yes is not an outlier.
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import (
    BaseEstimator,
    OneToOneFeatureMixin,
    RegressorMixin,
    TransformerMixin,
    clone,
)
from sklearn.linear_model import LinearRegression
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
)

from lessons_lib import rules
from lessons_lib._fitting import validated
from lessons_lib._validation import Floats, Values, as_floats, check_choice, like

_CELLS_AT_ONCE = 200_000
_PARTS = ("lower", "upper", "centre", "spread", "zero_spread")


def _column_fences(X: Values, rule: rules.Rule, threshold: float | None) -> rules.Fences:
    floats = as_floats(X)
    fitted = [rules.fit(piece, rule, threshold) for piece in _pieces(X, floats, rule)]
    parts: dict[str, Any] = {p: np.hstack([getattr(one, p) for one in fitted]) for p in _PARTS}
    yes_or_no = _is_yes_or_no(floats)
    parts["lower"] = np.where(yes_or_no, -np.inf, parts["lower"])
    parts["upper"] = np.where(yes_or_no, np.inf, parts["upper"])
    return rules.Fences(**parts)


def _pieces(X: Values, floats: Floats, rule: rules.Rule) -> Iterable[Values]:
    """A few columns at a time, so that a big table is never copied whole just to be sorted."""
    if callable(rule):  # a rule of your own need only cope with one column
        return (column for _, column in X.items()) if isinstance(X, pd.DataFrame) else X.T
    width = max(1, _CELLS_AT_ONCE // max(len(floats), 1))
    return (floats[:, start : start + width] for start in range(0, floats.shape[1], width))


def _is_yes_or_no(floats: Floats) -> NDArray[np.bool_]:
    """Which columns hold only 0 and 1. The first few rows rule most of them out."""

    def holds_no_other(rows: Floats) -> Any:
        return ((rows == 0) | (rows == 1) | np.isnan(rows)).all(axis=0)

    possible = holds_no_other(floats[:100])
    for column in np.flatnonzero(possible):
        possible[column] = holds_no_other(floats[:, column])
    return possible


class _Treatment(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    def __init__(self, rule: rules.Rule = "iqr", threshold: float | None = None) -> None:
        self.rule = rule
        self.threshold = threshold

    def fit(self, X: Values, y: Any = None) -> Self:
        """Learn each column's fences, which are kept in ``fences_``."""
        self.fences_ = _column_fences(validated(self, X, reset=True), self.rule, self.threshold)
        return self

    def _new_rows(self, X: Values) -> Any:
        check_is_fitted(self)
        return validated(self, X, reset=False)

    def _named(self, treated: Any) -> Any:
        """The result, under the names that `get_feature_names_out` promises.

        They differ from the input's only if `fit` saw an array, whose columns are x0, x1, ...
        """
        has_names = isinstance(treated, pd.DataFrame) and treated.columns.inferred_type == "string"
        if has_names and self.columns_in_ is None:
            return treated.set_axis(self.get_feature_names_out(), axis="columns")
        return treated

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Capper(_Treatment):
    """Move each flagged value onto its fence. Also called winsorising.

    >>> Capper().fit_transform(pd.DataFrame({"x": [1, 2, 3, 4, 5, 100]}))["x"].tolist()
    [1.0, 2.0, 3.0, 4.0, 5.0, 8.5]
    """

    def transform(self, X: Values) -> Any:
        """The table with its flagged values capped."""
        X = self._new_rows(X)
        return self._named(self.fences_.clip(X))


class OutlierImputer(_Treatment):
    """Replace each flagged value by the median of the column's unflagged training values.

    >>> OutlierImputer().fit_transform([[1], [2], [3], [4], [5], [100]]).ravel().tolist()
    [1.0, 2.0, 3.0, 4.0, 5.0, 3.0]
    """

    def fit(self, X: Values, y: Any = None) -> Self:
        """Learn each column's fences and its replacement, kept in ``medians_``."""
        super().fit(X)
        floats = as_floats(self._new_rows(X))
        unflagged = np.where(self.fences_.flag(floats), np.nan, floats)
        self.medians_ = rules.mad(unflagged).centre  # the MAD rule's centre is the median
        return self

    def transform(self, X: Values) -> Any:
        """The table with its flagged values replaced."""
        floats = as_floats(self._new_rows(X))
        imputed = np.where(self.fences_.flag(floats), self.medians_, floats)
        return self._named(like(X, imputed))


class OutlierFlagger(_Treatment):
    """Keep every value, and add a 0/1 column for each feature that says whether it was flagged.

    >>> OutlierFlagger().fit_transform(pd.DataFrame({"x": [1, 2, 3, 4, 100]})).tail(2)
           x  x_flagged
    3    4.0        0.0
    4  100.0        1.0
    """

    def transform(self, X: Values) -> Any:
        """The table, followed by its flags."""
        floats = as_floats(self._new_rows(X))
        both = np.hstack([floats, self.fences_.flag(floats)])
        if isinstance(X, pd.DataFrame):
            return pd.DataFrame(both, index=X.index, columns=self.get_feature_names_out())
        return both

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The input's names, then each with ``_flagged`` added."""
        names = super().get_feature_names_out(input_features)
        return np.array([*names, *(f"{name}_flagged" for name in names)], dtype=object)


class TrimmedRegressor(RegressorMixin, BaseEstimator):
    """Fit a model without the flagged training rows, then predict every row that it is asked for.

    `on` says where to look for flagged values: ``"X"``, ``"y"`` or ``"both"``. After fitting,
    ``kept_`` marks the training rows that were used and ``estimator_`` is the fitted model.

    >>> x = np.array([[10], [11], [12], [13], [14], [15], [16], [100]])
    >>> model = TrimmedRegressor(LinearRegression()).fit(x, 2 * x.ravel())
    >>> model.predict([[12], [500], [13]]).round().tolist()
    [24.0, 1000.0, 26.0]
    """

    def __init__(
        self,
        estimator: Any = None,
        rule: rules.Rule = "iqr",
        threshold: float | None = None,
        on: str = "X",
    ) -> None:
        self.estimator = estimator
        self.rule = rule
        self.threshold = threshold
        self.on = on

    def fit(self, X: Values, y: Values) -> Self:
        """Drop the flagged rows and fit the model on the rest."""
        check_choice(self.on, "on", ["X", "y", "both"])
        X = validated(self, X, reset=True)
        target: Floats = as_floats(column_or_1d(y, warn=True), "y")
        check_consistent_length(X, target)
        flagged = np.zeros(len(target), dtype=bool)
        if self.on != "y":
            flagged |= self._flagged_rows(X)
        if self.on != "X":
            flagged |= self._flagged_rows(target[:, None])
        if flagged.all():
            raise ValueError("the rule flags a value in every row, which leaves none to fit on")
        self.kept_ = ~flagged
        self.estimator_ = clone(self._model()).fit(X[self.kept_], target[self.kept_])
        return self

    def predict(self, X: Values) -> Floats:
        """One prediction for every row, flagged or not."""
        check_is_fitted(self)
        return self.estimator_.predict(validated(self, X, reset=False))

    def _flagged_rows(self, table: Values) -> NDArray[np.bool_]:
        return _column_fences(table, self.rule, self.threshold).flag(as_floats(table)).any(axis=1)

    def _model(self) -> Any:
        return LinearRegression() if self.estimator is None else self.estimator

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self._model()).input_tags.allow_nan
        tags.no_validation = True  # an infinite value is trimmed like any outlier, not refused
        return tags
