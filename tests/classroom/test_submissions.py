"""Whose work each file is. No notebook is run here."""

import io
import json
import os
import sys
import zipfile

import pytest

from lessons_lib.classroom import submissions
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.commands import main
from tests.classroom.course import Course, prefix


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path, "student_id,name\nann,Ann One\nbob,Bob Two\n")


def collected(course):
    return submissions.collect(Assignment.load(course.folder), course.inbox)[0]


def problems(course):
    return {student: [one.problem for one in files] for student, files in collected(course).items()}


@pytest.mark.parametrize("name", ["bob.ipynb", "bob (2).ipynb", "Bob Two.ipynb", "bob/work.ipynb"])
def test_a_name_that_says_whose_file_it_is_exposes_anothers_hand_out(course, name):
    course.submit("ann", name=name)
    assert problems(course) == {"ann": ["mismatch"], "bob": ["mismatch"]}


@pytest.mark.parametrize("name", ["bob week 3.ipynb", "week 3 by Bob Two.ipynb"])
def test_a_damaged_file_goes_to_the_student_whose_name_it_mentions(course, name):
    (course.inbox / name).write_text("{")
    assert problems(course) == {"bob": ["unreadable"]}


def test_two_hand_outs_in_one_file_are_a_mismatch(course):
    bobs = course.notebook("bob").cells[0]
    course.submit("ann", lambda notebook: notebook.cells.append(bobs), name="together.ipynb")
    assert problems(course) == {"ann": ["mismatch"], "bob": ["mismatch"]}


def test_versions_come_oldest_first_and_copies_count_once(course):
    for saved, name, words in [(3, "a", "# Final"), (1, "b", "# Draft"), (2, "c", "# Draft")]:
        path = course.submit("ann", prefix("cliffs-answer", words), name=f"{name}.ipynb")
        os.utime(path, (saved, saved))
    assert [one.name for one in collected(course)["ann"]] == ["c.ipynb", "a.ipynb"]


def test_jupyters_checkpoints_are_not_versions(course):
    course.submit("ann", name=".ipynb_checkpoints/work-checkpoint.ipynb")
    assert collected(course) == {}


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
def test_a_link_is_not_followed(course):
    (course.inbox / "ann.ipynb").symlink_to(course.folder / "keys/ann.ipynb")
    assert collected(course) == {}


@pytest.mark.parametrize(
    ("cells", "size", "problem"),
    [(1000, 20_000_000, ""), (1001, 0, "unreadable"), (1000, 20_000_001, "unreadable")],
)
def test_a_notebook_can_be_too_big(course, cells, size, problem):
    notebook = course.notebook("ann")
    notebook.cells += notebook.cells[-1:] * (cells - len(notebook.cells))
    (course.inbox / "ann.ipynb").write_text(json.dumps(notebook).ljust(size))
    assert problems(course) == {"ann": [problem]}


def test_a_mistyped_folder_is_not_an_empty_batch(course, tmp_path, capsys):
    assert main(course.command(tmp_path / "inbx")) == 2
    assert "inbx is not a folder, a zip or a notebook" in capsys.readouterr().err


@pytest.mark.parametrize(
    "name",
    ["STAT 101 homework {}.ipynb", "STAT_101_3_{}.ipynb", "101 - week 3 ({}).ipynb", "STAT 101/{}"],
)
def test_a_title_is_not_a_student(tmp_path, name):
    course = Course(tmp_path, ["101", "ann", "bob"])
    for number, student in enumerate(["101", "ann", "bob"]):
        course.submit(student, name=name.format(number))
    (course.inbox / "STAT 101_ann_attempt_2026-01-02-10-00-00.txt").write_text("A receipt")
    found, _ = submissions.collect(Assignment.load(course.folder), course.inbox)
    assert [[file.problem for file in files] for files in found.values()] == [[""]] * 3


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_the_lms_zip_may_lie_in_the_folder_and_nothing_in_it_is_dropped(tmp_path, monkeypatch):
    course = Course(tmp_path, ["ann", "bob"])
    ann, bob = (course.text(f"handouts/{student}.ipynb") for student in ("ann", "bob"))
    files = {
        "ann/work.ipynb": ann,
        "ann/data.zip": zipped({"data.csv": "1"}),
        "bob/work.zip": zipped({"work.ipynb": bob}),
    }
    (course.inbox / "class.zip").write_bytes(zipped(files))
    assignment = Assignment.load(course.folder)
    for source in (course.inbox, course.inbox / "class.zip"):
        found, _ = submissions.collect(assignment, source)
        assert [[file.problem for file in found[s]] for s in ("ann", "bob")] == [[""], [""]]
    monkeypatch.setattr(submissions, "MAX_FILES_IN_OWN_ZIP", 2)
    assert "class.zip: over 2 files" in submissions.collect(assignment, course.inbox)[1][0]


def test_a_damaged_download_is_named(tmp_path, capsys):
    course = Course(tmp_path, ["ann"])
    (path := tmp_path / "class.zip").write_bytes(zipped({"a": "1"}).replace(b"PK\1\2", b"...."))
    assert main(course.command(path)) == 2
    assert "class.zip is damaged" in capsys.readouterr().err
