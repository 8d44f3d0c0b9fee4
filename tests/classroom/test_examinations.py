import json
import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lessons_lib.checks import Exercise
from lessons_lib.checks.exercise import LESSONS
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.embedding import as_code
from tests.classroom.course import MANUAL, Course, cell, rewrite


@pytest.fixture
def private(tmp_path):
    """The manual's example, as a folder of masters."""
    example = MANUAL.read_text("utf-8").partition("## Examinations")[2].partition("--exam")[0]
    *cells, checks = re.findall(r"```(markdown|python)\n(.*?)\n```", example, re.DOTALL)
    make = {"markdown": new_markdown_cell, "python": new_code_cell}
    (folder := tmp_path / "private").mkdir()
    notebook = new_notebook(cells=[make[kind](source) for kind, source in cells])
    nbformat.write(notebook, folder / "90_final.ipynb")
    (folder / "90_final.py").write_text(checks[1], "utf-8")
    return folder


def test_a_private_examination_is_graded_and_gives_nothing_away(tmp_path, private):
    course = Course(tmp_path, ["a", "b"], "90", "--masters", str(private), "--exam")
    assignment, handout = Assignment.load(course.folder), course.text("handouts/a.ipynb")
    secrets = ["check(", "hint", "Exercise", "median", "true_dose", str(assignment.data_seed("a"))]
    assert [secret for secret in secrets if secret in handout] == []
    assert cell(course.notebook("a"), "setup-90-data").metadata.jupyter.source_hidden
    (private / "90_final.py").unlink()  # the assignment keeps its own copy
    course.submit("a")
    course.submit("b", rewrite("typical_dose-answer", "typical_dose = doses.mean()"))
    assert [row["total"] for row in course.grade().values()] == ["2", "0"]


def test_an_automatic_question_needs_its_check(assign, private, capsys):
    checks = private / "90_final.py"
    checks.write_text(checks.read_text("utf-8").replace('"typical_dose"', '"other"'), "utf-8")
    assert assign("student_id\na\n", "90", "--masters", str(private)) == 2
    assert "typical_dose needs an entry in QUESTIONS" in capsys.readouterr().err


def test_the_courses_own_sheet_as_an_examination(tmp_path, capsys):
    course = Course(tmp_path, ["a"], "03", "--exam")
    assert "public solutions" in capsys.readouterr().out
    assert not re.search(r"\.check\(|hint|[Rr]ubric|Exercise\(", course.text("handouts/a.ipynb"))
    course.submit("a")
    row = course.grade()["a"]
    assert row["auto_score"] == row["auto_max"]


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_sheets_data_can_be_written_out_exactly(lesson):
    def assert_same(rebuilt, value):
        if isinstance(value, pd.DataFrame | pd.Series):
            assert rebuilt.equals(value)
        elif isinstance(value, list | tuple):
            for pair in zip(rebuilt, value, strict=True):
                assert_same(*pair)
        else:
            np.testing.assert_array_equal(rebuilt, value, strict=True)

    values = list(vars(Exercise(lesson, 5).data).values())
    assert_same(eval(as_code(values), {"np": np, "pd": pd}), values)


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


@pytest.mark.parametrize(
    ("suffix", "old", "new", "said"),
    [
        ("py", "def make_data", "def make", "make_data"),
        ("py", "np.median(data.doses)", "np.median(data.dose)", "no attribute 'dose'"),
        ("ipynb", "typical_dose = np", "%time typical_dose = np", "SyntaxError"),
        ("ipynb", '"cells"', '"sells"', "not a notebook"),
        ("ipynb", "easy", "simple", "expected a line like"),
        ("ipynb", "program", "plot", "expected a cell of model code"),
        ("ipynb", "typical_dose = np", "def typical_dose(): np", "needs a docstring"),
    ],
)
def test_a_slip_in_a_master_gets_one_line(assign, private, capsys, suffix, old, new, said):
    edit(private / f"90_final.{suffix}", old, new)
    assert assign("student_id\na\n", "90", "--masters", str(private), "--exam") == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("order", "said"),
    [
        (["title", "question", "solution"], "one text cell and one set-up cell"),
        (["title", "setup", "question"], "and then one solution cell"),
        (["title", "setup", "question", "title"], "a written answer needs **Model answer.**"),
        (["title", "setup", *["question", "solution"] * 2], "two questions are called"),
    ],
)
def test_a_master_that_is_out_of_shape_is_refused(assign, private, capsys, order, said):
    notebook = nbformat.read(private / "90_final.ipynb", 4)
    cells = dict(zip(["title", "setup", "question", "solution"], notebook.cells, strict=True))
    (private / "90_final.ipynb").write_text(json.dumps({"cells": [cells[name] for name in order]}))
    assert assign("student_id\na\n", "90", "--masters", str(private)) == 2
    assert said in capsys.readouterr().err


def test_a_slip_in_the_hidden_tests_is_found_before_anything_is_handed_out(assign, private, capsys):
    notebook = nbformat.read(private / "90_final.ipynb", 4)
    notebook.cells.append(new_code_cell("# Hidden tests\nhidden_cases = [(dosses,)]"))
    nbformat.write(notebook, private / "90_final.ipynb")
    assert assign("student_id\na\n", "90", "--masters", str(private)) == 2
    assert "dosses" in capsys.readouterr().err


def test_a_correction_cannot_spoil_the_hand_outs_that_students_hold(tmp_path, private, capsys):
    course = Course(tmp_path, ["a"], "90", "--masters", str(private), "--exam")
    master, checks = private / "90_final.ipynb", private / "90_final.py"
    written = nbformat.read(master, 4)
    written.cells[-1] = new_markdown_cell("**Model answer.** The median. **Rubric** It resists.")
    for said, changes in {
        "other numbers": [(checks, "uniform(20, 80)", "uniform(30, 80)")],
        "typical_dose": [(path, "typical_dose", "usual_dose") for path in (master, checks)],
        "who marks": [(master, master.read_text("utf-8"), nbformat.writes(written))],
    }.items():
        for path, old, new in changes:
            edit(path, old, new)
        assert course.assign(["a"], "--update") == 2
        assert said in capsys.readouterr().err
        for path, old, new in changes:
            edit(path, new, old)
    edit(checks, "true_dose=true_dose", "true_dose=true_dose, extra=rng.normal()")
    edit(master, "2 marks", "1 mark")
    assert course.assign(["a"], "--update") == 0
    assert "typical_dose is now out of 1" in capsys.readouterr().out


def test_a_check_that_fails_gives_no_mark_until_it_is_corrected(tmp_path, private):
    checks, slip = private / "90_final.py", "Value(also=[lambda data: data.dose], "
    edit(checks, "Value(", slip)
    course = Course(tmp_path, ["a"], "90", "--masters", str(private), "--exam")
    course.submit("a")
    assert course.grade()["a"]["total"] == ""
    assert "the check of typical_dose failed: AttributeError" in course.text("summary.txt")
    edit(checks, slip, "Value(")
    course.assign(["a"], "--update")
    assert course.grade()["a"]["total"] == "2"
