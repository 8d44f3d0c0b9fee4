"""The `lessons` command. Each sub-command imports what it needs, so that `--help` is instant."""

import argparse
import io
import os
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has every letter
    try:
        return arguments.run(arguments) or 0
    except (ValueError, OSError) as error:
        print(f"lessons: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lessons", description="A course on outliers and feature engineering."
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    start = commands.add_parser(
        "start", help="copy the course to a folder and open JupyterLab there"
    )
    start.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default="my-course",
        metavar="DIR",
        help="default: %(default)s",
    )
    start.add_argument("--no-launch", action="store_true", help="copy, but do not open JupyterLab")
    start.set_defaults(run=_start)

    tables = commands.add_parser("tables", help="recompute and print every documented table")
    tables.set_defaults(run=_tables)

    audit = commands.add_parser("audit", help="say what to look at in a CSV, TSV or Excel file")
    audit.add_argument("file", type=Path, metavar="FILE")
    audit.add_argument("--json", action="store_true", help="print JSON instead of the summary")
    audit.add_argument("--html", type=Path, metavar="OUT", help="also write a page with plots")
    _add_reading_options(audit).add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help=". or ,"
    )
    audit.set_defaults(run=_audit)

    assign = commands.add_parser("assign", help="write a hand-out and a key for each student")
    assign.add_argument("lessons", nargs="+", metavar="LESSON", help="such as 03")
    assign.add_argument(
        "--roster",
        type=Path,
        required=True,
        metavar="FILE",
        help="a table with a student_id column, and perhaps name",
    )
    assign.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the assignment's folder"
    )
    assign.add_argument("--questions", nargs="+", default=[], metavar="NAME", help="only these")
    assign.add_argument("--masters", type=Path, metavar="DIR", help="default: exercises/source")
    _add_reading_options(assign)
    assign.set_defaults(run=_assign)

    grade = commands.add_parser("grade", help="grade submissions, and write DIR/grades.csv")
    grade.add_argument("folder", type=Path, metavar="DIR", help="the assignment's folder")
    grade.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help="a folder or a zip")
    grade.add_argument(
        "--timeout",
        type=_positive,
        default=20,
        metavar="SECONDS",
        help="for each cell; default: %(default)s",
    )
    grade.add_argument(
        "--memory",
        type=_positive,
        default=2000,
        metavar="MB",
        help="for each submission; default: %(default)s",
    )
    grade.add_argument(
        "--jobs", type=_positive, metavar="N", help="at a time; default: one per core"
    )
    grade.add_argument("--again", action="store_true", help="re-run work that is already graded")
    grade.add_argument(
        "--trust-submissions",
        action="store_true",
        help="if there is no sandbox, run students' code without one",
    )
    grade.set_defaults(run=_grade)

    mark = commands.add_parser("mark", help="mark the written answers in a browser")
    mark.add_argument("folder", type=Path, metavar="DIR", help="the assignment's folder")
    mark.set_defaults(run=_mark)
    return parser


def _add_reading_options(command: argparse.ArgumentParser) -> Any:
    options = command.add_argument_group("only if the file is ambiguous")
    options.add_argument("--separator", metavar="CHAR", help="such as ; or tab")
    options.add_argument("--encoding", metavar="NAME", help="such as cp1250")
    options.add_argument("--header-row", type=int, metavar="N", help="from 1; 0 if there is none")
    options.add_argument("--sheet", metavar="NAME", help="of a workbook")
    return options


def _reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        name: getattr(arguments, name) for name in ("separator", "encoding", "header_row", "sheet")
    }


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, got {text!r}")
    return int(text)


def _start(arguments: argparse.Namespace) -> int:
    from lessons_lib import workspace

    folder = arguments.folder.expanduser()
    is_first_time = not (folder / workspace.first_lesson()).exists()
    added = workspace.lay_out(folder)
    print(
        f"Added {len(added)} notebooks to {folder}. Those already there are untouched.", flush=True
    )
    if arguments.no_launch:
        return 0
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    if is_first_time:  # later, JupyterLab reopens whatever the student left open
        command.append(f"--LabApp.default_url=/lab/tree/{workspace.first_lesson()}")
    if os.name == "posix":  # hand over the terminal, so that Ctrl-C reaches JupyterLab alone
        os.execv(sys.executable, command + ["--allow-root"] * (os.geteuid() == 0))
    return subprocess.call(command)


def _tables(arguments: argparse.Namespace) -> None:
    from lessons_lib import documented_tables

    for section in documented_tables.SECTIONS:
        print(section(), end="\n\n", flush=True)


def _audit(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from lessons_lib.audit import audit
    from lessons_lib.reading import read_table

    if arguments.html and arguments.html.exists() and arguments.html.samefile(arguments.file):
        raise ValueError(f"--html would overwrite {arguments.file}: choose another name")
    if arguments.file.stat().st_size > 20_000_000:
        print(f"Reading {arguments.file.name}", file=sys.stderr)
    table = read_table(arguments.file, decimal=arguments.decimal, **_reading_options(arguments))
    report = audit(
        table, progress=lambda steps, total: tqdm(steps, "Auditing", total, delay=1, leave=False)
    )
    print(report.to_json() if arguments.json else report)
    if arguments.html:
        arguments.html.parent.mkdir(parents=True, exist_ok=True)
        arguments.html.write_text(report.to_html(arguments.file.name), encoding="utf-8")


def _assign(arguments: argparse.Namespace) -> None:
    from lessons_lib.classroom import assigning, masters, roster

    questions = [name for names in arguments.questions for name in names.split(",") if name]
    sheets = assigning.choose(arguments.lessons, questions, arguments.masters or masters.MASTERS)
    students = roster.read_roster(arguments.roster, **_reading_options(arguments))
    added = assigning.assign(sheets, students, arguments.out)
    print(
        f"New hand-outs in {arguments.out / 'handouts'}: {len(added)}. "
        f"Keep the rest of {arguments.out} private."
    )


def _grade(arguments: argparse.Namespace) -> None:
    _need_nbgrader()
    from lessons_lib.classroom import grading, sandbox
    from lessons_lib.classroom.assignment import Assignment
    from lessons_lib.classroom.session import Limits

    assignment = Assignment.load(arguments.folder)
    wrapper = sandbox.wrapper([arguments.folder, arguments.submissions])
    if reason := sandbox.why_unavailable():
        if not arguments.trust_submissions:
            raise ValueError(
                f"there is no sandbox: {reason}. Without one, students' code can do whatever you "
                "can. To run it anyway, add --trust-submissions"
            )
        print(f"Running without a sandbox: {reason}.", file=sys.stderr)
        wrapper = []
    limits = Limits(wrapper, arguments.timeout, arguments.memory)
    print(grading.grade(assignment, arguments.submissions, limits, arguments.jobs, arguments.again))
    print(f"Wrote grades.csv, summary.txt and feedback/ in {arguments.folder}.")


def _mark(arguments: argparse.Namespace) -> None:
    _need_nbgrader()
    from lessons_lib.classroom import marking_page
    from lessons_lib.classroom.assignment import Assignment

    marking_page.serve(Assignment.load(arguments.folder))


def _need_nbgrader() -> None:
    if find_spec("nbgrader") is None:
        raise ValueError(
            "grading needs nbgrader: in the course's folder, run `make instructor` "
            'or pip install ".[instructor]"'
        )
