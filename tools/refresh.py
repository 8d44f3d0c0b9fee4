"""Re-execute lessons and store them in a normal form, so that an unchanged one gives no diff.

python -m tools.refresh [NOTEBOOK ...]
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from lessons_lib.classroom.copies import KERNEL

LESSONS = Path(__file__).parent.parent / "notebooks"
SLIDER_TAGS = ["nbval-ignore-output", "remove-cell"]


def is_slider(cell: NotebookNode) -> bool:
    """Whether the cell shows a widget, whose output cannot be stored or compared."""
    return cell.cell_type == "code" and "interact(" in cell.source


def normalise(notebook: NotebookNode) -> None:
    """Drop whatever records the run rather than the lesson: timings, versions, random ids."""
    notebook.metadata = nbformat.from_dict(KERNEL)
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = NotebookNode({k: v for k, v in cell.metadata.items() if k == "given"})
        if is_slider(cell):
            cell.metadata.tags, cell.outputs = SLIDER_TAGS, []
        for output in cell.get("outputs", []):
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell.metadata.mystnb = {"image": {"alt": alt}}  # where the site looks for it


def refresh(path: Path) -> None:
    """Run the notebook from the top and save it. A cell that fails leaves the file as it was."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, kernel_name="python3", timeout=300, coalesce_streams=True).execute()
    normalise(notebook)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for lesson in [Path(name) for name in sys.argv[1:]] or sorted(LESSONS.glob("*.ipynb")):
        print(lesson.name, flush=True)
        refresh(lesson)
