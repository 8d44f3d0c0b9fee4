"""What is known about each student's submission, one file per student."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from lessons_lib.classroom import storage
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.marking import Work

GRADED = "graded"


@dataclass
class Result:
    """A student's status. `fingerprint` identifies the work, and `replaced` its old versions."""

    status: str = "missing"
    note: str = ""
    fingerprint: str = ""
    work: dict[str, Work] = field(default_factory=dict)
    limits: list[float] = field(default_factory=list)  # the seconds and megabytes that it ran with
    replaced: list[str] = field(default_factory=list)


def load(assignment: Assignment, student: str) -> Result:
    """The stored result; a student who has none is missing."""
    if not (path := _path(assignment, student)).exists():
        return Result()
    record = storage.load(path)
    record["work"] = {name: Work(**work) for name, work in record["work"].items()}
    return Result(**record)


def save(assignment: Assignment, student: str, result: Result) -> None:
    """Store the result."""
    storage.save(_path(assignment, student), asdict(result))


def _path(assignment: Assignment, student: str) -> Path:
    return assignment.folder / "results" / f"{student}.json"
