"""Mark one submission.

The student's cells run in their own order, after a clean copy of the set-up. Each answer is then
read by its variable's name, wherever it was typed, and judged out here. So it does not matter what
became of the cells that were handed out, the checks included.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.checks import Exercise
from lessons_lib.checks.questions import BLANK, RIGHT, WRONG, Case, Verdict
from lessons_lib.classroom import copies, sections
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
    parts = sections.split(assignment, variant, cells)
    code: list[str] = []  # the student's own, as far as it has run
    judged_on: dict[str, int] = {}

    def judge(name: str) -> None:
        sheet, task = questions[name]
        mentions = sum(name in source for source in code)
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
        for part in parts:
            for cell in part.cells:
                output = session.run(cell.source) if cell.is_code else {"images": [*cell.images]}
                if cell.id != sections.GIVEN:
                    record = {"is_code": cell.is_code, "source": cell.source, **_checked(output)}
                    work[part.name].cells.append(record)
                    code += [cell.source] * cell.is_code
            judge(part.name)
        typed = dict(pair for source in code for pair in sections.typed_into_checks(source))
        for name in questions:
            judge(name)  # the answer may have been retyped further down
            if work[name].status == BLANK and typed.get(name, name) != name:
                session.run(f"{name} = {typed[name]}")
                judge(name)
    for name, (_, task) in questions.items():
        if task.is_written and (work[name].cells or sections.has_loose_words(parts)):
            work[name].status = WRITTEN
        elif work[name].status == BLANK:
            _explain_blank(task, work[name])
    return work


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
