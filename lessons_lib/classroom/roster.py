"""Who is in the class."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from lessons_lib.reading import layout, read_table

# What Windows, macOS or Linux would refuse, hide or alter in a file's name.
_NOT_A_FILE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)


def read_roster(path: Path, **options: Any) -> dict[str, str]:
    """Each student's name, by id. The ids stay exactly as they were typed."""
    table = read_table(path, text_under="student_id", **options)
    labels = {layout.simplified(label): label for label in reversed(table.columns)}
    if "studentid" not in labels:
        raise ValueError(
            f"{path.name} has no student_id column, only {', '.join(map(repr, table.columns))}"
        )
    names = table[labels["name"]] if "name" in labels else [""] * len(table)
    students: dict[str, str] = {}
    rows: dict[str, int] = {}
    for (row, typed), name in zip(table[labels["studentid"]].items(), names, strict=True):
        student, where = unicodedata.normalize("NFC", typed), f"{path.name}, row {row}"
        if not student:
            raise ValueError(f"{where}: the student_id is empty")
        if _NOT_A_FILE_NAME.search(student) or len(student.encode()) > 80:
            raise ValueError(f"{where}: the id {student!r} cannot be a file name")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student):
            raise ValueError(
                f"{where}: a spreadsheet has rounded the id {student!r}; format the column as text"
            )
        # Most laptops treat Ann.ipynb and ann.ipynb as one file.
        if (first := rows.setdefault(student.casefold(), row)) != row:
            raise ValueError(f"{where}: the id {student!r} is already in row {first}")
        students[student] = " ".join(name.split())
    if not students:
        raise ValueError(f"{path.name} lists no students")
    return students
