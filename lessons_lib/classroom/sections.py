"""Sort a submission's cells by question, and tell the student's own from those handed out."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lessons_lib.classroom import copies
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.submissions import Cell

GIVEN = "given"  # the id that marks handed-out code, which is run but is not the student's work


@dataclass
class Section:
    """The cells that follow one question, in the student's order."""

    name: str
    cells: list[Cell] = field(default_factory=list)


def split(assignment: Assignment, variant: int, cells: Sequence[Cell]) -> list[Section]:
    """The sections of a submission, without its untouched text, blanks and checks."""
    tasks = {task.name: task for _, task in assignment.questions()}
    handed_out = copies.handout(assignment.sheets, "", variant).cells
    untouched = {"", *(_essence(cell.source) for cell in handed_out)}
    given = {
        _essence(c.source) for c in handed_out if "-shown-" in c.id or c.id.startswith("setup-")
    }
    present = {_essence(cell.source) for cell in cells}
    landmarks = {}
    for cell in handed_out:
        if (name := cell.id.partition("-")[0]) in tasks:
            landmarks[cell.id] = name
            if cell.id.endswith("-question"):  # some editors drop ids, which leaves the heading
                landmarks[cell.source.partition("\n")[0]] = name

    def opened(name: str) -> Section:
        # An answer may use a variable from the code that its question showed, since deleted.
        lost = [source for source in tasks[name].shown if _essence(source) not in present]
        return Section(name, [Cell(GIVEN, True, source) for source in lost])

    sections = [opened(next(iter(tasks)))]
    for cell in cells:
        name = landmarks.get(cell.id) or landmarks.get(cell.source.partition("\n")[0])
        if name and name != sections[-1].name:
            sections.append(opened(name))
        if (essence := _essence(cell.source)) in given:
            sections[-1].cells.append(cell._replace(id=GIVEN))
        elif essence not in untouched and not cell.source.startswith(copies.FOR):
            sections[-1].cells.append(cell)
    return sections


def has_loose_words(sections: Sequence[Section]) -> bool:
    """Whether there is prose in a cell of the student's own, which could answer any question."""
    return any(
        not cell.is_code or all(line.startswith("#") for line in cell.source.split("\n") if line)
        for section in sections
        for cell in section.cells
        if not cell.id.endswith(("-answer", "-check"))
    )


def typed_into_checks(source: str) -> Iterator[tuple[str, str]]:
    """The name and the expression in each call such as ``ex03.check("name", 42)``."""
    for node in ast.walk(_parsed(source)) if ".check(" in source else []:
        match node:
            case ast.Call(ast.Attribute(attr="check"), [ast.Constant(str(name)), answer]):
                yield name, ast.unparse(answer)


def _essence(source: str) -> str:
    """The source without its spacing and comments, which do not make a blank an answer."""
    is_stub = "..." in source or ".check(" in source
    return (is_stub and ast.unparse(_parsed(source))) or " ".join(source.split())


def _parsed(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])
