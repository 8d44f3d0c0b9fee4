"""The gradebook as a CSV file, feedback for each student, and a summary of the class."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from typing import Any

from lessons_lib.checks.questions import BLANK, RIGHT, Verdict
from lessons_lib.classroom import results, storage
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.gradebook import Mark, Marks
from lessons_lib.classroom.masters import Task
from lessons_lib.classroom.results import GRADED, Result


def write(assignment: Assignment, marks: Marks, remarks: Sequence[str] | None = None) -> str:
    """Write ``grades.csv`` and ``feedback/``; and, given remarks on a batch, ``summary.txt``."""
    tasks = [task for _, task in assignment.questions()]
    outcomes = {student: results.load(assignment, student) for student in assignment.students}
    rows: list[dict[str, Any]] = []
    for student, result in outcomes.items():
        scored = marks.of(student) if result.status == GRADED else {}
        who = {"student_id": student, "name": assignment.students[student], "status": result.status}
        stale = [task.name for task in tasks if scored and scored[task.name].is_stale]
        note = f"; changed since it was marked: {', '.join(stale)}" if stale else ""
        rows.append(who | _scores(tasks, scored) | {"note": result.note + note})
        storage.write(
            assignment.folder / "feedback" / f"{student}.txt",
            _feedback(rows[-1], tasks, result, scored),
        )
    table = io.StringIO()
    csv.writer(table).writerows(
        [list(rows[0]), *(map(_spreadsheet_cell, row.values()) for row in rows)]
    )
    # Without the byte-order mark, Excel garbles accents.
    storage.write(assignment.folder / "grades.csv", table.getvalue(), encoding="utf-8-sig")
    summary = _summary(tasks, outcomes, remarks or [], sum(row["unmarked"] or 0 for row in rows))
    if remarks is not None:
        storage.write(assignment.folder / "summary.txt", summary)
    return summary


def _scores(tasks: list[Task], scored: dict[str, Mark]) -> dict[str, Any]:
    """A student's cells in the table. Without a graded submission they are empty, never 0."""
    scores = {task.name: scored[task.name].score if scored else None for task in tasks}
    row: dict[str, Any] = dict(scores)
    for kind, is_written in (("auto", False), ("manual", True)):
        chosen = [task for task in tasks if task.is_written == is_written]
        row[f"{kind}_score"] = sum(scores[task.name] or 0 for task in chosen) if scored else None
        row[f"{kind}_max"] = sum(task.marks for task in chosen)
    row["unmarked"] = (
        sum(m.score is None or m.is_stale for m in scored.values()) if scored else None
    )
    row["total"] = row["auto_score"] + row["manual_score"] if scored else None
    row["total_max"] = row["auto_max"] + row["manual_max"]
    return row


def _spreadsheet_cell(value: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:g}"
    # A spreadsheet would run a name that starts like a formula.
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value


def _feedback(
    row: dict[str, Any], tasks: list[Task], result: Result, scored: dict[str, Mark]
) -> str:
    lines = [f"Feedback for {row['student_id']} {row['name']}".strip(), ""]
    if not scored:
        return "\n".join(
            [*lines, f"Not graded (status: {result.status}). Please talk to your instructor.\n"]
        )
    for task in tasks:
        work, (score, comment, _) = result.work[task.name], scored[task.name]
        earned = "not marked yet, out" if score is None else f"{score:g}"
        lines.append(f"{task.title}: {earned} of {task.marks}")
        if not task.is_written or work.status == BLANK:
            lines.append(f"    {Verdict(work.status, work.message)}")
        if comment:
            lines.append(f"    Marker's comment: {comment}")
    so_far = " so far" if row["unmarked"] else ""
    return "\n".join([*lines, "", f"Total{so_far}: {row['total']:g} of {row['total_max']}\n"])


def _summary(
    tasks: list[Task], outcomes: dict[str, Result], remarks: Sequence[str], unmarked: int
) -> str:
    graded = [result.work for result in outcomes.values() if result.status == GRADED]
    statuses = Counter(result.status for result in outcomes.values())
    lines = [", ".join(f"{count} {status}" for status, count in statuses.most_common())]
    lines += [
        f"  {s}: {r.status}. {r.note}".rstrip() for s, r in outcomes.items() if r.status != GRADED
    ]
    lines += [f"  {remark}" for remark in remarks]
    misses = {
        task.name: Counter(
            str(Verdict(w[task.name].status, w[task.name].message))
            for w in graded
            if w[task.name].status != RIGHT
        )
        for task in tasks
        if graded and not task.is_written
    }
    lines += ["", "Automatic questions, the most missed first:"] if misses else []
    for name, faults in sorted(misses.items(), key=lambda item: -item[1].total()):
        lines.append(f"  {name}: missed by {faults.total()} of {len(graded)}")
        lines += [f"      {count} × {fault}" for fault, count in faults.most_common(2)]
    lines += ["", f"Written answers still to mark, with `lessons mark`: {unmarked}"]
    # File names are students' text, and a terminal would obey control characters in them.
    return "".join("".join(filter(str.isprintable, line)) + "\n" for line in lines)
