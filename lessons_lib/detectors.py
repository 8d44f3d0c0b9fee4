"""Detectors that judge a whole row. A higher score is stranger; where to cut is a separate step.

Each detector first measures every column from its median, in robust standard deviations, so units
do not matter. A row's score depends neither on the order of the training rows nor on which rows
are scored beside it. ``transform`` gives the score as a column, for use as a feature.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.covariance import empirical_covariance
from sklearn.ensemble import IsolationForest
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from lessons_lib import rules
from lessons_lib._fitting import validated
from lessons_lib._mcd import robust_estimate
from lessons_lib._neighbours import nearest
from lessons_lib._validation import Floats, Values, as_floats, check_choice, check_count

# These are all in robust standard deviations.
_LEAST_SD = 1e-4  # stands in for a spread of zero: too small to matter, but safe to divide by
_NOISE = 2 * _LEAST_SD  # enough that rows on an exact line have a covariance with an inverse
_NOISE_IF_TIED = 0.5  # enough that a tied column's typical other value is about 2 SDs away
_FARTHEST_FITTED = 1000  # a larger value would drown the other rows in rounding error
_FARTHEST_SCORED = 1e30  # fits in the 32-bit floats that a forest uses

_DECIMALS = 10  # values that agree this far differ only by floating-point error
_PILE_RADIUS = 0.25  # of the usual distance between rows: a pile is dense, but not infinitely so


class _Detector(TransformerMixin, BaseEstimator):
    def fit(self, X: Values, y: Any = None) -> Self:
        """Learn what ordinary rows look like."""
        rows = self._finite_rows(X, reset=True)
        if len(rows) < 2:
            raise ValueError(f"a detector needs at least 2 rows, got {len(rows)} sample(s)")
        columns = rules.mad(rows)
        self.centre_ = columns.centre
        self.tied_ = columns.zero_spread
        self.varies_ = columns.spread > 0
        # A constant column gets a tiny scale, so that any other value in it scores high.
        tiny = _LEAST_SD * np.where(self.centre_ == 0, 1, np.abs(self.centre_))
        self.scale_ = np.where(self.varies_, columns.spread / rules.MAD_PER_SD, tiny)
        scaled = self._scaled(rows)
        # Sorted, so that the random choices of a fit do not depend on the order of the rows.
        self._fit(_sorted(scaled))
        return self

    def outlier_score(self, X: Values) -> Any:
        """One score for each row; higher is stranger."""
        check_is_fitted(self)
        scores = self._score(self._scaled(self._finite_rows(X, reset=False)))
        if isinstance(X, pd.DataFrame):
            return pd.Series(scores, index=X.index, name=type(self).__name__)
        return scores

    def transform(self, X: Values) -> Any:
        """The scores as a table of one column."""
        scores = self.outlier_score(X)
        return scores.to_frame() if isinstance(scores, pd.Series) else scores[:, None]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The name of the score's column."""
        # Called for its checks: that `fit` has run, and saw these input features.
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return np.array([type(self).__name__], dtype=object)

    def _finite_rows(self, X: Values, *, reset: bool) -> Floats:
        rows = as_floats(validated(self, X, reset=reset))
        if not np.isfinite(rows).all():
            row, column = np.argwhere(~np.isfinite(rows))[0].tolist()
            label = X.columns[column] if isinstance(X, pd.DataFrame) else column
            raise ValueError(
                f"column {label!r} holds NaN or inf, first at position {row}: "
                "drop or fill those rows before scoring"
            )
        return rows

    def _scaled(self, rows: Floats) -> Floats:
        scaled = (rows - self.centre_) / self.scale_
        return scaled.clip(-_FARTHEST_SCORED, _FARTHEST_SCORED).round(_DECIMALS)

    def _fit(self, rows: Floats) -> None:
        raise NotImplementedError

    def _score(self, rows: Floats) -> Floats:
        raise NotImplementedError


