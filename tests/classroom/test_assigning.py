import shutil
import subprocess
import sys

import nbformat
import pandas as pd
import pytest

from lessons_lib.classroom import masters
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.roster import read_roster
from lessons_lib.commands import main
from tests.classroom.course import Course, grades, need


@pytest.mark.parametrize(
    "roster",
    [
        "student_id,name\n007,Zoë B\nNA,Nan\n",
        "\ufeffNAME;Student_ID;group\r\nZoë B;007;1\r\n;;\r\n\r\nNan; NA ;2\r\n",
        "Class list,\n,\nStudent ID,Name\n007,Zoë B\nNA,Nan\n".encode("cp1252"),
    ],
)
def test_a_roster_as_a_spreadsheet_saves_it(assign, tmp_path, roster):
    assert assign(roster) == 0
    assert Assignment.load(tmp_path / "hw").students == {"007": "Zoë B", "NA": "Nan"}
    for part in ("handouts", "keys"):
        assert sorted(path.name for path in (tmp_path / "hw" / part).iterdir()) == [
            "007.ipynb",
            "NA.ipynb",
        ]


def test_a_roster_in_a_workbook(tmp_path):
    pd.DataFrame({"student_id": ["007", 12345678]}).to_excel(tmp_path / "r.xlsx", index=False)
    assert read_roster(tmp_path / "r.xlsx").students == {"007": "", "12345678": ""}


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("student_id\nab\nAB\n", "row 3: the id 'AB' is already in row 2"),
        *(
            (f"student_id\n{bad}\n", f"{bad!r} cannot be a file name")
            for bad in ["../x", "a:b", "NUL"]
        ),
        ("student_id,name\n,Nobody\n", "row 2: the student_id is empty"),
        ("student_id\na\n--\n", "row 3: '--' is not an id"),
        ("student_id\n1.23E+11\n", "a spreadsheet has rounded"),
        ("who,name\n1,A\n", "no student_id column: give --id-column"),
        ("id,email\n1,a@b\n", "give --id-column with one of 'id', 'email'"),
        ("student_id\n", "lists no students"),
    ],
)
def test_a_bad_roster_is_refused_by_name_and_writes_nothing(
    assign, tmp_path, capsys, roster, message
):
    assert assign(roster) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "hw").exists()


def test_a_late_student_changes_nobody_elses_files(assign, tmp_path):
    assign("student_id\na\nb\n")
    (tmp_path / "hw/handouts/b.ipynb").write_text("The instructor has edited this one.")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.ipynb")}
    assign("student_id\nlate\nb\n")
    assert {path: path.read_bytes() for path in before} == before
    assert list(Assignment.load(tmp_path / "hw").students) == ["a", "b", "late"]


def test_ids_that_have_lost_their_zeros_do_not_double_the_class(assign, capsys):
    assign("student_id\n007\n")
    assert assign("student_id\n7\n8\n") == 2
    assert "'7' was first assigned as '007'" in capsys.readouterr().err


def test_a_hand_out_holds_its_own_variant_and_no_secrets(assign, tmp_path):
    assign("student_id,name\na,<b>A</b>\nb,B\n")
    assignment = Assignment.load(tmp_path / "hw")
    handout = nbformat.read(tmp_path / "hw/handouts/a.ipynb", 4)
    nbformat.validate(handout)
    text = "\n".join(cell.source for cell in handout.cells)
    assert f"variant={assignment.variant('a')})" in text
    assert assignment.variant("a") not in (
        assignment.variant("b"),
        Assignment(tmp_path, []).variant("a"),
    )
    secrets = [
        assignment.salt,
        str(assignment.hidden_seed("a")),
        "hidden_cases",
        "<b>",
        ".ipynb",
        ".solution(",
    ]
    assert not [s for s in secrets + [t.solution for t in assignment.tasks] if s in text]


