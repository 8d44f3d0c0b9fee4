"""`lessons grade` against stock `nbgrader autograde`, on the same answers, checks and cores."""

import csv
import os
import re
import shutil
import subprocess
import tempfile
import urllib.request
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import nbformat
from nbformat import NotebookNode

from benchmarks.timing import SCRIPTS, report, run, seconds
from lessons_lib.classroom.assignment import Assignment

# `lessons`, `nbgrader` and the `alembic` that it runs are all called by name.
os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ["PATH"]])


def grading() -> None:
    """A light sheet and one that needs scikit-learn. Every third student leaves it blank."""
    for lesson, students, cores in [
        ("03", 3, 1),
        ("03", 3, 2),
        ("03", 30, 1),
        ("03", 30, 2),
        ("05", 30, 2),
    ]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            ids = _class_of(students, lesson, folder)
            pinned = ["taskset", "--cpu-list", f"0-{cores - 1}"]
            ours = seconds(partial(run, *pinned, "lessons", "grade", "hw", "inbox", cwd=folder))
            # nbgrader uses one core, so each core gets a course with its share of the class.
            courses = [_course(folder, core, ids[core::cores]) for core in range(cores)]
            peer = seconds(partial(_autograde, courses, pinned))
            assert _passed([folder / "hw"], "auto_score") == _passed(courses, "score")
            work = f"`lessons grade`, {students} submissions of lesson {lesson}, cores: {cores}"
            report(work, ours, peer)


def marking() -> None:
    """How long the page takes to answer, for a class of 300."""
    with tempfile.TemporaryDirectory() as name:
        _class_of(300, "03", Path(name))
        run("lessons", "grade", "hw", "inbox", cwd=Path(name))
        command = ["lessons", "mark", "hw", "--no-browser"]
        with ExitStack() as stack:
            server = subprocess.Popen(command, cwd=name, stdout=subprocess.PIPE, text=True)
            stack.enter_context(server)
            stack.callback(server.terminate)
            assert server.stdout
            address, token = server.stdout.readline().split()[-1].split("?")
            question = "/question/wind_histogram"
            tag = {"X-Assignment": Assignment.load(Path(name) / "hw").tag}

            def fetch(path: str, body: bytes | None = None) -> bytes:
                request = urllib.request.Request(f"{address}{path}?{token}", body, tag)
                with urllib.request.urlopen(request) as reply:
                    return reply.read()

            for what, path in [("the overview", ""), ("one question across the class", question)]:
                times = [seconds(partial(fetch, path)) for _ in range(7)]
                print(f"| `lessons mark`, 300 students: {what} | {1000 * median(times):.0f} ms |")
            cards = re.findall(rb'student="(\w+)" data-version="(\d+)"', fetch(question))
            edit = b'{"student":"%s","version":%s,"mark":0,"score":"1","comment":"","ticks":""}'
            times = [seconds(partial(fetch, question, edit % card)) for card in cards[:7]]
            print(f"| The same: saving a mark, with the reports | {1000 * median(times):.0f} ms |")


def _class_of(students: int, lesson: str, folder: Path) -> list[str]:
    ids = [f"s{number:03}" for number in range(students)]
    (folder / "roster.csv").write_text("\n".join(["student_id", *ids]))
    run("lessons", "assign", lesson, "--roster", "roster.csv", "--out", "hw", cwd=folder)
    (folder / "inbox").mkdir()
    for number, student in enumerate(ids):
        part = "keys" if number % 3 else "handouts"
        shutil.copy(folder / "hw" / part / f"{student}.ipynb", folder / "inbox")
    return ids


def _course(folder: Path, number: int, ids: Sequence[str]) -> Path:
    course = folder / f"course{number}"
    for student in ids:
        work = _for_nbgrader(nbformat.read(folder / "inbox" / f"{student}.ipynb", 4))
        _write(work, course / "submitted" / student / "hw" / "hw.ipynb")
    _write(work, course / "source" / "hw" / "hw.ipynb")
    run("nbgrader", "generate_assignment", "hw", cwd=course)
    return course


def _autograde(courses: Sequence[Path], pinned: Sequence[str]) -> None:
    with ThreadPoolExecutor(len(courses)) as pool:
        list(pool.map(lambda one: run(*pinned, "nbgrader", "autograde", "hw", cwd=one), courses))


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


def _passed(folders: Sequence[Path], column: str) -> dict[str, float]:
    """Each student's score, as a share of the best."""
    scores: dict[str, float] = {}
    for folder in folders:
        if not (folder / "grades.csv").exists():
            run("nbgrader", "export", cwd=folder)
        with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
            scores |= {row["student_id"]: float(row[column]) for row in csv.DictReader(file)}
    return {student: score / max(scores.values()) for student, score in scores.items()}
