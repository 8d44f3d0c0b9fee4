"""New columns made from old ones. Pandas input keeps its index and its row order."""

from lessons_lib.features.arithmetic import cyclical, pairwise_differences, ratio
from lessons_lib.features.dates import datetime_parts, days_between
from lessons_lib.features.history import prior_count, prior_mean, trailing_count
from lessons_lib.features.phones import phone_shape
from lessons_lib.features.windows import describe_windows

__all__ = [
    "cyclical",
    "datetime_parts",
    "days_between",
    "describe_windows",
    "pairwise_differences",
    "phone_shape",
    "prior_count",
    "prior_mean",
    "ratio",
    "trailing_count",
]
