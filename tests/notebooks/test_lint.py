"""The lessons pass the lint, and the lint and nbval catch what they are there to catch."""

import copy
import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools import lint, refresh

LESSONS = sorted(refresh.LESSONS.glob("*.ipynb"))
MODEL = refresh.LESSONS / "03_masking_cliff.ipynb"
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def lesson(prose="", output=None, source="show()", **cell):
    output = output or new_output("stream", text="score 0.9867, share 0.25, change -3.2 of 1,048")
    code = new_code_cell(source, **{"execution_count": 1, "outputs": [output], **cell})
    return new_notebook(cells=[new_markdown_cell("## Section"), code, new_markdown_cell(prose)])


@every_lesson
def test_the_lesson_passes_the_lint_and_is_in_normal_form(path):
    notebook = nbformat.read(path, 4)
    normal = copy.deepcopy(notebook)
    refresh.normalise(normal)
    assert lint.problems(notebook) == []
    assert notebook == normal


@every_lesson
def test_the_lessons_links_lead_somewhere(path):
    prose = " ".join(cell.source for cell in nbformat.read(path, 4).cells)
    targets = re.findall(r"\]\(([^):#]+\.ipynb)", prose)
    assert f"../exercises/{path.name}" in targets
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize("prose", ["0.99", "0.987", "25%", "−3.2", "1048", "lesson 04", "$7x$"])
def test_a_supported_number_passes(prose):
    assert lint.problems(lesson(prose)) == []


@pytest.mark.parametrize("prose", ["0.98", "0.9868", "26%", "3.2", "1,049", "forty"])
def test_an_unsupported_number_fails(prose):
    assert "quoted number" in lint.problems(lesson(prose))[0]


def test_another_sections_output_is_no_support():
    assert lint.problems(lesson("## Next\n0.9867"))


@pytest.mark.parametrize(
    ("notebook", "problem"),
    [
        (lesson(execution_count=None), "not executed in order"),
        (lesson(output=new_output("stream", name="stderr", text="Warning")), "stderr"),
        (lesson(output=new_output("display_data", {"text/html": "<td>...</td>"})), "truncated"),
        (lesson(output=new_output("display_data", {"image/png": "AA=="})), "no alt text"),
        (lesson(metadata={"tags": ["nbval-ignore-output"]}), "only a slider"),
        (lesson(source="# NBVAL_SKIP"), "only a slider"),
        (lesson(source="interact(draw)"), "stored with no output"),
    ],
)
def test_each_blind_spot_is_caught(notebook, problem):
    assert problem in lint.problems(notebook)[0]


def test_one_changed_digit_fails_nbval(tmp_path):
    stored = MODEL.read_text(encoding="utf-8")
    assert "sd 15.4" in stored
    (tmp_path / MODEL.name).write_text(stored.replace("sd 15.4", "sd 15.5"), encoding="utf-8")
    settings = refresh.LESSONS.parent / "pyproject.toml"
    command = [sys.executable, "-m", "pytest", "-q", "-c", settings, tmp_path / MODEL.name]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "1 failed" in result.stdout


def test_refreshing_twice_gives_the_same_file(tmp_path):
    path = tmp_path / MODEL.name
    path.write_bytes(MODEL.read_bytes())
    refresh.refresh(path)
    first = path.read_bytes()
    refresh.refresh(path)
    assert path.read_bytes() == first
