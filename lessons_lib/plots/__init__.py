"""The course's figures. Shared kinds are here by name; a lesson's own are in its module."""

from lessons_lib.plots.basic import curves, histogram, scatter, spread
from lessons_lib.plots.chart import Chart
from lessons_lib.plots.progress_bar import progress
from lessons_lib.plots.style import use_style

__all__ = ["Chart", "curves", "histogram", "progress", "scatter", "spread", "use_style"]
