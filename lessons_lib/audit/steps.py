"""The audit: read each column, run each check, and put the findings in order."""

from collections.abc import Callable, Hashable, Iterable
from os import PathLike
from types import ModuleType
from typing import Any

import pandas as pd

from lessons_lib import columns
from lessons_lib._validation import check_frame
from lessons_lib.audit import contents
from lessons_lib.audit.checks import CHECKS
from lessons_lib.audit.finding import LEVELS, Finding, Picture, Suspects
from lessons_lib.audit.report import Report
from lessons_lib.audit.table import Table
from lessons_lib.reading.sources import check_size

_WHY_SKIPPED = {
    columns.MEASUREMENT: "too few values",
    columns.NUMERIC_CATEGORY: "few distinct, so checked only for codes and wild values",
}


def audit(
    frame: pd.DataFrame,
    progress: Callable[[Iterable[Any], int], Iterable[Any]] | None = None,
    *,
    reference: pd.DataFrame | None = None,
) -> Report:
    """Look through a table for probable faults, things worth a look, and things to note.

    With an earlier table as `reference`, report only what is new since then. In a notebook the
    result shows itself as a page, and ``progress=plots.progress`` shows a bar.

    >>> weights = pd.DataFrame({"kg": [61, 75, 68, -999, 82, 59, 90, 71, 66, 77]})
    >>> [(finding.kind, finding.rows) for finding in audit(weights).findings]
    [('missing_code', [3])]
    >>> audit(weights, reference=weights).findings
    []
    """
    _check_table(frame, "frame")
    track = progress or (lambda steps, _: steps)
    table = Table(list(track(contents.read(frame), frame.shape[1])))
    if reference is not None:
        _check_table(reference, "reference")
        if reference.empty:
            raise ValueError("the reference is empty, so there is nothing to compare with")
        table.reference = list(contents.read(reference))
        contents.join(table.columns, table.reference)

    found = [(check, one) for check in track(CHECKS, len(CHECKS)) for one in check.find(table)]
    found.sort(key=lambda pair: (LEVELS.index(pair[1].level), pair[0].STEP, -pair[1].weight))
    return Report(
        findings=[_finding(check, suspects) for check, suspects in found],
        skipped=_skipped(table),
        table=frame.copy(deep=False),
        unchecked=table.unchecked,
        borne_out=[column.label for column in dict.fromkeys(table.borne_out)],
        is_comparison=reference is not None,
    )


def _check_table(frame: pd.DataFrame, name: str) -> None:
    if isinstance(frame, str | PathLike):
        raise TypeError(f"{name} must be a DataFrame, got a file's name: use read_table")
    check_frame(frame, name)
    check_size(cells=frame.size)


def _finding(check: ModuleType, suspects: Suspects) -> Finding:
    named, rows, picture = suspects.columns, suspects.rows.tolist(), suspects.picture
    if picture is None and rows and not suspects.whole_rows and named[0].has_numbers:
        picture = Picture(named[0].numbers[: len(named[0].cells)], named[0].label)
    return Finding(
        kind=check.KIND,
        columns=[column.label for column in named],
        rows=sorted(rows),
        message=suspects.message,
        level=suspects.level,
        heading=check.HEADING,
        worst_first=rows,
        places=[column.place for column in (named[:1] if suspects.whole_rows else named) if rows],
        picture=picture,
    )


def _skipped(table: Table) -> dict[Hashable, str]:
    return {
        column.label: _WHY_SKIPPED.get(column.kind, column.kind)
        for column in table.columns
        if not column.is_measured and not column.has_changed
    }
