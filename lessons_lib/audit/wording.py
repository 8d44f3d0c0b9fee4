"""Each kind of finding in words: the evidence, the question to ask, and the lesson to read."""

from collections.abc import Hashable, Sequence

import numpy as np

from lessons_lib.inputs import Floats


def missing_code(label: Hashable, code: float, count: int, others: Floats) -> str:
    """A number that probably stands for "missing"."""
    rest = f", while the other values run {_span(others)}" if len(others) else ""
    return (
        f"{label} is exactly {number(code)} in {_rows(count)}{rest}. That looks like a code for "
        '"missing", so it was set aside. Is it such an error, or a true value? See lesson 02.'
    )


def extreme(label: Hashable, odd: Floats, others: Floats, slip: str) -> str:
    """Values beyond the column's tail."""
    which = f"is {number(odd[0])}" if odd.min() == odd.max() else f"runs {_span(odd)}"
    return (
        f"{label} {which} in {_rows(len(odd))}, further out than its own tail explains: the other "
        f"values run {_span(others)}. {slip}{' ' * bool(slip)}"
        "Is this an error, a genuine extreme or a novelty? See lesson 01."
    )


def relationship(labels: Sequence[Hashable], count: int, worst: Floats, expected: float) -> str:
    """Rows whose columns disagree. `expected` is what the others imply for the first."""
    given = [f"{label} is {number(value)}" for label, value in zip(labels, worst, strict=True)]
    return (
        f"{_listed(labels)} disagree in {_rows(count)}, though each value is "
        f"ordinary by itself. Where {_listed(given[1:])}, {labels[0]} is usually about "
        f"{number(expected, 3)}, but {'at worst' if count > 1 else 'here'} it is "
        f"{number(worst[0])}. Is one of them an error, or is this a novelty? See lesson 04."
    )


def cap(label: Hashable, value: float, count: int, total: int, is_top: bool) -> str:
    """Values piled at one end."""
    return (
        f"{label} stops at {number(value)}, with {_rows(count)} ({count / total:.1%}) piled there "
        f"and none {'above' if is_top else 'below'}. Were genuine extremes cut back to this "
        "value, or is it a natural limit? See lesson 05."
    )


def stray_text(label: Hashable, cells: Sequence[object]) -> str:
    """Text among numbers."""
    examples = ", ".join(repr(str(cell)[:30]) for cell in list(dict.fromkeys(cells))[:3])
    return (
        f"{label} holds numbers, but has text in {_rows(len(cells))}, such as {examples}. Is that "
        'a typing error, a code for "missing", or a note about something new? See lesson 08.'
    )


def number(value: float, digits: int = 6) -> str:
    """A number to a few significant digits, with every digit before the point."""
    if 10**digits <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:,.{digits}g}"


def _span(values: Floats) -> str:
    return f"from {number(np.min(values), 4)} to {number(np.max(values), 4)}"


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


def _listed(items: Sequence[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last
