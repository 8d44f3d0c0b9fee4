"""Write files so that an interrupted run never leaves half of one."""

import json
from pathlib import Path
from typing import Any

FORMAT = 1


def write(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Replace the file in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(text, encoding=encoding, errors="replace", newline="")
    draft.replace(path)


def save(path: Path, record: dict[str, Any]) -> None:
    """Store a record, with the version of its format."""
    write(path, json.dumps({"format": FORMAT, **record}, indent=1) + "\n")


def load(path: Path) -> dict[str, Any]:
    """A stored record."""
    try:
        record = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from error
    if record.pop("format", None) != FORMAT:
        raise ValueError(f"{path} was written by a newer release of the course: upgrade to open it")
    return record
