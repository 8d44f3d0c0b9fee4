"""The experiments behind the lessons' tables, one module per lesson.

A function named ``..._table`` returns a small table. One named ``..._trial`` takes a seed and
returns one run's measurements, ready for `repeat`.
"""

from lessons_lib.experiments.repetition import medians, repeat, summarise

__all__ = ["medians", "repeat", "summarise"]
