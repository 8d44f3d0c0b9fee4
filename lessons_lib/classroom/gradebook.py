"""Keep the marks in nbgrader's gradebook, where its marking page reads and writes them."""

import os
import re
import shutil
import sysconfig
from pathlib import Path
from typing import Any, NamedTuple, Self

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader.api import Gradebook, MissingEntry
from sqlalchemy import URL

from lessons_lib.checks.questions import BLANK, RIGHT, Verdict
from lessons_lib.classroom import copies, storage
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.marking import Work
from lessons_lib.classroom.masters import Task

NAME = "assignment"  # of the one assignment, and the one notebook, in each gradebook


class Mark(NamedTuple):
    """A question's score, or None until a person has marked it, and the marker's comment."""

    score: float | None
    comment: str
    is_stale: bool  # the answer has changed since a person marked it


def course_folder(assignment: Assignment) -> Path:
    """The folder that nbgrader treats as the course."""
    return assignment.folder.resolve() / "nbgrader"


class Marks:
    """One assignment's gradebook. Recording a submission again never touches a person's marks."""

    def __init__(self, assignment: Assignment) -> None:
        self._tasks = [task for _, task in assignment.questions()]
        self._course = course_folder(assignment)
        self._course.mkdir(exist_ok=True)
        _put_scripts_on_path()
        # Neither address is built from the folder's name, in which ? or % would be misread.
        self._book = Gradebook(URL.create("sqlite", database=str(self._course / "gradebook.db")))
        settings = 'c.CourseDirectory.db_url = "sqlite:///gradebook.db"\n'
        storage.write(self._course / "nbgrader_config.py", settings)
        self._book.update_or_create_assignment(NAME)
        self._book.update_or_create_notebook(NAME, NAME)
        for task in self._tasks:
            kind = "markdown" if task.is_written else "code"
            self._book.update_or_create_grade_cell(
                task.name, NAME, NAME, max_score=task.marks, cell_type=kind
            )
            self._book.update_or_create_solution_cell(task.name, NAME, NAME)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._book.close()

    def record(self, student: str, work: dict[str, Work], changed: list[str]) -> None:
        """Store the automatic marks, and lay out the work for the marking page.

        A person's mark on an answer that has `changed` is kept, but the page asks for another look.
        """
        safe_id = _safe(student)
        self._book.update_or_create_student(safe_id)
        with self._book.db.no_autoflush:  # or nbgrader flushes a half-built submission, and warns
            [notebook] = self._book.update_or_create_submission(NAME, safe_id).notebooks
        grades = {grade.name: grade for grade in notebook.grades}
        for task in self._tasks:
            grade, status = grades[task.name], work[task.name].status
            needs_a_person = task.is_written and status != BLANK
            grade.auto_score = None if needs_a_person else task.marks * (status == RIGHT)
            if grade.manual_score is None:
                grade.needs_manual_grade = needs_a_person
            elif task.name in changed:
                grade.needs_manual_grade = True
        self._book.db.commit()
        cells = [
            cell
            for number, task in enumerate(self._tasks, 1)
            for cell in _page(task, number, work[task.name])
        ]
        page = new_notebook(cells=cells, metadata=nbformat.from_dict(copies.KERNEL))
        storage.write(
            self._course / "autograded" / safe_id / NAME / f"{NAME}.ipynb", nbformat.writes(page)
        )

    def of(self, student: str) -> dict[str, Mark]:
        """The student's mark on each question, or nothing if they have not been recorded."""
        try:
            notebook = self._book.find_submission_notebook(NAME, NAME, _safe(student))
        except MissingEntry:
            return {}
        comments = {comment.name: comment.comment or "" for comment in notebook.comments}
        return {
            grade.name: Mark(
                None if grade.auto_score is None and grade.manual_score is None else grade.score,
                comments[grade.name],
                grade.needs_manual_grade and grade.manual_score is not None,
            )
            for grade in notebook.grades
        }


def _put_scripts_on_path() -> None:
    """nbgrader runs `alembic` by name, which fails unless the environment has been activated."""
    if not shutil.which("alembic"):
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def _safe(student: str) -> str:
    """The id in characters that nbgrader can put in a path, an address and a script."""
    return re.sub(r"[^A-Za-z0-9.@-]", lambda match: f"_{ord(match[0]):x}_", student)


def _page(task: Task, number: int, work: Work) -> list[NotebookNode]:
    """One question for the marker. The student's words go in as text, never as Markdown or HTML."""
    guide = f"\n\n{task.solution}" if task.is_written else ""
    cells = [new_markdown_cell(copies.question_text(task, number) + guide)]
    cells += [
        new_code_cell(cell["source"] if cell["is_code"] else "# pasted", outputs=_outputs(cell))
        for cell in work.cells
        if cell["is_code"] or cell["images"]
    ]
    words = "\n\n".join(cell["source"] for cell in work.cells if not cell["is_code"])
    if not task.is_written:
        words = f"{words}\n\nAutomatic check: {Verdict(work.status, work.message)}".strip()
    answer = new_markdown_cell(copies.as_text(words or "(nothing is written under this question)"))
    answer.metadata.nbgrader = {
        "grade_id": task.name,
        "points": task.marks,
        "grade": True,
        "solution": True,
        "locked": False,
        "schema_version": 3,
    }
    return [*cells, answer]


def _outputs(cell: dict[str, Any]) -> list[NotebookNode]:
    text = f"{cell['text']}{cell['failure']}"
    pictures = [new_output("display_data", {"image/png": image}) for image in cell["images"]]
    return [new_output("stream", text=text)] * bool(text) + pictures
