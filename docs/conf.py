"""The web site: the lessons with their stored outputs, the students' exercises, and the manual."""

import shutil
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from latex2mathml.converter import convert

project = html_title = "Outliers and feature engineering"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.viewcode"]
html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["course.css"]
html_show_copyright = html_copy_source = False
html_math_renderer = "mathml"
default_role = "literal"
autodoc_default_options = {"members": True, "member-order": "bysource"}
autodoc_typehints = "none"
myst_enable_extensions = ["deflist", "dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"

DOCS = Path(__file__).parent


def _copy_notebooks(app: Any, config: Any) -> None:
    """Sphinx reads only below docs/, so copy the notebooks in, each with a link to download it."""
    for part in ("notebooks", "exercises"):
        shutil.rmtree(DOCS / part, ignore_errors=True)
        (DOCS / part).mkdir()
        for path in (DOCS.parent / part).glob("*.ipynb"):
            notebook = nbformat.read(path, as_version=4)
            link = f"{{download}}`Download this notebook <../../{part}/{path.name}>`"
            notebook.cells[0].source += f"\n\n{link}"
            for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
                # A finished progress bar leaves an empty output, which would show as an empty box.
                cell.outputs = [
                    out for out in cell.outputs if out.get("data") != {"text/plain": ""}
                ]
            nbformat.write(notebook, DOCS / part / path.name)


def _point_at_copies(app: Any, name: str, source: list[str]) -> None:
    """The manual links to the originals, so that its links work in the repository too."""
    if "/" not in name:
        source[0] = source[0].replace("](../notebooks/", "](notebooks/")


def _visit_maths(writer: Any, node: nodes.Element) -> None:
    """MathML is drawn by the browser itself, so the site loads nothing from elsewhere."""
    is_block = isinstance(node, nodes.math_block)
    writer.body.append(convert(node.astext(), display="block" if is_block else "inline"))
    raise nodes.SkipNode


def setup(app: Any) -> None:
    """Register the three hooks above."""
    app.connect("config-inited", _copy_notebooks)
    app.connect("source-read", _point_at_copies)
    app.add_html_math_renderer("mathml", (_visit_maths, None), (_visit_maths, None))
