"""Who is in the class."""

import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

from lessons_lib.classroom import lms
from lessons_lib.reading import read_table

Row = dict[str, str]

_ID_COLUMNS = ("student_id", "id", "student number", "id number", "username", "email")
# The columns that make up a name, without their letter case, spaces or punctuation.
_NAME_COLUMNS = (["name"], ["fullname"], ["student"], ["firstname", "lastname", "surname"])
# What Windows, macOS or Linux would refuse, hide or alter in a file's name.
_NOT_A_FILE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)


class Roster(NamedTuple):
    """Each student's name by id and, for an LMS's export, the cells that its import needs."""

    students: dict[str, str]
    id_column: str
    lms: str
    lms_keys: dict[str, Row]


def read_roster(path: Path, id_column: str = "", used_before: str = "", **options: Any) -> Roster:
    """The class in a plain list, or in a gradebook. The ids stay exactly as they were typed."""
    known = [
        used_before or "student_id",
        *_ID_COLUMNS,
        *(name for one in lms.SYSTEMS.values() for name in one.ids),
    ]
    table = read_table(path, text_under=[id_column] if id_column else known, **options)
    system = lms.recognise(list(table))
    rows: dict[int, Row] = {
        number: row for number, row in table.to_dict("index").items() if lms.is_student(system, row)
    }
    if not rows:
        raise ValueError(f"{path.name} lists no students")
    id_column = id_column or (used_before if used_before in table else "")
    roster = Roster({}, _id_column(path, list(rows.values()), system, id_column), system, {})
    first_rows: dict[str, int] = {}
    for number, row in rows.items():
        student = _checked(row[roster.id_column], f"{path.name}, row {number}", roster.id_column)
        # Most laptops treat Ann.ipynb and ann.ipynb as one file.
        if (first := first_rows.setdefault(student.casefold(), number)) != number:
            raise ValueError(
                f"{path.name}, row {number}: the id {student!r} is already in row {first}"
            )
        roster.students[student] = _name(row)
        if system:
            roster.lms_keys[student] = {k: row[k] for k in row if k in lms.SYSTEMS[system].keys}
    return roster


def _id_column(path: Path, rows: list[Row], system: str, chosen: str) -> str:
    labels = {_simplified(label): label for label in reversed(rows[0])}
    if system and not chosen:
        for label in ("student_id", *lms.SYSTEMS[system].ids):
            if all(row.get(label) for row in rows):
                return label
    names = [chosen] if chosen else _ID_COLUMNS
    found = [labels[name] for name in map(_simplified, names) if name in labels]
    if len(found) == 1 or (found and _simplified(found[0]) == "studentid"):
        return found[0]
    lack = "more than one column of ids" if found else f"no {names[0]} column"
    raise ValueError(
        f"{path.name} has {lack}: give --id-column with one of "
        + ", ".join(map(repr, found or rows[0]))
    )


def _checked(typed: str, where: str, column: str) -> str:
    student = unicodedata.normalize("NFC", typed)
    if not student:
        raise ValueError(f"{where}: the {column} is empty")
    if _NOT_A_FILE_NAME.search(student) or len(student.encode()) > 80:
        raise ValueError(f"{where}: the id {student!r} cannot be a file name")
    if not any(map(str.isalnum, student)):
        raise ValueError(f"{where}: {student!r} is not an id; delete the row, or give it one")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student):
        raise ValueError(
            f"{where}: a spreadsheet has rounded the id {student!r}; format the column as text"
        )
    return student


def _name(row: Row) -> str:
    cells = {_simplified(label): cell for label, cell in reversed(row.items())}
    names = (" ".join(cells.get(part, "") for part in parts).split() for parts in _NAME_COLUMNS)
    return " ".join(next(filter(None, names), []))


def _simplified(label: str) -> str:
    return re.sub(r"[\W_]", "", label).lower()
