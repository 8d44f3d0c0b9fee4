"""Fill in the page. Jinja escapes everything, so the table's text stays text."""

from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader

from lessons_lib.audit.report import NOTHING, Finding, Report, first_few
from lessons_lib.audit.wording import number
from lessons_lib.audit_page.sketch import sketch

_HEADINGS = {
    "missing_code": "A code for missing",
    "extreme": "Beyond the tail",
    "stray_text": "Text among numbers",
    "relationship": "Columns that disagree",
    "cap": "Piled at a limit",
}
_TEMPLATES = Environment(
    loader=PackageLoader("lessons_lib.audit_page", "."),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(report: Report, title: str) -> str:
    """The whole page, with nothing to fetch."""
    cards = [_card(report, finding) for finding in report.findings]
    page = _TEMPLATES.get_template("page.html.jinja")
    return page.render(title=title, report=report, cards=cards, nothing=NOTHING)


def _card(report: Report, finding: Finding) -> dict[str, Any]:
    table, (first, *others) = report.table, finding.columns
    rows = report.spreadsheet_rows()
    if finding.against is None:
        x, xlabel = rows.astype(float), "spreadsheet row"
    else:
        x, xlabel = finding.against, str(others[0]) if len(others) == 1 else f"expected {first}"
    drawing = _TEMPLATES.get_template("sketch.svg.jinja").render(
        sketch(x, np.asarray(finding.values), finding.rows),
        xlabel=_short(xlabel),
        ylabel=_short(first),
    )
    examples = table.iloc[finding.rows[:3]].loc[:, finding.columns]
    return {
        "heading": f"{_HEADINGS[finding.kind]}: {', '.join(map(str, finding.columns))}",
        "message": finding.message,
        "rows": first_few(rows[finding.rows].tolist(), most=12),
        "columns": examples.columns,
        "examples": zip(rows[finding.rows], examples.map(_short).to_numpy(), strict=False),
        "picture": f"data:image/svg+xml,{quote(drawing, safe=' =/:,')}",
        "alt": f"{first} against {xlabel}, with the rows of this finding crossed.",
    }


def _short(cell: Any) -> str:
    text = (
        number(cell) if pd.api.types.is_float(cell) else "".join(filter(str.isprintable, str(cell)))
    )
    return text if len(text) <= 40 else f"{text[:39]}…"
