"""What lies behind the marking page, tried without a browser."""

from dataclasses import replace

import pytest

from lessons_lib.classroom.page.desk import Desk, rubric_lines
from tests.classroom.course import Course, grades, hand_in


@pytest.fixture
def desk(tmp_path):
    with Course(tmp_path, ["a"]).store() as store:
        hand_in(store, "a")
        yield Desk(store)


def type_in(desk, score, seen=0):
    edit = {"student": "a", "version": 1, "mark": seen, "score": score, "comment": "", "ticks": ""}
    desk.give(desk.store.assignment.tasks[-1], edit)


def reported(desk):
    return grades(desk.store.assignment.folder)["a"]["cliffs"]


def test_an_override_stands_until_it_is_cleared(desk):
    type_in(desk, "0.5")
    assert reported(desk) == "0.5"
    type_in(desk, "", seen=1)
    assert reported(desk) == "2"


def test_a_locked_report_is_named_and_catches_up(desk):
    report = desk.store.assignment.folder / "grades.csv"
    report.unlink()
    report.mkdir()  # like a file that is open in Excel, a folder cannot be replaced
    type_in(desk, "1")
    assert "grades.csv" in desk.fault
    report.rmdir()
    desk.retry()
    assert (desk.fault, reported(desk)) == ("", "1")


@pytest.mark.parametrize(
    ("rubric", "lines"),
    [
        ("- 2 marks: why\n- 1 mark: how", [(2, "why"), (1, "how")]),
        ("- why\n- how", [(1.5, "why"), (1.5, "how")]),
    ],
)
def test_what_each_line_of_a_rubric_is_worth(desk, rubric, lines):
    assert rubric_lines(replace(desk.store.assignment.tasks[0], marks=3, rubric=rubric)) == lines
