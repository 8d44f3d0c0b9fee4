"""The audit, step by step. Whatever one step finds is set aside before the next."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib import columns
from lessons_lib.audit import caps, codes, relationships, tails, wording
from lessons_lib.audit.report import KINDS, Finding, Report
from lessons_lib.audit.tally import Tally
from lessons_lib.inputs import Floats, as_floats
from lessons_lib.reading import numerals
from lessons_lib.reading.sources import check_size

RISK = 0.01  # of a false alarm from each kind of tail test, shared among all the table's columns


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
    findings: list[Finding] = []
    skipped: dict[Hashable, str] = {}
    judged: list[tuple[Hashable, Floats]] = []
    table = np.empty(frame.shape, order="F")  # the ordinary values of the judged columns
    for label, cells in track(frame.items(), frame.shape[1]):
        values, kind, stray = _numbers_in(cells)
        findings += stray
        if kind in (columns.MEASUREMENT, columns.NUMERIC_CATEGORY):
            found, rest = _check_column(label, values, kind, RISK / frame.shape[1])
            findings += found
            if rest is not None:
                table[:, len(judged)] = rest
                judged.append((label, values))
                continue
        skipped[label] = _REASONS.get(kind, kind)
    targets = track(range(len(judged)), len(judged))
    findings += _check_relationships(table[:, : len(judged)], judged, targets)
    findings.sort(key=lambda finding: (KINDS.index(finding.kind), -finding.weight))
    return Report(findings, skipped, frame.copy(deep=False))


_REASONS = {
    columns.MEASUREMENT: "too few values",
    columns.NUMERIC_CATEGORY: "few distinct numbers, checked only for codes such as -999",
}


def _numbers_in(cells: pd.Series) -> tuple[Floats, str, list[Finding]]:
    """A column's numbers, its kind, and any text among the numbers."""
    if cells.dtype.kind == "m":
        cells = cells / pd.Timedelta("1s")
    if cells.dtype.kind == "O" and not isinstance(cells.dtype, pd.CategoricalDtype):
        cells = (
            cells.map(lambda cell: cell if isinstance(cell, Hashable) else str(cell))
            if cells.dtype == object
            else cells
        )
        text = cells.dropna().head(1000).astype(str)
        decimal = numerals.decimal_mark(text) or "."
        if not numerals.are_codes(text) and numerals.are_mostly_numbers(cells, decimal):
            numbers = numerals.parse(cells, decimal)
            values, kind, _ = _numbers_in(numbers)
            unread = np.flatnonzero(numbers.isna().to_numpy() & cells.notna().to_numpy())
            rows = [
                row
                for row, cell in zip(unread.tolist(), cells.iloc[unread], strict=True)
                if str(cell).strip()
            ]
            if not rows or kind == columns.IDENTIFIER:
                return values, kind, []
            message = wording.stray_text(cells.name, cells.iloc[rows].tolist())
            return (
                values,
                kind,
                [Finding("stray_text", [cells.name], rows, message, len(rows), as_floats(numbers))],
            )
    kind = columns.kinds(cells.to_frame()).item()
    is_numeric = kind in (columns.MEASUREMENT, columns.NUMERIC_CATEGORY)
    return as_floats(cells) if is_numeric else np.empty(0), kind, []


def _check_column(
    label: Hashable, values: Floats, kind: str, risk: float
) -> tuple[list[Finding], Floats | None]:
    """One column's findings and, if it could be judged in full, its ordinary values."""
    findings, rest = [], values.copy()

    def report(finding_kind: str, where: np.ndarray, message: str, weight: float) -> None:
        findings.append(
            Finding(finding_kind, [label], np.flatnonzero(where).tolist(), message, weight, values)
        )
        rest[where] = np.nan

    tally = Tally.of(values)
    found = codes.missing_codes(tally, well_known_only=kind != columns.MEASUREMENT)
    others = tally.without(found)
    for code in found:
        count = tally.count(code)
        report(
            "missing_code",
            values == code,
            wording.missing_code(label, code, count, others.values),
            count,
        )
    if kind != columns.MEASUREMENT or others.total < tails.FEWEST:
        return findings, None

    ordered = others.in_order()
    (low, high), (unit_low, unit_high) = tails.usual_range(ordered, risk), tails.other_unit(ordered)
    low, high = max(low, unit_low), min(high, unit_high)
    is_true_zero = (rest == 0) & (low == unit_low)
    ordinary = ordered[(low <= ordered) & (ordered <= high)]
    for side in (
        np.isinf(rest),
        np.isfinite(rest) & (rest > high),
        np.isfinite(rest) & (rest < low) & ~is_true_zero,
    ):
        if side.any():
            odd = values[side]
            message = wording.extreme(label, odd, ordinary, tails.likely_slip(odd, ordinary))
            report(
                "extreme",
                side,
                message,
                np.abs(odd - np.median(ordinary)).max() / (np.ptp(ordinary) or 1),
            )

    tally = Tally.of(ordinary)
    for value in caps.piled_ends(tally):
        count, is_top = tally.count(value), value == ordinary[-1]
        report("cap", values == value, wording.cap(label, value, count, tally.total, is_top), count)
    return findings, relationships.ordinary_only(rest, ordinary)


def _check_relationships(
    table: Floats, judged: list[tuple[Hashable, Floats]], targets: Iterable[int]
) -> Iterator[Finding]:
    """One finding for each broken relationship. A row is reported where it misses by most."""
    found = [one for n in targets for one in relationships.breaks(table, n, RISK / len(judged))]
    explained: dict[int, set[int]] = {}
    for one in sorted(found, key=lambda one: -one.misses.sum()):
        involved = {one.target, *one.predictors}
        is_new = np.array([not involved & explained.get(row, set()) for row in one.rows])
        if is_new.any():
            rows, misses = one.rows[is_new], one.misses[is_new]
            for row in rows:
                explained.setdefault(row, set()).update(involved)
            (label, values), worst = judged[one.target], rows[misses.argmax()]
            names = [judged[n][0] for n in one.predictors]
            message = wording.relationship(
                label, names, len(rows), values[worst], one.expected[worst]
            )
            against = table[:, one.predictors[0]].copy() if len(names) == 1 else one.expected
            yield Finding(
                "relationship",
                [label, *names],
                rows.tolist(),
                message,
                misses.max(),
                table[:, one.target].copy(),
                against,
            )
