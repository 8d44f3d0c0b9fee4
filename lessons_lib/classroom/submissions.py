"""Work out whose work each file in a folder or a zip is."""

import json
import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from lessons_lib.classroom.assignment import Assignment

MAX_BYTES = 20_000_000
MAX_CELLS = 1000


class Cell(NamedTuple):
    """All that grading takes from a submitted cell."""

    id: str
    is_code: bool
    source: str
    images: tuple[str, ...] = ()  # pasted into a text cell, in base 64


class Submission(NamedTuple):
    """What a student handed in: `cells` to grade, or a `problem` that is also their status."""

    note: str
    cells: tuple[Cell, ...] = ()
    problem: str = ""


def collect(assignment: Assignment, source: Path) -> tuple[dict[str, Submission], list[str]]:
    """One submission for each student who has any, and a line on each file that is nobody's."""
    owners = {str(assignment.variant(student)): student for student in assignment.students}
    found: dict[str, list[Submission]] = defaultdict(list)
    strays = []
    for name, open_file in _files(source):
        named = _students_named(name, assignment.students)
        try:
            cells = _cells(open_file)
        except ValueError as error:
            concerned, submission = named, Submission(f"{name}: {error}", problem="unreadable")
        else:
            concerned, submission = _identified(name, cells, named, owners)
        for student in concerned:
            found[student].append(submission)
        if not concerned:
            strays.append(submission.note)
    return {student: _one_of(several) for student, several in found.items()}, strays


def _identified(
    name: str, cells: tuple[Cell, ...], named: set[str], owners: dict[str, str]
) -> tuple[set[str], Submission]:
    variants = re.findall(r"variant\s*=\s*(\d+)", "\n".join(cell.source for cell in cells))
    made_for = {owners[variant] for variant in variants if variant in owners}
    if not variants:  # the set-up cell was deleted, but the heading's id also carries the variant
        made_for = {
            owners[v] for cell in cells if (v := cell.id.removeprefix("variant-")) in owners
        }
    if not made_for:
        return named, Submission(
            f"{name}: not a hand-out of this assignment", problem="wrong assignment"
        )
    if len(made_for) > 1 or (named and not made_for <= named):
        note = f"{name}: holds the hand-out of {' and '.join(sorted(made_for))}"
        return named | made_for, Submission(note, problem="mismatch")
    return made_for, Submission(name, cells)


def _one_of(several: list[Submission]) -> Submission:
    """A sound notebook outranks any other file, and identical copies count once."""
    sound = {tuple(c.source for c in one.cells): one for one in several if not one.problem}
    if len(sound) > 1:
        names = ", ".join(one.note for one in sound.values())
        return Submission(f"different versions: {names}", problem="doubled")
    return next(iter(sound.values()), None) or min(several, key=lambda one: one.problem)


def _files(source: Path) -> Iterator[tuple[str, Callable[[], IO[Any]]]]:
    if source.is_dir():
        for path in sorted(source.rglob("*")):
            name = path.relative_to(source).as_posix()
            # A link could point at a key, or at anything else of the instructor's.
            if path.is_file() and not path.is_symlink() and not _is_litter(name):
                yield name, partial(path.open, "rb")
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:  # read in place: nothing is ever unpacked to disk
            for entry in archive.infolist():
                name = entry.filename.replace("\\", "/")
                if not entry.is_dir() and not _is_litter(name):
                    yield name, partial(archive.open, entry)
    elif source.suffix == ".ipynb":
        yield source.name, partial(source.open, "rb")
    else:
        raise ValueError(f"{source} is not a folder, a zip or a notebook")


def _is_litter(name: str) -> bool:
    return any(
        part.startswith((".", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts
    )


def _cells(open_file: Callable[[], IO[bytes]]) -> tuple[Cell, ...]:
    try:
        with open_file() as file:
            raw = file.read(MAX_BYTES + 1)
        stored = json.loads(raw)["cells"] if len(raw) <= MAX_BYTES else None
        cells = tuple(map(_cell, stored or []))
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        OSError,
        zipfile.BadZipFile,
        zlib.error,
    ):
        raise ValueError("not a readable notebook") from None
    if stored is None or len(cells) > MAX_CELLS:
        raise ValueError(f"over the limit of {MAX_BYTES // 10**6} MB or {MAX_CELLS} cells")
    return cells


def _cell(stored: dict[str, Any]) -> Cell:
    pasted = (stored.get("attachments") or {}).values()
    images = (
        "".join(one[kind]) for one in pasted for kind in ("image/png", "image/jpeg") if kind in one
    )
    is_code = stored["cell_type"] == "code"
    return Cell(str(stored.get("id", "")), is_code, "".join(stored["source"]), tuple(images))


def _students_named(name: str, students: dict[str, str]) -> set[str]:
    """The students whose id or full name is in a file's path."""
    path = PurePosixPath(unicodedata.normalize("NFC", name).casefold())
    parts = [*path.parent.parts, path.stem]
    if exact := {student for student in students if student.casefold() in parts}:
        return exact
    words = f" {_words(' '.join(parts))} "
    # The 3 in "homework 3" is not the student whose id is 3.
    return {
        student
        for student, full_name in students.items()
        for label in (_words(student), _words(full_name))
        if len(label) > 2 and f" {label} " in words
    }


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
