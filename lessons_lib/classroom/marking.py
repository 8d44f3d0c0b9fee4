"""Mark one submission.

The student's cells run in their own order, after a clean copy of the set-up. Each answer is then
read by its variable's name, wherever it was typed, and judged out here. So it does not matter what
became of the cells that were handed out, the checks included.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.checks import Exercise
from lessons_lib.checks.questions import BLANK, RIGHT, WRONG, Case, Verdict
from lessons_lib.classroom import copies
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.masters import Sheet, Task
from lessons_lib.classroom.session import STOPPED, Limits, Session, StoppedError
from lessons_lib.classroom.submissions import Cell

WRITTEN = "written"  # the status of an answer that a person must mark


@dataclass
class Work:
    """What a student did for one question: their `cells` with outputs, and the verdict."""

    cells: list[dict[str, Any]] = field(default_factory=list)
    status: str = BLANK
    message: str = ""


def mark(
    assignment: Assignment, student: str, cells: Sequence[Cell], limits: Limits
) -> dict[str, Work]:
    """The student's work on each question, with a verdict on the automatic ones."""
    questions = {task.name: (sheet, task) for sheet, task in assignment.questions()}
    work = {name: Work() for name in questions}
    variant = assignment.variant(student)
    sections = _sections(assignment, variant, cells)
    judged_on: dict[str, int] = {}

    def judge(name: str, code_so_far: list[str]) -> None:
        sheet, task = questions[name]
        mentions = sum(name in source for source in code_so_far)
        # An endless loop is not waited for a second time unless it may have been rewritten.
        still_hangs = work[name].message.startswith(STOPPED) and mentions == judged_on[name]
        if not (task.is_written or work[name].status == RIGHT or still_hangs):
            judged_on[name] = mentions
            verdict = _verdict(session, sheet, task, variant, assignment.hidden_seed(student))
            if verdict.status != BLANK:
                work[name].status, work[name].message = verdict[:2]

    with Session(limits) as session:
        for sheet in assignment.sheets:
            if failure := session.run(copies.setup_for(sheet, variant), seconds=60).get("failure"):
                raise StoppedError(f"the set-up cell failed ({failure})")
        code: list[str] = []
        unshown = {name: task.shown for name, (_, task) in questions.items()}
        for name, section in sections:
            # An answer may use a variable from the code that its question shows.
            for source in unshown.pop(name, []):
                session.run(source)
            for cell in section:
                shown = session.run(cell.source) if cell.is_code else {}
                work[name].cells.append(
                    {"is_code": cell.is_code, "source": cell.source, **_checked(shown)}
                )
                code += [cell.source] * cell.is_code
            judge(name, code)
        for name in questions:  # an answer may have been retyped further down
            judge(name, code)
    # Text in a cell of the student's own could be the answer to any question, so a person looks.
    own_cells = [cell for _, section in sections for cell in section]
    has_loose_text = any(not cell.is_code and not cell.id.endswith("-answer") for cell in own_cells)
    for name, (_, task) in questions.items():
        if task.is_written and (work[name].cells or has_loose_text):
            work[name].status = WRITTEN
        elif work[name].status == BLANK:
            _explain_blank(task, work[name])
    return work


def _sections(
    assignment: Assignment, variant: int, cells: Sequence[Cell]
) -> list[tuple[str, list[Cell]]]:
    """The cells that the student wrote or changed, under the question that each follows."""
    handed_out = copies.handout(assignment.sheets, "", variant).cells
    untouched = {_essence(cell.source) for cell in handed_out}
    names = [task.name for _, task in assignment.questions()]
    # Some editors drop cell ids, so a question is also known by its heading.
    landmarks = {
        landmark: name
        for cell in handed_out
        if (name := cell.id.partition("-")[0]) in names
        for landmark in [
            cell.id,
            *([cell.source.partition("\n")[0]] if cell.id.endswith("-question") else []),
        ]
    }
    sections: list[tuple[str, list[Cell]]] = [(names[0], [])]
    for cell in cells:
        name = landmarks.get(cell.id) or landmarks.get(cell.source.partition("\n")[0])
        if name and name != sections[-1][0]:
            sections.append((name, []))
        is_heading = not cell.is_code and cell.source.startswith(copies.FOR)
        if _essence(cell.source) not in {"", *untouched} and not is_heading:
            sections[-1][1].append(cell)
    return sections


def _essence(source: str) -> str:
    """The source without its spacing and comments, which do not make a blank an answer."""
    try:
        tree = ast.parse(source) if "..." in source or ".check(" in source else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        tree = None
    return ast.unparse(tree) if tree and tree.body else " ".join(source.split())


def _verdict(session: Session, sheet: Sheet, task: Task, variant: int, hidden_seed: int) -> Verdict:
    exercise = Exercise(sheet.lesson, variant)
    question = exercise.questions[task.name]
    cases = (
        exercise.cases(task.name)
        + question.cases(np.random.RandomState(hidden_seed))
        + hidden_cases(task)
    )
    seen = session.observe(task.name, cases)
    if "failure" in seen:
        return Verdict(WRONG, str(seen["failure"])[:100])
    if "error" in seen:  # only its kind: the error's text could quote a hidden input
        kind = str(seen["error"])
        seen = {
            "error": kind if kind.isidentifier() and len(kind) < 30 else "an error",
            "detail": "",
        }
    return question.judge({"result": None} | seen, exercise.data, cases)


def hidden_cases(task: Task) -> list[Case]:
    """The extra inputs in the master's hidden tests, which are the instructor's own code."""
    names: dict[str, Any] = {"np": np, "pd": pd, "hidden_cases": []}
    exec(task.hidden_tests, names)
    return names["hidden_cases"]


def _checked(shown: dict[str, Any]) -> dict[str, Any]:
    """A cell's output, reduced to plain text and pictures."""
    images = shown.get("images") if isinstance(shown.get("images"), list) else []
    return {
        "text": str(shown.get("text", ""))[:5000],
        "failure": str(shown.get("failure", ""))[:300],
        "images": [
            i for i in images or [] if isinstance(i, str) and re.fullmatch(r"[\w+/=\s]+", i)
        ][:3],
    }


def _explain_blank(task: Task, work: Work) -> None:
    """An answer that is missing because its cell failed was attempted, and should be told so."""
    for cell in work.cells:
        if (failure := cell["failure"]) and task.name in cell["source"]:
            cause = failure if failure.startswith(STOPPED) else f"{failure.partition(':')[0]:.30}."
            work.status, work.message = WRONG, f"The cell with your answer failed. {cause:.80}"
