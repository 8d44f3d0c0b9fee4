"""The audit, step by step. Whatever one step finds is set aside before the next."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from lessons_lib import columns
from lessons_lib.audit import caps, cells, codes, relationships, tails, wording
from lessons_lib.audit.cells import Column
from lessons_lib.audit.report import KINDS, Finding, Report
from lessons_lib.audit.tally import Tally
from lessons_lib.inputs import Floats
from lessons_lib.reading.sources import check_size

COLUMN_RISK = 0.01  # the most chance of a false alarm that one column's tail may run
TABLE_RISK = 0.03  # shared among the columns, so that a wide table is as quiet as a narrow one
_THREADS = ThreadpoolController()  # made once, since it searches every loaded library
_WHY_SKIPPED = {
    columns.MEASUREMENT: "too few values",
    columns.NUMERIC_CATEGORY: "few distinct numbers, checked only for codes such as -999",
}


def audit(
    frame: pd.DataFrame, progress: Callable[[Iterable[Any], int], Iterable[Any]] | None = None
) -> Report:
    """Look through a table for codes, stray text, extremes, caps and broken relationships.

    In a notebook the result shows itself as a page, and ``progress=plots.progress`` shows a bar.

    >>> weights = pd.DataFrame({"kg": [61, 75, 68, -999, 82, 59, 90, 71, 66, 77]})
    >>> [(finding.kind, finding.rows) for finding in audit(weights).findings]
    [('missing_code', [3])]
    """
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(
            f"frame must be a DataFrame, got {type(frame).__name__}: for a file, use read_table"
        )
    check_size(cells=frame.size)
    track = progress or (lambda steps, _: steps)
    every = [cells.read(column) for _, column in track(frame.items(), frame.shape[1])]
    measured = sum(column.kind == columns.MEASUREMENT for column in every)
    risk = min(COLUMN_RISK, TABLE_RISK / max(measured, 1))

    findings: list[Finding] = []
    skipped: dict[Hashable, str] = {}
    numeric: list[Column] = []
    ordinary = np.empty((len(frame), sum(column.values is not None for column in every)), order="F")
    judged = []  # positions among the numeric columns; the rest can only help to predict these
    for position, column in track(enumerate(every), len(every)):
        if rows := list(column.stray_rows):
            message = wording.stray_text(column.label, frame.iloc[rows, position].tolist())
            findings.append(
                Finding("stray_text", [column.label], rows, message, len(rows), column.values)
            )
        is_judged = False
        if column.values is not None:
            found, ordinary[:, len(numeric)], is_judged = _check_column(column, column.values, risk)
            findings += found
            judged += [len(numeric)] * is_judged
            numeric.append(column)
        if not is_judged:
            skipped[column.label] = _WHY_SKIPPED.get(column.kind, column.kind)
    with _THREADS.limit(limits=1):  # the fits are tiny: on a busy machine threads slow them tenfold
        targets = track(judged, len(judged))
        breaks = [
            one for n in targets for one in relationships.breaks(ordinary, n, judged, risk / 3)
        ]
    findings += _broken_relationships(breaks, ordinary, [column.label for column in numeric])
    findings.sort(key=lambda finding: (KINDS.index(finding.kind), -finding.weight))
    return Report(findings, skipped, frame.copy(deep=False))


def _check_column(
    column: Column, values: Floats, risk: float
) -> tuple[list[Finding], Floats, bool]:
    """One column's findings, its ordinary values, and whether it could be judged in full."""
    label, kind = column.label, column.kind
    findings, rest = [], values.copy()

    def report(kind_of_finding: str, where: np.ndarray, message: str, weight: float) -> None:
        rows = np.flatnonzero(where).tolist()
        findings.append(Finding(kind_of_finding, [label], rows, message, weight, values))
        rest[where] = np.nan

    tally = Tally.of(values)
    found = codes.missing_codes(tally, is_category=kind != columns.MEASUREMENT)
    others = tally.without(found)
    for code in found:
        message = wording.missing_code(label, code, tally.count(code), others.values)
        report("missing_code", values == code, message, tally.count(code))
    if kind != columns.MEASUREMENT or others.total < tails.FEWEST:
        return findings, rest, False

    ordered = others.in_order()
    low, high = tails.usual_range(ordered, risk)
    unit_low, unit_high = tails.other_unit(ordered)
    too_high = rest > min(high, unit_high)
    too_low = (rest < low) | ((rest < unit_low) & (rest != 0))  # zero is the same in any unit
    usual = np.sort(rest[np.isfinite(rest) & ~too_high & ~too_low])
    for side in (too_high | (rest == np.inf), too_low | (rest == -np.inf)):
        if len(odd := values[side]):
            message = wording.extreme(label, odd, usual, tails.likely_slip(odd, usual))
            report(
                "extreme",
                side,
                message,
                np.abs(odd - np.median(usual)).max() / (np.ptp(usual) or 1),
            )

    tally = Tally.of(usual)
    for value in caps.piled_ends(tally):
        message = wording.cap(label, value, tally.count(value), tally.total, value == usual[-1])
        report("cap", values == value, message, tally.count(value))
    return findings, relationships.ordinary_only(rest, usual), True


def _broken_relationships(
    found: list[relationships.Break], table: Floats, names: list[Hashable]
) -> Iterator[Finding]:
    """One finding for each broken relationship. A row is reported where it misses by most."""
    explained: dict[int, set[int]] = {}
    for one in sorted(found, key=lambda one: -one.misses.sum()):
        involved = [one.target, *one.predictors]
        is_new = np.array([explained.get(row, set()).isdisjoint(involved) for row in one.rows])
        if not is_new.any():
            continue
        rows, misses = one.rows[is_new].tolist(), one.misses[is_new]
        for row in rows:
            explained.setdefault(row, set()).update(involved)
        labels, worst = [names[n] for n in involved], rows[misses.argmax()]
        message = wording.relationship(
            labels, len(rows), table[worst, involved], one.expected[worst]
        )
        against = table[:, one.predictors[0]].copy() if len(involved) == 2 else one.expected
        values = table[:, one.target].copy()
        yield Finding("relationship", labels, rows, message, misses.max(), values, against)
