"""What an audit returns."""

import json
import textwrap
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from lessons_lib.audit import cells, wording
from lessons_lib.audit.finding import LEVEL_HEADINGS, Finding
from lessons_lib.reading import Origin, origin

NEVER_CHECKED = "dates, the order of the rows, and limits that only you know"
BORNE_OUT = "Let pass, since related columns or rows bear out their far values"
MOST_PRINTED = 10  # findings: the summary should fit a screen


@dataclass(frozen=True, repr=False)
class Report:
    """The `findings`, most important first, and what was not looked at.

    `skipped` gives the reason for each column that was not judged as a measurement. `unchecked`
    lists the checks that this table was too short or too wide for. `borne_out` lists the columns
    with far values that were let pass, because related columns or neighbouring rows agree.
    """

    findings: list[Finding]
    skipped: dict[Hashable, str]
    table: pd.DataFrame
    unchecked: list[str] = field(default_factory=list)
    borne_out: list[Hashable] = field(default_factory=list)
    is_comparison: bool = False

    @cached_property
    def cells(self) -> pd.DataFrame:
        """One row for each suspect cell, in the order of the findings and then worst first.

        Its columns are `finding` (a position in `findings`), `kind`, `level`, `sheet`, `address`,
        `row` (a position in the table), `column` and `value`.
        """
        return cells.of(self.findings, self.table)

    @property
    def origin(self) -> Origin | None:
        """The file that the table was read from, if that is known."""
        return origin(self.table)

    def spreadsheet_rows(self) -> np.ndarray:
        """Each row's number as a spreadsheet shows it, where the header is a row too."""
        return cells.spreadsheet_rows(self.table)

    def headline(self) -> str:
        """The size of the table, and how much was found."""
        (rows, columns), source = self.table.shape, self.origin
        errors = source.error_cells if source else 0
        parts = [
            f"Sheet: {source.sheet}." if source and source.sheet else "",
            f"Rows: {rows:,}.",
            f"Columns: {columns:,}, of which {columns - len(self.skipped):,} judged.",
            f"{'New findings' if self.is_comparison else 'Findings'}: {len(self.findings):,}.",
            f"Error cells such as #DIV/0!, read as missing: {errors:,}." if errors else "",
            self.table.attrs.get("note", ""),
        ]
        return " ".join(filter(None, parts))

    def verdict(self) -> str:
        """What it means that there are no findings."""
        if self.is_comparison and len(self.table):
            return "Nothing new since the reference. What was already so is not repeated."
        if len(self.skipped) == len(set(self.table.columns)):
            return "No column could be judged as a measurement, so this is no all-clear."
        return "Nothing found. That is a normal answer, though an error can always look ordinary."

    def skipped_by_reason(self) -> dict[str, list[str]]:
        """The skipped columns' names, under each reason."""
        groups = defaultdict(list)
        for label, reason in self.skipped.items():
            groups[reason].append(str(label))
        return dict(groups)

    def passed_over(self) -> dict[str, list[str]]:
        """The columns that were skipped or let pass, under a heading for each reason."""
        skipped = self.skipped_by_reason().items()
        groups = {f"Not judged as numbers ({why})": names for why, names in skipped}
        return groups | ({BORNE_OUT: list(map(str, self.borne_out))} if self.borne_out else {})

    def not_checked(self) -> str:
        """One sentence on what the audit did not look for."""
        return f"Not checked: {'; '.join([*self.unchecked, NEVER_CHECKED])}."

    def to_json(self) -> str:
        """Everything, for a program to read."""
        findings = [
            {
                "kind": finding.kind,
                "level": finding.level,
                "columns": list(map(str, finding.columns)),
                "rows": finding.rows,
                "message": finding.message,
            }
            for finding in self.findings
        ]
        skipped = [{"column": str(label), "reason": why} for label, why in self.skipped.items()]
        everything = {
            "findings": findings,
            "cells": cells.as_records(self.cells),
            "skipped": skipped,
            "unchecked": self.unchecked,
            "borne_out": list(map(str, self.borne_out)),
            "n_rows": self.table.shape[0],
            "n_columns": self.table.shape[1],
            "n_error_cells": self.origin.error_cells if self.origin else 0,
        }
        return json.dumps(everything, allow_nan=False)

    def to_html(self, title: str = "your table") -> str:
        """One self-contained page, with a small plot for each finding."""
        from lessons_lib.audit import page  # Jinja is loaded only if a page is asked for

        return page.render(self, title)

    def _repr_html_(self) -> str:
        return self.to_html().partition("<body>")[2].rpartition("</body>")[0]

    def __repr__(self) -> str:
        lines = [self.headline()] if self.findings else [self.headline(), self.verdict()]
        numbers, level = self.spreadsheet_rows(), None
        for place, finding in enumerate(self.findings[:MOST_PRINTED], start=1):
            lines += [""] if finding.level == level else ["", LEVEL_HEADINGS[finding.level].upper()]
            lines.append(f"{place}. {finding.message}")
            if finding.rows:
                lines.append(
                    f"   Spreadsheet rows: {wording.first_few(numbers[finding.worst_first])}"
                )
            level = finding.level
        if len(self.findings) > MOST_PRINTED:
            lines += ["", f"The page and the JSON list {len(self.findings) - MOST_PRINTED:,} more."]
        lines.append("")
        for why, names in self.passed_over().items():
            lines.append(f"{why}: {wording.first_few(names)}")
        lines.append(self.not_checked())
        # A terminal would obey any control characters in the table's own text.
        printable = ("".join(c if c.isprintable() else " " for c in line) for line in lines)
        return "\n".join(textwrap.fill(line, 96, subsequent_indent="   ") for line in printable)
