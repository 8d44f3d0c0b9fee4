"""Lesson 04: can a row be ordinary in every column and still be the strangest in the table?"""

import pandas as pd
from sklearn.covariance import EllipticEnvelope
from sklearn.ensemble import IsolationForest

from lessons_lib import datasets, rules


def with_odd_person(
    height: float = 155, weight: float = 85, seed: int | None = None
) -> pd.DataFrame:
    """The simulated people, with one more as the last row."""
    odd = pd.DataFrame({"height": [height], "weight": [weight]})
    return pd.concat([datasets.heights_and_weights(seed), odd], ignore_index=True)


def one_column_table(
    height: float = 155, weight: float = 85, seed: int | None = None
) -> pd.DataFrame:
    """How the odd person looks to rules that see one column at a time."""
    people = with_odd_person(height, weight, seed)
    odd, fences = people.iloc[-1], rules.iqr(people)
    return pd.DataFrame(
        {
            "value": odd,
            "lower fence": fences.lower,
            "upper fence": fences.upper,
            "flagged": fences.flag(people).iloc[-1],
            "|z|": (odd - people.mean()).abs() / people.std(ddof=0),
        }
    )


def whole_row_trial(
    seed: int | None, height: float = 155, weight: float = 85, contamination: float = 0.01
) -> dict[str, int]:
    """Whether two detectors flag the odd person, and how many rows are further by Mahalanobis."""
    people = with_odd_person(height, weight, seed).to_numpy()
    envelope = EllipticEnvelope(contamination=contamination, random_state=0).fit(people)
    forest = IsolationForest(contamination=contamination, random_state=0).fit(people)
    distances = envelope.mahalanobis(people)
    return {
        "IsolationForest flags it": bool(forest.predict(people[-1:])[0] == -1),
        "EllipticEnvelope flags it": bool(envelope.predict(people[-1:])[0] == -1),
        "rows further by Mahalanobis": int((distances > distances[-1]).sum()),
    }
