"""Gradebooks in the shapes that Canvas, Moodle and Blackboard export. The students are made up."""

import csv
import shutil

import pytest

from lessons_lib.classroom import submissions
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.roster import read_roster
from lessons_lib.classroom.store import Store
from lessons_lib.commands import main
from tests.classroom.course import QUESTIONS, hand_in

CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"One, Zoë",101,007,zo1,STAT 101,9.00,90
"Two, Bo",102,008,bo2,STAT 101,,
"Student, Test",999,,0a1b2c3d,STAT 101,,
"""
MOODLE = """"First name","Last name","ID number",Institution,Department,"Email address",\
"Course total (Real)","Last downloaded from this course"
Zoë,One,007,,,zo1@example.org,9.00,1767225600
Bo,Two,,,,bo2@example.org,-,1767225600
"""
BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t\
"Availability"\t"Total [Total Pts: up to 10 Score] |123"
"One"\t"Zoë"\t"zo1"\t""\t"2026-01-01 09:00:00"\t"Yes"\t"9.00"
"Two"\t"Bo"\t"bo2"\t""\t""\t"Yes"\t""
"""
EXPORTS = {
    "canvas": ("export.csv", CANVAS.encode()),
    "moodle": ("export.csv", MOODLE.encode()),
    "blackboard": ("export.xls", BLACKBOARD.replace("\n", "\r\n").encode("utf-16")),
}


def assigned(folder, system, *options):
    name, content = EXPORTS[system]
    (folder / name).write_bytes(content)
    paths = [f"--roster={folder / name}", f"--out={folder / 'hw'}"]
    assert main(["assign", "03", "--questions", QUESTIONS, *paths, *options]) == 0
    return Assignment.load(folder / "hw")


@pytest.mark.parametrize(
    ("system", "students", "upload"),
    [
        (
            "canvas",
            {"007": "One, Zoë", "008": "Two, Bo"},
            [
                ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw"],
                ["Points Possible", "", "", "", "", "9"],
                ["One, Zoë", "101", "007", "zo1", "STAT 101", "6"],
            ],
        ),
        (
            "moodle",
            {"zo1@example.org": "Zoë One", "bo2@example.org": "Bo Two"},
            [
                ["First name", "Last name", "ID number", "Email address", "hw"],
                ["Zoë", "One", "007", "zo1@example.org", "6"],
            ],
        ),
        (
            "blackboard",
            {"zo1": "Zoë One", "bo2": "Bo Two"},
            [
                ["Last Name", "First Name", "Username", "Student ID", "hw"],
                ["One", "Zoë", "zo1", "", "6"],
            ],
        ),
    ],
)
def test_an_export_is_a_roster_and_the_grades_go_back_in_its_shape(
    tmp_path, system, students, upload
):
    assignment = assigned(tmp_path, system)
    assert assignment.students == students
    with Store(assignment) as store:
        hand_in(store, next(iter(students)))
    main(["grade", str(assignment.folder)])
    text = (assignment.folder / f"upload-{system}.csv").read_text("utf-8")
    assert list(csv.reader(text.splitlines())) == upload


@pytest.mark.parametrize(
    ("others", "ids"),
    [
        ("Student,Section", ["SIS User ID", "SIS Login ID", "ID"]),
        ("First name,Last name", ["ID number", "Username", "Email address"]),
        ("Last Name,First Name", ["Student ID", "Username"]),
    ],
)
def test_ids_come_from_the_first_column_that_everyone_has(tmp_path, others, ids):
    for lacking, expected in enumerate(ids):
        full, partial = ["a"] * len(ids), [""] * lacking + ["b"] * (len(ids) - lacking)
        rows = [[others, *ids], ["One,1", *full], ["Two,2", *partial]]
        (tmp_path / "export.csv").write_text("\n".join(map(",".join, rows)))
        assert read_roster(tmp_path / "export.csv").id_column == expected


def test_a_key_is_not_uploaded_and_a_plain_list_does_not_end_the_uploads(tmp_path, assign):
    assignment = assigned(tmp_path, "canvas")
    with Store(assignment) as store:
        hand_in(store, "007", is_key=True)
        hand_in(store, "008")
    assert assign("student_id\nlate\n", "03", "--questions", QUESTIONS) == 0
    upload = (assignment.folder / "upload-canvas.csv").read_text("utf-8")
    assert [row[0] for row in csv.reader(upload.splitlines())][2:] == ["Two, Bo"]


def test_the_chosen_id_column_is_remembered(tmp_path):
    assigned(tmp_path, "canvas", "--id-column", "sis login id")
    assert list(assigned(tmp_path, "canvas").students) == ["zo1", "bo2"]


@pytest.mark.parametrize(
    ("system", "first", "second"),
    [
        ("canvas", "onezoe_101_555_work.ipynb", "twobo_LATE_102_556_007.ipynb"),
        (
            "moodle",
            "Zoë One_31_assignsubmission_file/work.ipynb",
            "Bo Two_32_assignsubmission_file_work.ipynb",
        ),
        (
            "blackboard",
            "STAT 101_zo1_attempt_2026-01-02-10-00-00_work.ipynb",
            "STAT 101_bo2_attempt_2026-01-02-10-00-00_zo1.ipynb",
        ),
    ],
)
def test_the_lms_says_who_uploaded_a_copy_of_anothers_work(tmp_path, system, first, second):
    assignment = assigned(tmp_path, system)
    one, two = assignment.students
    for name in (first, second):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(assignment.folder / f"handouts/{one}.ipynb", tmp_path / "in" / name)
    found, _ = submissions.collect(assignment, tmp_path / "in")
    assert [file.name for file in found[one] if not file.problem] == [first]
    assert [file.problem for file in found[two]] == ["mismatch"]
