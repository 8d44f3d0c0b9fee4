"""What an audit returns."""

import json
import textwrap
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lessons_lib.inputs import Floats
from lessons_lib.reading import ROW

KINDS = ["missing_code", "extreme", "stray_text", "relationship", "cap"]  # the gravest first
NOTHING = "Nothing found. That is a normal answer, though an error can always look ordinary."


@dataclass(frozen=True)
class Finding:
    """One thing to look at. `rows` are positions from 0, so ``frame.iloc[rows]`` shows them."""

    kind: str
    columns: list[Hashable]
    rows: list[int]
    message: str
    weight: float = field(default=0, repr=False, compare=False)  # ranks findings of one kind
    # For the plot: the first column's numbers, and what they were compared with, if anything.
    values: Floats | None = field(default=None, repr=False, compare=False)
    against: Floats | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, repr=False)
class Report:
    """The `findings`, most important first, and the reason why each `skipped` column was."""

    findings: list[Finding]
    skipped: dict[Hashable, str]
    table: pd.DataFrame

    def spreadsheet_rows(self) -> np.ndarray:
        """Each row's number as a spreadsheet shows it, where the header is a row too."""
        if self.table.index.name == ROW:
            return self.table.index.to_numpy()
        return np.arange(len(self.table)) + 2

    def headline(self) -> str:
        """The size of the table, and how much was found."""
        rows, columns = self.table.shape
        size = f"Rows: {rows:,}. Columns: {columns}, of which {columns - len(self.skipped)} judged."
        return f"{size} Findings: {len(self.findings)}. {self.table.attrs.get('note', '')}".strip()

    def skipped_by_reason(self) -> dict[str, list[str]]:
        """The skipped columns' names, under each reason."""
        groups = defaultdict(list)
        for label, reason in self.skipped.items():
            groups[reason].append(str(label))
        return dict(groups)

    def to_json(self) -> str:
        """Everything, for a program to read."""
        findings = [
            {
                "kind": f.kind,
                "columns": list(map(str, f.columns)),
                "rows": f.rows,
                "message": f.message,
            }
            for f in self.findings
        ]
        skipped = [{"column": str(label), "reason": why} for label, why in self.skipped.items()]
        rows, columns = self.table.shape
        return json.dumps(
            {"findings": findings, "skipped": skipped, "n_rows": rows, "n_columns": columns}
        )

    def to_html(self, title: str = "your table") -> str:
        """One self-contained page, with a small plot for each finding."""
        from lessons_lib import audit_page  # drawing belongs a level up, so it loads only if asked

        return audit_page.render(self, title)

    def _repr_html_(self) -> str:
        return self.to_html().partition("<body>")[2].rpartition("</body>")[0]

    def __repr__(self) -> str:
        lines = [self.headline()] if self.findings else [self.headline(), NOTHING]
        for place, finding in enumerate(self.findings[:10], start=1):
            rows = self.spreadsheet_rows()[finding.rows].tolist()
            lines += ["", f"{place}. {finding.message}", f"   Spreadsheet rows: {first_few(rows)}"]
        if len(self.findings) > 10:
            lines += ["", f"The page and the JSON list {len(self.findings) - 10} more."]
        lines += [""] * bool(self.skipped)
        lines += [
            f"Not judged ({why}): {first_few(names)}"
            for why, names in self.skipped_by_reason().items()
        ]
        # A terminal would obey any control characters in the table's own text.
        printable = ("".join(c if c.isprintable() else " " for c in line) for line in lines)
        return "\n".join(textwrap.fill(line, 96, subsequent_indent="   ") for line in printable)


def first_few(items: list[int] | list[str], most: int = 8) -> str:
    """The start of a list, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more
