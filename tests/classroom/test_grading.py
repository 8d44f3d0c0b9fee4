"""A class with every kind of file in its inbox is graded once. Smaller classes try the rest."""

import os
import secrets
import shutil
import sqlite3
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell

from lessons_lib.classroom import marking
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.history import CHOSEN, WITHDRAWN
from lessons_lib.commands import grade, main
from tests.classroom.course import FULL, Course, cell, grades, prefix, rewrite

EXERCISE = Path(__file__).parents[2] / "exercises/03_masking_cliff.ipynb"
STATUSES = {
    "absent": "missing",
    "broken": "unreadable",
    "practice": "wrong assignment",
    "copier": "mismatch",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    students = ["007", *STATUSES, "renamed", "blank", "peeker", "zipped", "twice"]
    with pytest.MonkeyPatch.context() as patch:  # a random salt could give two students one answer
        patch.setattr(secrets, "token_hex", lambda _: "salt")
        course = Course(tmp_path_factory.mktemp("class"), students)
    numbers = cell(course.notebook("007", "keys"), "cliffs-answer").outputs[0].text
    for student in ("007", "peeker"):
        course.submit(student, rewrite("cliffs-answer", numbers.replace(":", " =")))
    course.submit("renamed", name="my homework (1).ipynb")
    course.submit("renamed", name="my homework (2).ipynb")
    course.submit("007", name="copier.ipynb")
    with zipfile.ZipFile(course.inbox / "my work.zip", "w") as archive:
        archive.write(course.submit("zipped", name="../zipped.ipynb"), "week 3/answers.ipynb")
        archive.write(EXERCISE, "week 3/practice copy.ipynb")
    course.submit("twice")
    course.submit("twice", prefix("cliffs-answer", "# Final"), name="twice final.ipynb")
    shutil.copy(course.folder / "handouts" / "blank.ipynb", course.inbox)
    shutil.copy(EXERCISE, course.inbox / "practice.ipynb")
    (course.inbox / "broken.ipynb").write_text('{"cells": [')
    (course.inbox / "absent.pdf").write_text("%PDF")
    return course, course.grade(None, "--jobs", "2")


@pytest.mark.parametrize("student", ["007", "renamed", "zipped", "twice"])
def test_work_is_found_under_any_name(graded, student):
    row = graded[1][student]
    assert {name: row[name] for name in FULL} == FULL
    assert (row["status"], row["masking_in_words"], row["unmarked"]) == ("graded", "", "1")


@pytest.mark.parametrize(("student", "status"), STATUSES.items())
def test_work_that_cannot_be_graded_gets_a_status_and_no_score(graded, student, status):
    assert [graded[1][student][name] for name in ("status", "auto_score", "total")] == [
        status,
        "",
        "",
    ]


def test_a_neighbours_numbers_are_judged_on_the_students_own_data(graded):
    assert [graded[1][student]["cliffs"] for student in ("007", "peeker")] == ["2", "0"]


def test_the_reports(graded):
    course, rows = graded
    assert [rows["blank"][name] for name in ("total", "unmarked", "auto_max", "total_max")] == [
        "0",
        "0",
        "6",
        "9",
    ]
    assert rows["007"]["name"] == "'=1+1 é"
    assert "masking cliff\n\n1. The z-score: 1 of 1" in course.text("feedback/007.txt")
    summary = course.text("summary.txt")
    assert "not notebooks: 1 (absent.pdf)" in summary
    assert "twice: decide: " in summary
    assert "renamed:" not in summary
    assert "first:\n  cliffs: missed by 2 of 6" in summary


def test_a_persons_marks_survive_a_late_batch_and_a_resubmission(tmp_path):
    course = Course(tmp_path, ["early", "late"])
    course.submit("early")
    course.grade()
    course.give("early", "masking_in_words", 2.5, "Name the effect.")
    course.give("early", "z_scores", 1)
    with zipfile.ZipFile(tmp_path / "late.zip", "w") as archive:
        archive.write(course.submit("late"), "../batch 2/late.ipynb")
        archive.writestr("__MACOSX/._late.ipynb", "litter")
    rows = course.grade(tmp_path / "late.zip")
    assert [rows[student]["total"] for student in ("early", "late")] == ["8.5", "6"]

    def shuffle(notebook):
        notebook.cells.append(notebook.cells.pop(notebook.cells.index(cell(notebook, moved))))
        notebook.cells.insert(4, new_code_cell("probes.mean()"))

    moved = "z_scores-answer"
    course.submit("early", shuffle)
    assert course.grade()["early"]["note"] == "early.ipynb"
    edits = [prefix(f"{name}-answer", "# On second thoughts") for name in FULL]
    course.submit("early", *edits, rewrite("masking_in_words-answer", "Second thoughts."))
    course.grade()
    row = course.grade(None, "--again")["early"]
    assert (row["total"], row["unmarked"]) == ("8.5", "2")
    assert "changed: z_scores, sd_inflation, masking_in_words, modified_z, cliffs" in row["note"]
    assert "changed since it was marked: z_scores, masking_in_words" in row["note"]
    assert "Name the effect." in course.text("feedback/early.txt")


def test_no_later_file_undoes_a_grade_until_a_person_chooses_it(tmp_path):
    (tmp_path / "wk#3 %20").mkdir()
    course = Course(tmp_path / "wk#3 %20", ["007"])
    good = course.submit("007", name="../good.ipynb")
    assert course.grade(good)["007"]["total"] == "6"
    shutil.copy(course.folder / "handouts/007.ipynb", course.inbox / "007 (1).ipynb")
    (course.inbox / "007 (2).ipynb").write_text("{")
    for batch in (None, good, None):
        assert course.grade(batch)["007"]["total"] == "6"
        assert "Total so far: 6" in course.text("feedback/007.txt")
    summary = course.text("summary.txt")
    assert "decide: 007 (1).ipynb scores 0 automatically, against 6" in summary
    assert "decide: 007 (2).ipynb cannot be graded" in summary
    course.decide("007", CHOSEN, 2)
    assert [course.grade(good)["007"][name] for name in ("total", "note")] == [
        "0",
        "007 (1).ipynb (changed: z_scores, sd_inflation, masking_in_words, modified_z, cliffs)",
    ]
    course.decide("007", WITHDRAWN, 2)
    assert course.grade(None, "--again")["007"]["total"] == "6"


def test_the_assignments_own_files_are_not_submissions(tmp_path, capsys):
    course = Course(tmp_path, ["a"])
    for source in ("hw/keys", "hw/handouts", "hw/keys/a.ipynb", "hw", "."):
        assert main(course.command(tmp_path / source)) == 2
        assert "a folder of its own" in capsys.readouterr().err
    shutil.copy(course.folder / "keys/a.ipynb", course.inbox / "trial.ipynb")
    assert "is the key" in course.grade()["a"]["note"]
    course.submit("a", rewrite("cliffs-answer", "cliffs = ..."))
    assert course.grade()["a"]["total"] == "4"


def test_an_override_is_not_contradicted_in_the_feedback(graded):
    course, _ = graded
    course.give("peeker", "cliffs", 2, "A slip of the pen.")
    course.rows()
    expected = "cliff: 2 of 2\n    Marked by your instructor.\n    Marker's comment: A slip"
    assert expected in course.text("feedback/peeker.txt")


def test_an_interrupted_run_keeps_what_it_finished(tmp_path, monkeypatch):
    course, marked = Course(tmp_path, ["a", "b"]), []
    course.submit("a")
    course.submit("b")
    real_mark = marking.Marker.mark

    def mark(marker, cells):
        marked.append(marker)
        if len(marked) == 2:
            raise KeyboardInterrupt
        return real_mark(marker, cells)

    monkeypatch.setattr(marking.Marker, "mark", mark)
    assert main(course.command()) == 130
    assert [row["auto_score"] for row in grades(course.folder).values()] == ["6", ""]
    assert [row["auto_score"] for row in course.grade().values()] == ["6", "6"]
    assert len(marked) == 3


@pytest.mark.parametrize(("locked_for", "status"), [(1, 0), (99, 2)])
def test_a_locked_report_is_tried_again(tmp_path, monkeypatch, capsys, locked_for, status):
    course, tries = Course(tmp_path, ["a"]), []
    course.submit("a")

    def replace(draft, path):
        if path.name == "grades.csv" and len(tries) < locked_for:
            tries.append(path)
            raise PermissionError(13, "Permission denied")
        os.replace(draft, path)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(grade, "time", SimpleNamespace(sleep=lambda _: None))
    assert main(course.command()) == status
    said = capsys.readouterr()
    assert "1 graded" in said.out
    assert "1 graded" in course.text("summary.txt")
    assert ("The marks are safe" in said.err) == bool(status)
    monkeypatch.undo()
    assert course.rows()["a"]["total"] == "6"


def test_a_full_disk_gets_one_line_and_loses_nothing(tmp_path, monkeypatch, capsys):
    course, connect = Course(tmp_path, ["a"]), sqlite3.connect
    course.submit("a", prefix("cliffs-answer", f"# {'x' * 50_000}"))

    def with_no_room(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")
        return database

    monkeypatch.setattr(sqlite3, "connect", with_no_room)
    assert main(course.command()) == 2
    assert capsys.readouterr().err.endswith("database or disk is full\n")
    monkeypatch.undo()
    assert course.grade()["a"]["total"] == "6"


def test_an_answer_that_opens_like_our_heading_is_still_an_answer(tmp_path):
    course = Course(tmp_path, ["a"], "03", "--questions", "masking_in_words")
    course.submit("a", rewrite("masking_in_words-answer", "Key for: the SD grows too."))
    assert course.grade()["a"]["unmarked"] == "1"


def test_finished_work_is_run_again_under_new_limits_or_a_new_wording(tmp_path):
    course = Course(tmp_path, ["a"], "03", "--questions", "cliffs")
    course.submit("a")

    def runs(*options):
        course.grade(None, *options)
        with course.store() as store:
            return len(store.history("a").versions)

    assert [runs(), runs(), runs("--timeout", "30"), runs()] == [1, 1, 2, 3]
    assignment = Assignment.load(course.folder)
    assignment.tasks[0].text += " Please."
    assignment.save()
    assert runs() == 4
