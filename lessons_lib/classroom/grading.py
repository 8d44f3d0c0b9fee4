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
from lessons_lib.classroom.gradebook import Mark, Marks
from lessons_lib.classroom.marking import WRITTEN, mark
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
    `again`, and a student with nothing in this batch keeps their earlier result.
    """
    if assignment.folder.resolve().is_relative_to(source.resolve()):
        raise ValueError(
            f"{source} holds the keys too: put the submissions in a folder of their own"
        )
    handed_in, strays = submissions.collect(assignment, source)
    with Marks(assignment) as marks, ThreadPoolExecutor(jobs or cpu_count()) as pool:
        pending = {}
        try:
            for student, submission in handed_in.items():
                before = results.load(assignment, student)
                is_done = before.status == GRADED and before.fingerprint == _fingerprint(
                    submission, limits
                )
                if submission.problem:
                    results.save(
                        assignment,
                        student,
                        replace(before, status=submission.problem, note=submission.note),
                    )
                elif again or not is_done or not marks.of(student):
                    pending[pool.submit(_result, assignment, student, submission, limits)] = student
            for done in tqdm(as_completed(pending), "Grading", len(pending), disable=not pending):
                student, result = pending[done], done.result()
                before = results.load(assignment, student)
                if result.status == GRADED:
                    result.note += _changed_since_marking(before, result, marks.of(student))
                    marks.record(student, result.work)
                results.save(assignment, student, replace(result, work=result.work or before.work))
        except BaseException:
            limits.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
        return reports.write(assignment, marks, strays)


def _result(assignment: Assignment, student: str, submission: Submission, limits: Limits) -> Result:
    try:
        work = mark(assignment, student, submission.cells, limits)
    except StoppedError as error:
        return Result("stopped", f"{submission.note}: {error}")
    return Result(GRADED, submission.note, _fingerprint(submission, limits), work)


def _fingerprint(submission: Submission, limits: Limits) -> str:
    return hashlib.sha256(
        json.dumps([submission.cells, limits.seconds, limits.megabytes]).encode()
    ).hexdigest()


def _changed_since_marking(before: Result, now: Result, marks: dict[str, Mark]) -> str:
    changed = [
        name
        for name, old in before.work.items()
        if old.status == WRITTEN
        and name in marks
        and marks[name].score is not None
        and [cell["source"] for cell in old.cells]
        != [cell["source"] for cell in now.work[name].cells]
    ]
    return f"; changed since it was marked: {', '.join(changed)}" if changed else ""
