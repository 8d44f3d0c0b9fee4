"""The words of the summary that a terminal shows."""

import numpy as np
import pandas as pd
import pytest

from lessons_lib.audit import audit, wording
from tests.audit.helpers import before, bell, framed


def test_findings_come_under_one_heading_for_each_level():
    table = pd.DataFrame({"a": before(-999, bell()), "b": before(9999, bell()[::-1])})
    lines = repr(audit(table.assign(c=before(300.1, np.roll(bell(), 99))))).splitlines()
    assert [line for line in lines if line.isupper()] == ["PROBABLE FAULTS", "WORTH A LOOK"]
    assert lines[0] == "Rows: 601. Columns: 3, of which 3 judged. Findings: 3."
    assert lines.count("   Spreadsheet rows: 2") == 3


def test_no_findings_is_explained():
    assert "Nothing found" in repr(audit(framed(bell())))
    assert "Nothing found" not in repr(audit(framed(before(-999, bell()))))


def test_within_a_check_the_strongest_evidence_or_the_most_rows_come_first():
    def order(a, b):
        table = pd.DataFrame({"a": before(a, bell()), "b": before(b, bell()[::-1])})
        return [finding.columns[0] for finding in audit(table).findings]

    assert order([9001, 120], [900_001, 120]) == ["b", "a"]
    assert order([-999, 120], [-999, -999]) == ["b", "a"]


def test_a_change_to_a_whole_column_lists_no_rows():
    summary = repr(audit(framed(bell() * 1000), reference=framed(bell())))
    assert "of which 1 judged. New findings: 1." in summary
    assert "Spreadsheet rows" not in summary


def test_control_characters_reach_neither_the_terminal_nor_the_page():
    report = audit(pd.DataFrame({"a\x1b[2J": before(-999, bell())}))
    assert "\x1b" not in repr(report)
    assert "<code>a [2J</code>" in report.to_html()


def test_a_files_name_is_not_a_table():
    with pytest.raises(TypeError, match="use read_table"):
        audit("sales.csv")


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (wording.values_in(np.array([7.0, 7])), "is 7 in 2 rows"),
        (wording.values_in(np.array([7.0, 9])), "is between 7 and 9 in 2 rows"),
        (wording.span(np.array([3.0, 3])), "are all 3"),
        (
            wording.span(np.array([0.00123456789, 1234567.891])),
            "run from 0.00123457 to 1,234,567.89",
        ),
        (wording.text("x" * 50), f"'{'x' * 39}…'"),
        (wording.listed("a"), "a"),
        (wording.listed("abc"), "a, b and c"),
        (wording.listed("abcde", most=3), "a, b, c and 2 more"),
    ],
)
def test_wording(written, words):
    assert written == words
