"""Self-checks and hints for the exercises. Each ``lesson_NN`` module holds one lesson's."""

from lessons_lib.checks.exercise import Exercise

__all__ = ["Exercise"]
