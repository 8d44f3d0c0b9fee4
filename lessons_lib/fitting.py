"""The check on its input that every estimator shares."""

from typing import Any

import pandas as pd
from sklearn.utils.validation import validate_data

from lessons_lib.inputs import Values


def validated(estimator: Any, X: Values, *, reset: bool) -> Any:
    """X, checked against what `fit` saw. A DataFrame stays one, so that errors can name columns."""
    labels = list(X.columns) if isinstance(X, pd.DataFrame) else None
    if labels == []:
        raise ValueError("X has no columns")
    X = validate_data(
        estimator, X, reset=reset, skip_check_array=bool(labels), ensure_all_finite=False
    )
    # Scikit-learn compares labels only if they are text, and would mix up columns 0 and 1.
    if reset:
        estimator.labels_ = labels
    elif labels and estimator.labels_ and labels != estimator.labels_:
        raise ValueError(f"X has the columns {labels}, but `fit` saw {estimator.labels_}")
    return X
