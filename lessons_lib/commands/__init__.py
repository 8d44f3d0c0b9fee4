"""The `lessons` command, one module for each verb.

A verb has `describe`, which adds its arguments, and `run`, which imports what it needs only when
it is called, so that `--help` is instant.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from lessons_lib.commands import assign, audit, grade, mark, start, tables

VERBS = (start, tables, audit, assign, grade, mark)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has every letter
    try:
        status = arguments.run(arguments) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # its reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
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
    for verb in VERBS:
        name = verb.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=verb.__doc__, description=verb.__doc__)
        command.set_defaults(run=verb.run)
        verb.describe(command)
    return parser
