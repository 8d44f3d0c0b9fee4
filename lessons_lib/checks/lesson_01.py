"""Checks for the exercises on the three kinds of outlier."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from numpy.random import RandomState

from lessons_lib import rules
from lessons_lib.checks.questions import Case, Choice, Function, Value


def make_data(rng: RandomState) -> SimpleNamespace:
    """A day's water use in each home of a town, with some leaks and some misread meters."""
    n = rng.randint(800, 4000)
    leaks, too_high, too_low = (n * rng.uniform(0.003, [0.015, 0.02, 0.005])).astype(int)
    residents = rng.geometric(0.42, n).clip(max=9)
    litres = residents * rng.lognormal(np.log(rng.uniform(110, 170)), 0.2, n)
    misread = too_high + too_low
    litres[:misread] *= np.repeat([10, 0.1], [too_high, too_low])
    litres[misread : misread + leaks] += rng.uniform(1000, 3000, leaks)
    truth = np.repeat(["misread", "leak", "ordinary"], [misread, leaks, n - misread - leaks])
    homes = pd.DataFrame({"litres": litres, "residents": residents, "truth": truth})
    return SimpleNamespace(water_meters=homes.iloc[rng.permutation(n)].reset_index(drop=True))


def _flags(column: pd.Series) -> pd.Series:
    return rules.iqr(column).flag(column)


def _flagged(data: SimpleNamespace) -> pd.Series:
    return _flags(data.water_meters["litres"])


def _misread(data: SimpleNamespace) -> pd.Series:
    return data.water_meters["truth"] == "misread"


def _columns(rng: RandomState) -> list[Case]:
    drawn = [np.append(rng.normal(300, 30, n), [5, 900, 2000]) for n in (20, 75)]
    return [(pd.Series(values),) for values in ([10.0, 11, 12, 15, 90], *drawn)]


def _towns(rng: RandomState) -> list[Case]:
    return [(make_data(rng).water_meters.head(n),) for n in (300, 500, 800)]


def _each(homes: pd.DataFrame) -> pd.Series:
    return homes["litres"] / homes["residents"]


QUESTIONS = {
    "homes_flagged": Value(
        answer=lambda d: _flagged(d).sum(),
        mistakes=[
            ("That is one True or False for each home; .sum() counts the Trues.", _flagged),
            ("That is every home; count only the Trues, with .sum().", lambda d: len(_flagged(d))),
            ("That is how many are not flagged.", lambda d: (~_flagged(d)).sum()),
            ("That is the share flagged; give the number of homes.", lambda d: _flagged(d).mean()),
        ],
        hints=[
            'Start with fences = rules.iqr(water_meters["litres"]).',
            "Give the same column to fences.flag(), and count the Trues with .sum().",
        ],
        moral="That is a list of homes to look at. It does not yet say what happened in any.",
    ),
    "share_misread": Value(
        answer=lambda d: _misread(d)[_flagged(d)].mean(),
        mistakes=[
            (
                "That is the share of errors that are flagged; divide by all the flags instead.",
                lambda d: _flagged(d)[_misread(d)].mean(),
            ),
            (
                "A leak is not an error: that water really did go through the meter.",
                lambda d: (d.water_meters["truth"][_flagged(d)] != "ordinary").mean(),
            ),
            (
                "Some misread meters were not flagged: take both numbers from the flagged column.",
                lambda d: _misread(d).sum() / _flagged(d).sum(),
            ),
            (
                "Divide by the number of flagged homes, not by all the homes.",
                lambda d: (_misread(d) & _flagged(d)).mean(),
            ),
        ],
        hints=[
            "In which of the three rows is the recorded value not what happened?",
            "Divide that row's flagged count by the total of the flagged column.",
        ],
        moral="Most of the flagged readings are true.",
    ),
    "spot_the_novelty": Choice(
        answer="d",
        mistakes={
            "a": "Size does not decide the kind. Did 9,000 litres really flow?",
            "b": "That is true and rare, but it comes from the same process as in any other home.",
            "c": "The fault may be new, but the reading is not what happened, so it is an error.",
        },
        hints=[
            "First ask of each reading whether that much water really flowed.",
            "Of the true readings, which has a cause that other homes do not share?",
        ],
        moral="The reading is true, and something different made it.",
    ),
    "what_a_flag_says": Choice(
        answer="b",
        mistakes={
            "a": "The table in this sheet has many correct readings among the flagged.",
            "c": "Look at the misread row of the table: was every one of them flagged?",
            "d": "It may have been, but a large household is flagged with no special cause.",
        },
        hints=["The rule sees one column of numbers, and nothing else."],
        moral="A wrong reading can land among the ordinary ones, and a right one far outside them.",
    ),
    "tidied_mean": Function(
        inputs=_columns,
        answer=lambda x: x[~_flags(x)].mean(),
        mistakes=[
            (
                "You kept the flagged values; ~flagged picks the others.",
                lambda x: x[_flags(x)].mean(),
            ),
            ("That is the mean of every value: none was left out.", lambda x: x.mean()),
            ("Those are the right values to keep; return their .mean().", lambda x: x[~_flags(x)]),
            (
                "Low values can be flagged too: .flag() looks at both fences.",
                lambda x: x[x <= rules.iqr(x).upper].mean(),
            ),
        ],
        hints=[
            "Find the flags as in the first question, but for column.",
            "column[~flagged] keeps the values that are not flagged. Remember to return the mean.",
        ],
        moral="For the meters it is too low: large households and leaks went out with the errors.",
    ),
    "flags_per_resident": Function(
        inputs=_towns,
        answer=lambda homes: _flags(_each(homes)).sum(),
        mistakes=[
            (
                "Those are the flags on litres; divide by residents first.",
                lambda homes: _flags(homes["litres"]).sum(),
            ),
            (
                "Your fences come from litres; the new column needs fences of its own.",
                lambda homes: rules.iqr(homes["litres"]).flag(_each(homes)).sum(),
            ),
            (
                "That is residents per litre: divide the other way round.",
                lambda homes: _flags(1 / _each(homes)).sum(),
            ),
            (
                "Those are the right flags; count them with .sum().",
                lambda homes: _flags(_each(homes)),
            ),
        ],
        hints=[
            "Dividing one column by another works row by row. Use homes, not water_meters.",
            'Give homes["litres"] / homes["residents"] to both rules.iqr() and .flag().',
        ],
        moral="On this column most large households pass, and more of the misreadings stand out.",
    ),
}