def test_several_lessons_and_chosen_questions(assign, tmp_path, capsys):
    assert assign("student_id\na\n", "3", "02", "--questions", "cliffs,iqr_fences") == 0
    assert [task.name for task in Assignment.load(tmp_path / "hw").tasks] == [
        "iqr_fences",
        "cliffs",
    ]
    assert "ex03.progress({'cliffs': 2})" in (tmp_path / "hw/handouts/a.ipynb").read_text("utf-8")
    for arguments, message in [
        (["03"], "already holds other questions"),
        (["99"], "there is no lesson '99'"),
        (["02", "03", "--questions", "cliffs"], "already holds other questions"),
        (["02", "03", "--exam"], "was handed out with its checks"),
        (["03", "--masters", str(tmp_path)], "there are no masters"),
    ]:
        assert assign("student_id\na\n", *arguments) == 2
        assert message in capsys.readouterr().err


def test_an_unknown_question_is_refused(assign, capsys):
    assert assign("student_id\na\n", "03", "--questions", "cliff") == 2
    assert "there is no question 'cliff'" in capsys.readouterr().err


def test_a_folder_of_the_instructors_is_left_alone(assign, tmp_path, capsys):
    (tmp_path / "hw").mkdir()
    (tmp_path / "hw/grades.csv").write_text("mine")
    assert assign("student_id\na\n") == 2
    assert "already holds grades.csv" in capsys.readouterr().err
    assert [path.read_text() for path in (tmp_path / "hw").iterdir()] == ["mine"]


def test_the_roster_may_lie_in_the_new_folder(tmp_path):
    (tmp_path / "roster.csv").write_text("student_id\na\n")
    (tmp_path / ".DS_Store").touch()
    assert main(["assign", "03", f"--roster={tmp_path}/roster.csv", f"--out={tmp_path}"]) == 0


def test_the_folder_stays_out_of_git(assign, tmp_path):
    need("" if shutil.which("git") else "it needs git")
    assign("student_id\na\n")
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    untracked = subprocess.check_output(["git", "status", "--short"], cwd=tmp_path, text=True)
    assert untracked.split() == ["??", "roster.csv"]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
def test_other_users_can_read_no_key_or_mark(assign, tmp_path):
    (tmp_path / "hw").mkdir()
    assign("student_id\na\n")
    private = ["keys", "keys/a.ipynb", "assignment.json", "marks.sqlite", "grades.csv"]
    assert [name for name in private if (tmp_path / "hw" / name).stat().st_mode & 0o077] == []


def test_a_student_who_leaves_is_named_and_can_come_back_to_their_marks(tmp_path, capsys):
    course = Course(tmp_path, ["a", "b"])
    course.submit("b")
    course.grade()
    course.assign(["a"])
    assert "Not on this roster: b." in capsys.readouterr().out
    course.assign(["a"], "--drop-absent")
    assert list(grades(course.folder)) == ["a"]
    course.assign(["a", "b"])
    assert grades(course.folder)["b"]["total"] == "6"


def test_a_corrected_master_is_named_and_taken_only_when_asked(tmp_path, capsys):
    (tmp_path / "masters").mkdir()
    master = tmp_path / "masters" / masters.find("03").name
    shutil.copy(masters.find("03"), master)
    questions = ("--questions", "z_scores,masking_in_words")
    course = Course(tmp_path, ["a"], "03", "--masters", str(master.parent), *questions)
    shutil.copy(course.folder / "handouts/a.ipynb", course.inbox)
    text = master.read_text("utf-8")
    master.write_text(text.replace("The store's manager", "The owner"), "utf-8")
    course.assign(["a"])
    assert "has changed (masking_in_words)" in capsys.readouterr().out
    assert "The owner" not in course.text("handouts/a.ipynb") + course.text("assignment.json")
    course.assign(["a"], "--update")
    assert "The owner" in course.text("handouts/a.ipynb")
    assert course.grade()["a"]["unmarked"] == "0"  # the old wording is not taken for an answer
