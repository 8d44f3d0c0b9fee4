"""An assignment: its questions, its students, and the secret that gives each their own numbers."""

import hmac
import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from lessons_lib.classroom import storage
from lessons_lib.classroom.masters import Sheet, Task

RECORD = "assignment.json"


@dataclass
class Assignment:
    """Everything that grading needs. It keeps its own copy of the questions, as they were set."""

    folder: Path
    sheets: list[Sheet]
    students: dict[str, str]
    salt: str

    @classmethod
    def new(cls, folder: Path, sheets: list[Sheet]) -> "Assignment":
        """An assignment with a fresh salt and no students yet."""
        return cls(folder, sheets, {}, secrets.token_hex(16))

    @classmethod
    def load(cls, folder: Path) -> "Assignment":
        """The assignment that `lessons assign` wrote to the folder."""
        if not (folder / RECORD).is_file():
            raise ValueError(
                f"{folder} has no {RECORD}: give the folder that `lessons assign` wrote"
            )
        record = storage.load(folder / RECORD)
        sheets = [
            Sheet(**sheet | {"tasks": [Task(**task) for task in sheet["tasks"]]})
            for sheet in record["sheets"]
        ]
        return cls(folder, sheets, record["students"], record["salt"])

    def save(self) -> None:
        """Write the record, for its owner's eyes only."""
        sheets = [asdict(sheet) for sheet in self.sheets]
        storage.save(
            self.folder / RECORD, {"salt": self.salt, "students": self.students, "sheets": sheets}
        )
        (self.folder / RECORD).chmod(0o600)

    def questions(self) -> Iterator[tuple[Sheet, Task]]:
        """Every question in order, with its sheet."""
        return ((sheet, task) for sheet in self.sheets for task in sheet.tasks)

    def variant(self, student: str) -> int:
        """The seed of a student's data. It is printed in their hand-out, and so identifies it."""
        return self._secret(f"data of {student}")

    def hidden_seed(self, student: str) -> int:
        """The seed of the inputs that a student's functions are graded on. It is never shown."""
        return self._secret(f"tests of {student}")

    def _secret(self, purpose: str) -> int:
        return int.from_bytes(hmac.digest(self.salt.encode(), purpose.encode(), "sha256")[:4])