def _sorted(rows: Floats) -> Floats:
    """The rows in order of their last column. Only if that has ties need the others be read."""
    by_last = rows[np.argsort(rows[:, -1])]
    return by_last if np.diff(by_last[:, -1]).all() else rows[np.lexsort(rows.T)]


class Mahalanobis(_Detector):
    """Distance from the centre in standard deviations, allowing for correlation. Not squared.

    With `robust`, centre and covariance come from the tightest half of the rows (the minimum
    covariance determinant), so that a cluster of outliers cannot mask itself.

    The robust fit adds random noise to its own copy of the training rows. In a *tied* column, where
    most values are equal, the tightest half would otherwise have no spread, and every other value
    would look extreme. Such a column gets noise of 0.5 robust standard deviations. Any other that
    varies gets 0.0002, in case the rows lie exactly on a line. ``noise_sd_`` holds each column's
    amount, and `random_state` fixes the draws. No noise is added to the rows that are scored.

    >>> line = np.column_stack([np.arange(20), 2 * np.arange(20)])
    >>> on_line, off_line = Mahalanobis().fit(line).outlier_score([[5, 10], [5, 30]])
    >>> bool(on_line < 2 and off_line > 100)
    True
    >>> mostly_zero = [0] * 15 + [1, 1, 1, 2, 2]
    >>> Mahalanobis().fit(np.column_stack([np.arange(20), mostly_zero])).noise_sd_.tolist()
    [0.0002, 0.5]
    """

    def __init__(self, robust: bool = True, random_state: int | None = 0) -> None:
        self.robust = robust
        self.random_state = random_state

    def _fit(self, rows: Floats) -> None:
        check_choice(self.robust, "robust", [True, False])
        n_rows, n_columns = rows.shape
        if n_rows <= n_columns:
            raise ValueError(
                f"a covariance needs more rows than columns, got {n_rows} rows "
                f"and {n_columns} columns"
            )
        noise_sd = np.where(self.tied_, _NOISE_IF_TIED, _NOISE)
        self.noise_sd_ = np.where(self.varies_ & bool(self.robust), noise_sd, 0)
        # A constant column is left out of the estimate, and keeps these starting values.
        self.location_, covariance = np.zeros(n_columns), np.eye(n_columns)
        if (varies := self.varies_).any():
            estimate = self._estimate(rows[:, varies], self.noise_sd_[varies])
            self.location_[varies], covariance[np.ix_(varies, varies)] = estimate
        self.whitening_ = _whitening(covariance)

    def _estimate(self, rows: Floats, noise_sd: Floats) -> tuple[Floats, Floats]:
        if not self.robust:
            return rows.mean(axis=0), empirical_covariance(rows)
        rng = check_random_state(self.random_state)
        noise = rng.normal(0, noise_sd, rows.shape)
        clipped = rows.clip(-_FARTHEST_FITTED, _FARTHEST_FITTED)
        return robust_estimate(clipped + noise, rng)

    def _score(self, rows: Floats) -> Floats:
        return np.linalg.norm((rows - self.location_) @ self.whitening_, axis=1)


def _whitening(covariance: Floats) -> Floats:
    """The matrix that turns the columns into uncorrelated ones, each with an SD of 1."""
    variances, directions = np.linalg.eigh(covariance)
    # A direction with no variance is given a tiny one. Dropping it, as a pseudo-inverse does,
    # would give a score of 0 to a row that breaks an exact relationship.
    return directions / np.sqrt(np.maximum(variances, _LEAST_SD**2))


