"""`lessons grade` against stock `nbgrader autograde`, on the same answers and the same checks."""

import csv
import os
import tempfile
from functools import partial
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from benchmarks.timing import SCRIPTS, report, run, seconds


def grading() -> None:
    """A light exercise and one that needs scikit-learn. Every third student leaves it blank."""
    os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ["PATH"]])
    for lesson, students in [("03", 3), ("03", 30), ("05", 30)]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            here = partial(run, cwd=folder)
            ids = [f"s{number:02}" for number in range(students)]
            (folder / "roster.csv").write_text("\n".join(["student_id", *ids]))
            here("lessons", "assign", lesson, "--roster", "roster.csv", "--out", "hw")
            for number, student in enumerate(ids):
                work = nbformat.read(
                    folder / "hw" / ("keys" if number % 3 else "handouts") / f"{student}.ipynb", 4
                )
                _write(work, folder / "inbox" / f"{student}.ipynb")
                _write(_for_nbgrader(work), folder / "submitted" / student / "hw" / "hw.ipynb")
            _write(work, folder / "source" / "hw" / "hw.ipynb")
            here("nbgrader", "generate_assignment", "hw")
            ours = seconds(partial(here, "lessons", "grade", "hw", "inbox"))
            peer = seconds(partial(here, "nbgrader", "autograde", "hw"))
            here("nbgrader", "export")
            assert _passed(folder / "hw" / "grades.csv", "auto_score") == _passed(
                folder / "grades.csv", "score"
            )
            report(f"`lessons grade`, {students} submissions of lesson {lesson}", ours, peer)


def _for_nbgrader(work: NotebookNode) -> NotebookNode:
    """Turn each check into a test cell that raises, and is worth 1 point."""
    for cell in work.cells:
        if cell.id.endswith("-check"):
            verdict = cell.source.splitlines()[0].replace(".check(", ".verdict(")
            cell.source = f'assert {verdict}.status == "right"'
            cell.metadata.nbgrader = {
                "grade": True,
                "solution": False,
                "locked": True,
                "task": False,
                "points": 1,
                "grade_id": cell.id,
                "schema_version": 3,
            }
    return work


def _write(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def _passed(path: Path, column: str) -> dict[str, float]:
    """Each student's score, as a share of the best."""
    with path.open(encoding="utf-8-sig") as file:
        scores = {row["student_id"]: float(row[column]) for row in csv.DictReader(file)}
    return {student: score / max(scores.values()) for student, score in scores.items()}
