"""`lessons mark`: serve nbgrader's marking page, and keep the reports up to date meanwhile."""

import subprocess
import sys
from contextlib import suppress

from lessons_lib.classroom import reports
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.classroom.gradebook import NAME, Marks, course_folder


def serve(assignment: Assignment) -> None:
    """Serve the page until the instructor stops it with Ctrl-C."""
    database = course_folder(assignment) / "gradebook.db"
    if not database.exists():
        raise ValueError(
            f"nothing in {assignment.folder} has been graded yet: run `lessons grade` first"
        )
    command = [
        sys.executable,
        "-m",
        "jupyter_server",
        "--allow-root",
        "-y",
        "--ServerApp.open_browser=True",
    ]
    command.append(f"--ServerApp.default_url=/formgrader/gradebook/{NAME}/{NAME}")
    # Or a login made on nbgrader's page would cover that page's address alone, and not its data.
    command.append("--IdentityProvider.cookie_options=path=/")
    with subprocess.Popen(command, cwd=database.parent) as server:
        reported = database.stat().st_mtime_ns
        try:
            while server.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    server.wait(2)
                if database.stat().st_mtime_ns != reported:
                    with suppress(PermissionError):  # Excel locks a CSV file while it is open
                        _report(assignment)
                    reported = database.stat().st_mtime_ns
        except KeyboardInterrupt:
            server.terminate()
    _report(assignment)


def _report(assignment: Assignment) -> None:
    with Marks(assignment) as marks:
        reports.write(assignment, marks)
