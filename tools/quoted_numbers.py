"""Check that each number in a lesson's prose has something to stand on.

A number is supported if, rounded as it is quoted, it

- is printed by a cell of the same ``##`` section, or is a literal in that section's code;
- was quoted, with support, earlier in the lesson; or
- is listed under ``given`` in its cell's metadata, which is for facts that nobody measured here.

The opening, before the first section, may draw on any section. A figure's title and alt text are
prose too. Formulas, code spans, link targets and the numbers of lessons are not checked.
"""

import ast
import re
from collections.abc import Iterator

from nbformat import NotebookNode

_NUMBER = re.compile(r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d+)?%?")
_NOT_PROSE = re.compile(
    r"```.*?```|`[^`]*`|\$\$.*?\$\$|(?<!\\)\$[^$\n]+\$|\]\([^)]*\)|^\s*\d+\. |^# \d+"
    r"|\b[Ll]essons?\s\d\d(?:(?:,\s|\sand\s|\sto\s)\d\d\b)*|\d+ minutes to work through",
    re.DOTALL | re.MULTILINE,
)
_SPELLED_OUT = re.compile(
    r"\b(eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty)\b",
    re.IGNORECASE,
)


def unsupported_numbers(notebook: NotebookNode) -> Iterator[tuple[int, str]]:
    """The cell number and the text of each quoted number that nothing supports."""
    sections = _sections(notebook)
    evidence = [{value for _, cell in section for value in _evidence(cell)} for section in sections]
    evidence[0] = set().union(*evidence)
    vouched: set[float] = set()
    for position, section in enumerate(sections):
        for number, cell in section:
            prose = _NOT_PROSE.sub(" ", _prose(cell))
            for word in _SPELLED_OUT.finditer(prose):
                yield number, f"'{word[0]}' (write it in digits, so that it can be checked)"
            given = {_value(text) for text in _numbers(cell.metadata.get("given", ""))}
            for quoted in _numbers(prose):
                support = {v for v in evidence[position] | given if _rounds_to(v, quoted)}
                if not support and _value(quoted) not in vouched:
                    yield number, quoted
                elif position > 0:
                    vouched.add(_value(quoted))


def _sections(notebook: NotebookNode) -> list[list[tuple[int, NotebookNode]]]:
    sections: list[list[tuple[int, NotebookNode]]] = [[]]
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            sections.append([])
        sections[-1].append((number, cell))
    return sections


def _prose(cell: NotebookNode) -> str:
    figures = [out.data for out in cell.get("outputs", []) if "image/png" in out.get("data", {})]
    captions = "\n".join(figure.get("text/plain", "") for figure in figures)
    return cell.source if cell.cell_type == "markdown" else captions


def _evidence(cell: NotebookNode) -> Iterator[float]:
    if cell.cell_type != "code":
        return
    for output in cell.outputs:
        if "image/png" not in (data := output.get("data", {})):
            yield from map(_value, _numbers(output.get("text", data.get("text/plain", ""))))
    for node in ast.walk(ast.parse(cell.source)):
        literal = node.operand if isinstance(node, ast.UnaryOp) else node
        if isinstance(literal, ast.Constant) and isinstance(literal.value, int | float):
            yield literal.value if literal is node else -literal.value


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall(text.replace("−", "-"))


def _value(text: str) -> float:
    return float(text.replace(",", "").rstrip("%"))


def _rounds_to(value: float, quoted: str) -> bool:
    half_step = 0.5 * 10.0 ** -len(quoted.rstrip("%").partition(".")[2]) + 1e-9
    readings = [value, 100 * value] if quoted.endswith("%") else [value]
    return any(abs(reading - _value(quoted)) <= half_step for reading in readings)
