"""What instructors have stored must open in every later release. Never regenerate `format_1`."""

import json
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from lessons_lib.checks import Exercise
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.store import Store
from lessons_lib.commands import main
from tests.classroom.course import grades

STORED = Path(__file__).parent / "format_1"
ANSWERS = json.loads((STORED / "answers.json").read_text())


@pytest.mark.parametrize("lesson", ANSWERS)
def test_a_hand_outs_answers_never_change(lesson):
    exercise = Exercise(lesson, variant=123456789)
    verdicts = {name: exercise.verdict(name, answer) for name, answer in ANSWERS[lesson].items()}
    assert [name for name, verdict in verdicts.items() if verdict.status != "right"] == []


def with_gradebook(folder):
    (folder / "nbgrader").mkdir()
    with closing(sqlite3.connect(folder / "nbgrader" / "gradebook.db")) as database:
        database.executescript((folder / "gradebook.sql").read_text("utf-8"))
    return folder


def unpacked(name, folder):
    with zipfile.ZipFile(STORED / f"{name}.zip") as archive:
        archive.extractall(folder)
    return folder


def grade(folder, file):
    submission = shutil.copy(folder / file, folder.parent / "work.ipynb")
    assert main(["grade", str(folder), str(submission), "--trust-submissions"]) == 0
    return grades(folder)


def test_a_stored_class_keeps_its_marks_and_takes_a_late_submission(tmp_path):
    folder = with_gradebook(shutil.copytree(STORED, tmp_path / "hw", copy_function=shutil.copy))
    rows = grade(folder, "submission.json").values()
    assert [(row["auto_score"], row["manual_score"]) for row in rows] == [("3", "2"), ("3", "0")]


def test_every_kind_of_stored_mark_comes_through_and_the_old_files_stay(tmp_path):
    folder = with_gradebook(unpacked("class", tmp_path / "hw"))
    old_files = {path: path.read_bytes() for path in folder.glob("*/*")}
    before = grades(folder)
    after = grade(folder, "same.json")
    for student in ("zoë b", "stale", "blanked", "absent"):
        assert after[student] | {"note": ""} == before[student] | {"note": ""}
    assert (after["zoë b"]["total"], after["stale"]["unmarked"]) == ("5", "1")
    feedback = (folder / "feedback/zoë b.txt").read_text("utf-8")
    assert all(
        words in feedback for words in ("effect.\nOtherwise good.", "Right method.", "Neat.")
    )
    # Format 1 hid this student's marks, because two versions had come in.
    assert (before["twice"]["total"], after["twice"]["total"]) == ("", "4")
    # And it let a blank sheet replace this one's work.
    assert "scores 3 automatically, against 0" in grade(folder, "good.json")["blanked"]["note"]
    assert {path: path.read_bytes() for path in old_files} == old_files


def test_a_late_student_joins_a_stored_class_with_the_questions_as_they_were_set(tmp_path):
    folder = with_gradebook(unpacked("class", tmp_path / "hw"))
    (folder / "keys").mkdir(exist_ok=True)
    (folder / "keys").chmod(0o755)
    (tmp_path / "roster.csv").write_text("student_id\nlate\n")
    assert main(["assign", "03", f"--roster={tmp_path}/roster.csv", f"--out={folder}"]) == 0
    assert [grades(folder)[student]["total"] for student in ("zoë b", "late")] == ["5", ""]
    assert "wind" not in (folder / "handouts/late.ipynb").read_text("utf-8")
    assert sys.platform == "win32" or (folder / "keys").stat().st_mode & 0o077 == 0


def test_the_hand_outs_of_every_lesson_grade_as_they_did(tmp_path, own_launcher):
    folder = unpacked("every_sheet", tmp_path / "hw")
    (inbox := tmp_path / "inbox").mkdir()
    for name in ("solved.ipynb", "blank.ipynb"):
        shutil.copy(folder / name, inbox)
    assert main(["grade", str(folder), str(inbox), "--trust-submissions"]) == 0
    row = grades(folder)["a"]  # the solved one is a key, so the blank one counts
    assert (row["total"], row["unmarked"]) == ("0", "0")
    with Store(Assignment.load(folder)) as store:
        history = store.history("a")
        [solved] = [version for version in history.versions.values() if version.is_key]
        cells = [cell for name in solved.results for cell in store.cells(solved.id, name)]
    assert history.automatic(solved) == int(row["auto_max"])
    assert [cell["failure"] for cell in cells if cell["failure"]] == []