class Isolation(_Detector):
    """An isolation forest's score, from 0 to 1: rows that few random cuts set apart score high.

    >>> values = np.append(np.arange(30), 500).reshape(-1, 1)
    >>> int(Isolation().fit(values).outlier_score(values).argmax())
    30
    """

    def __init__(self, n_estimators: int = 100, random_state: int | None = 0) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _fit(self, rows: Floats) -> None:
        check_count(self.n_estimators, "n_estimators")
        forest = IsolationForest(n_estimators=self.n_estimators, random_state=self.random_state)
        self.forest_ = forest.fit(rows)

    def _score(self, rows: Floats) -> Floats:
        return -self.forest_.score_samples(rows)


class LocalDensity(_Detector):
    """The local outlier factor: how many times sparser a row's surroundings are than its
    neighbours' are. About 1 is ordinary.

    It agrees with scikit-learn's `LocalOutlierFactor` on scaled data, but also copes with
    repeated rows, and uses at most half of a small table as neighbours.

    >>> values = np.reshape([0] * 6 + [0.1, 1, 2, 3, 4, 5, 50], (-1, 1))
    >>> int(LocalDensity(n_neighbors=5).fit(values).outlier_score(values).argmax())
    12
    """

    def __init__(self, n_neighbors: int = 20) -> None:
        self.n_neighbors = n_neighbors

    def _fit(self, rows: Floats) -> None:
        check_count(self.n_neighbors, "n_neighbors")
        self.n_neighbors_ = min(self.n_neighbors, len(rows) // 2)
        # A row's nearest row is itself, which is no neighbour. More copies than that add nothing.
        self.rows_ = _without_copies(rows, beyond=self.n_neighbors_ + 1)
        distances, neighbours = nearest(self.rows_, self.rows_, self.n_neighbors_ + 1)
        distances, neighbours = distances[:, 1:], neighbours[:, 1:]
        self.radius_ = distances[:, -1].copy()  # how far each row is from its last neighbour
        # A pile of identical rows has a radius of 0, and a row beside it would score infinity.
        if (piled := self.radius_ == 0).any():
            self.radius_[piled] = _PILE_RADIUS * _typical_step(self.rows_)
        self.sparseness_ = self._sparseness(distances, neighbours)
        scores = self._factor(distances, neighbours).tolist()
        self._training_scores = dict(zip(_keys(self.rows_), scores, strict=True))

    def _score(self, rows: Floats) -> Floats:
        scores = np.array([self._training_scores.get(key, np.nan) for key in _keys(rows)])
        if (new := np.isnan(scores)).any():
            scores[new] = self._factor(*nearest(self.rows_, rows[new], self.n_neighbors_))
        return scores

    def _factor(self, distances: Floats, neighbours: NDArray[np.intp]) -> Floats:
        """A row's sparseness over each of its neighbours', on average."""
        sparseness = self._sparseness(distances, neighbours)
        return (sparseness[:, None] / self.sparseness_[neighbours]).mean(axis=1)

    def _sparseness(self, distances: Floats, neighbours: NDArray[np.intp]) -> Floats:
        """The mean distance to a row's neighbours, taking each as at least its own radius away."""
        return np.maximum(distances, self.radius_[neighbours]).mean(axis=1)


def _without_copies(sorted_rows: Floats, beyond: int) -> Floats:
    """The rows, with at most `beyond` copies of each."""
    is_spare = (sorted_rows[beyond:] == sorted_rows[:-beyond]).all(axis=1)
    return np.delete(sorted_rows, beyond + np.flatnonzero(is_spare), axis=0)


def _keys(rows: Floats) -> list[bytes]:
    """Each row's bytes, by which a dictionary can look it up."""
    rows = np.ascontiguousarray(rows + 0.0)  # adding zero turns -0.0 into 0.0
    return rows.view(f"V{rows[0].nbytes}").ravel().tolist()


def _typical_step(sorted_rows: Floats) -> float:
    """The median distance from a distinct row to the nearest other one."""
    distinct = _without_copies(sorted_rows, beyond=1)
    if len(distinct) == 1:
        return 1.0
    distances, _ = nearest(distinct, distinct, 2)
    return float(np.median(distances[:, 1]))
