"""A small class to try things on, driven through the `lessons` command."""

import csv
import os
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from lessons_lib.classroom.answers import WRITTEN, Answer
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.history import GRADED, Version
from lessons_lib.classroom.store import Store
from lessons_lib.commands import main

MANUAL = Path(__file__).parents[2] / "docs/instructors.md"
QUESTIONS = "z_scores,sd_inflation,masking_in_words,modified_z,cliffs"
FULL = {"z_scores": "1", "sd_inflation": "1", "modified_z": "2", "cliffs": "2"}


def need(what_is_missing):
    """Skip the test if something is missing. CI has everything, so there it fails."""
    if what_is_missing:
        (pytest.fail if os.environ.get("NO_SKIPS") else pytest.skip)(what_is_missing)


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def rewrite(name, source):
    return lambda notebook: cell(notebook, name).update(source=source)


def prefix(name, source):
    return lambda notebook: rewrite(name, f"{source}\n{cell(notebook, name).source}")(notebook)


def grades(folder, name="grades.csv"):
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


class Course:
    def __init__(self, folder, students, *what):
        self.folder, self.inbox, self.roster = folder / "hw", folder / "inbox", folder / "class.csv"
        self.what = what or ("03", "--questions", QUESTIONS)
        self.inbox.mkdir()
        assert self.assign(students) == 0

    def assign(self, students, *options):
        rows = "student_id,name\n" + "".join(f"{student},=1+1 é\n" for student in students)
        self.roster.write_text(students if isinstance(students, str) else rows, "utf-8")
        paths = ["--roster", str(self.roster), "--out", str(self.folder)]
        return main(["assign", *paths, *self.what, *options])

    def notebook(self, student, part="handouts"):
        return nbformat.read(self.folder / part / f"{student}.ipynb", 4)

    def submit(self, student, *changes, name=None):
        notebook = self.notebook(student)
        notebook.cells[1:] = self.notebook(student, "keys").cells[1:]
        for change in changes:
            change(notebook)
        path = self.inbox / (name or f"{student}.ipynb")
        path.parent.mkdir(exist_ok=True)
        nbformat.write(notebook, path)
        return path

    def command(self, source=None):
        paths = [str(self.folder), str(source or self.inbox)]
        return ["grade", *paths, "--jobs", "1", "--trust-submissions"]

    def grade(self, source=None, *options):
        assert main([*self.command(source), *options]) == 0
        return grades(self.folder)

    def rows(self):
        assert main(["grade", str(self.folder)]) == 0
        return grades(self.folder)

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def store(self):
        return Store(Assignment.load(self.folder))

    def cells(self, student, question):
        with self.store() as store:
            return store.cells(store.history(student).current.id, question)

    def give(self, student, question, score, comment=""):
        with self.store() as store:
            give(store, student, question, score, comment)

    def decide(self, student, action, version):
        with self.store() as store:
            history = store.history(student)
            store.decide(student, action, version, len(history.versions) + len(history.choices))


def give(store, student, question, score, comment=""):
    history = store.history(student)
    task = next(task for task in history.tasks if task.name == question)
    last = history.score(task, history.current).mark
    store.give(
        student, question, (score, comment, ""), (history.current.id, last.id if last else 0)
    )


def hand_in(store, student, right=tuple(FULL), words="An answer.", status=GRADED, **about):
    """Store a version without running it: `right` names the questions that it got right."""
    own_answers = about.pop("answers", {})

    def answer(source, is_code, verdict):
        one = {"is_code": is_code, "source": source, "text": "", "failure": "", "images": []}
        return Answer([one], verdict)

    answers = {
        name: answer(f"{name} = {name in right}", True, "right" if name in right else "not yet")
        for name in FULL
    }
    answers["masking_in_words"] = answer(words, False, WRITTEN) if words else Answer()
    version = Version("work.ipynb", f"{sorted(right)} {words} {status}", status)
    version = replace(version, **about)
    version.batch = store.start_batch([])
    store.hand_in(student, version, answers | own_answers if status == GRADED else {})
    return version
