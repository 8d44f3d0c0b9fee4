"""The code behind every table and figure of the course on outliers and feature engineering.

Import the part you need, as in ``from lessons_lib import rules``.
"""
