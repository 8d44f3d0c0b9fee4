"""`lessons assign`: a hand-out and a key for each student."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_output

from lessons_lib.checks import Exercise
from lessons_lib.checks.comparing import brief
from lessons_lib.checks.questions import Value
from lessons_lib.classroom import copies, masters, storage
from lessons_lib.classroom.assignment import RECORD, Assignment
from lessons_lib.classroom.masters import Sheet


def choose(lessons: Sequence[str], questions: Sequence[str], folder: Path) -> list[Sheet]:
    """The lessons' sheets, cut down to the named questions if any are named."""
    sheets = [
        masters.read(path) for path in sorted({masters.find(name, folder) for name in lessons})
    ]
    known = [task.name for sheet in sheets for task in sheet.tasks]
    if unknown := [name for name in questions if name not in known]:
        raise ValueError(f"there is no question {unknown[0]!r}: choose from {', '.join(known)}")
    chosen = [
        replace(s, tasks=[t for t in s.tasks if t.name in (questions or known)]) for s in sheets
    ]
    return [sheet for sheet in chosen if sheet.tasks]


def assign(sheets: list[Sheet], students: dict[str, str], folder: Path) -> list[str]:
    """Write the hand-outs that the folder lacks, and return whose they are. No other changes."""
    assignment = (
        Assignment.load(folder) if (folder / RECORD).exists() else Assignment.new(folder, sheets)
    )
    if [t.name for _, t in assignment.questions()] != [t.name for s in sheets for t in s.tasks]:
        raise ValueError(
            f"{folder} already holds other questions: give each assignment its own --out"
        )
    if not assignment.students and any(folder.glob("handouts/*.ipynb")):
        raise ValueError(
            f"{folder} has hand-outs but has lost its {RECORD}: restore it, or choose another --out"
        )
    # A spreadsheet may have dropped an id's leading zeros, or a person changed its letter case.
    earlier = {student.casefold().lstrip("0"): student for student in assignment.students}
    for student in students.keys() - assignment.students.keys():
        first = earlier.get(student.casefold().lstrip("0"))
        if first and first not in students:
            raise ValueError(
                f"the id {student!r} was first assigned as {first!r}: write it that way"
            )
    assignment.students |= students
    assignment.save()
    storage.write(
        folder / ".gitignore", "*\n"
    )  # the salt, keys and marks stay out of any repository
    added = [s for s in assignment.students if not (folder / "handouts" / f"{s}.ipynb").exists()]
    for student in added:
        storage.write(
            folder / "keys" / f"{student}.ipynb", nbformat.writes(_key(assignment, student))
        )
        handout = copies.handout(
            assignment.sheets, _heading(assignment, student), assignment.variant(student)
        )
        storage.write(folder / "handouts" / f"{student}.ipynb", nbformat.writes(handout))
    return added


def _heading(assignment: Assignment, student: str) -> str:
    who = copies.as_text(f"{student} {assignment.students[student]}".strip())
    return f"{copies.FOR}\n\n{who}\n\nYour numbers are your own. Save this file, and hand it in."


def _key(assignment: Assignment, student: str) -> NotebookNode:
    """The solved hand-out, with this student's numbers under the cells that find them."""
    variant = assignment.variant(student)
    key = copies.handout(
        assignment.sheets, f"Key for:\n\n{copies.as_text(student)}", variant, solved=True
    )
    cells = {cell.id: cell for cell in key.cells}
    for sheet, task in assignment.questions():
        exercise = Exercise(sheet.lesson, variant)
        if type(question := exercise.questions.get(task.name)) is Value:
            found = f"{task.name}: {brief(question.answer(exercise.data), most=50)}\n"
            cells[f"{task.name}-answer"].outputs = [new_output("stream", text=found)]
    return key
