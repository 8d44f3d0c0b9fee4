"""Mark the written answers, and decide between versions, in a browser."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from lessons_lib.commands._options import add_assignment_folder


def describe(command: ArgumentParser) -> None:
    add_assignment_folder(command)
    command.add_argument("--port", type=_port, default=8899, help="default: %(default)s")
    command.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: Namespace) -> None:
    from lessons_lib.classroom.assignment import Assignment
    from lessons_lib.classroom.page import server
    from lessons_lib.classroom.store import Store

    with Store(Assignment.load(arguments.folder)) as store:
        server.serve(store, arguments.port, not arguments.no_browser)


def _port(text: str) -> int:
    # The system would wrap a larger number round, and the printed address would lead nowhere.
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"expected a whole number up to 65535, got {text!r}")
    return int(text)
