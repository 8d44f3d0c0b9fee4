"""`lessons grade`: mark what is new, several submissions at a time, and write the reports."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from joblib import cpu_count
from tqdm import tqdm

from lessons_lib.classroom import reports, results, submissions
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.gradebook import Marks
from lessons_lib.classroom.marking import Work, mark
from lessons_lib.classroom.results import GRADED, Result
from lessons_lib.classroom.session import Limits, StoppedError
from lessons_lib.classroom.submissions import Submission


def grade(
    assignment: Assignment,
    source: Path,
    limits: Limits,
    jobs: int | None = None,
    again: bool = False,
) -> str:
    """Grade the submissions, and return the class summary.

    Each result is stored as soon as it is known. Work that was graded before is skipped unless
    `again`, and a student with nothing to grade in this batch keeps their earlier result.
    """
    if assignment.folder.resolve().is_relative_to(source.resolve()):
        raise ValueError(
            f"{source} holds the keys too: put the submissions in a folder of their own"
        )
    handed_in, strays = submissions.collect(assignment, source)
    remarks = [f"Nobody's: {stray}" for stray in strays]
    with Marks(assignment) as marks, ThreadPoolExecutor(jobs or cpu_count()) as pool:
        pending = {}
        try:
            for student, handed in handed_in.items():
                before = results.load(assignment, student)
                if reason := _why_keep(before, handed, again):
                    remarks.append(f"{student} keeps their earlier grade. {reason}")
                elif handed.problem:
                    results.save(
                        assignment,
                        student,
                        replace(before, status=handed.problem, note=handed.note),
                    )
                elif again or not _is_done(before, handed, limits) or not marks.of(student):
                    pending[pool.submit(_result, assignment, student, handed, limits)] = student
            for done in tqdm(as_completed(pending), "Grading", len(pending), disable=not pending):
                _store(assignment, marks, pending[done], done.result())
        except BaseException:
            limits.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
        return reports.write(assignment, marks, remarks)


def _why_keep(before: Result, handed: Submission, again: bool) -> str:
    """Why this file must not replace a grade that the student already has, if it must not."""
    if before.status != GRADED or handed.problem == "doubled":
        return ""
    if handed.problem:
        return handed.note
    if _fingerprint(handed) in before.replaced and not again:
        return f"{handed.note}: a later version has replaced it; --again goes back to this one"
    return ""


def _is_done(before: Result, handed: Submission, limits: Limits) -> bool:
    same_run = (before.fingerprint, before.limits) == (
        _fingerprint(handed),
        [limits.seconds, limits.megabytes],
    )
    return before.status == GRADED and same_run


def _result(assignment: Assignment, student: str, handed: Submission, limits: Limits) -> Result:
    try:
        work = mark(assignment, student, handed.cells, limits)
    except StoppedError as error:
        return Result("stopped", f"{handed.note}: {error}")
    return Result(
        GRADED, handed.note, _fingerprint(handed), work, [limits.seconds, limits.megabytes]
    )


def _store(assignment: Assignment, marks: Marks, student: str, result: Result) -> None:
    before = results.load(assignment, student)
    if result.status != GRADED:
        results.save(assignment, student, replace(before, status=result.status, note=result.note))
        return
    changed = [
        name for name, old in before.work.items() if _sources(old) != _sources(result.work[name])
    ]
    marks.record(student, result.work, changed)
    result.replaced = sorted({*before.replaced, before.fingerprint} - {"", result.fingerprint})
    results.save(assignment, student, result)


def _sources(work: Work) -> list[str]:
    return [cell["source"] for cell in work.cells]


def _fingerprint(handed: Submission) -> str:
    return hashlib.sha256(json.dumps(handed.cells).encode()).hexdigest()
