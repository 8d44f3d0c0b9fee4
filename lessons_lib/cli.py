"""The `lessons` command. Each sub-command imports what it needs, so that `--help` is instant."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    arguments = _parser().parse_args(argv)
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
    return parser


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
