"""What a submission may see and use."""

import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lessons_lib.classroom import sandbox, session
from lessons_lib.classroom.assignment import Assignment
from lessons_lib.commands import grade, main
from tests.classroom.course import MANUAL, Course, need, prefix, rewrite

TWO_QUESTIONS = ("03", "--questions", "z_scores,cliffs")
CHECKS = """
from types import SimpleNamespace
from lessons_lib.checks.questions import Value
make_data = lambda rng: SimpleNamespace()
QUESTIONS = dict.fromkeys(["first", "second"], Value(answer=lambda data: 42))"""
HOG = """
import multiprocessing, time
def hog(_):
    held = np.ones(250_000_000, "u1")
    time.sleep(5)
multiprocessing.Pool(4).map(hog, range(4))"""


@pytest.fixture
def sandboxed():
    need(sandbox.why_unavailable())


@pytest.fixture
def course(tmp_path, own_launcher):
    """Its sheet has two questions, and imports so little that a new sandbox starts quickly."""
    cells = [new_markdown_cell("# Light"), new_code_cell("import numpy as np")]
    for name in ("first", "second"):
        question = f"## {name}\n\n`{name}` · program · easy · 1 min · 1 mark\n\nSix sevens?"
        cells += [new_markdown_cell(question), new_code_cell(f"{name} = 42")]
    nbformat.write(new_notebook(cells=cells), tmp_path / "90_light.ipynb")
    (tmp_path / "90_light.py").write_text(CHECKS)
    return Course(tmp_path, ["a", "b", "c", "d"], "90", "--masters", str(tmp_path))


@pytest.fixture
def patient(monkeypatch):
    """On a busy machine, the clock must not stop a loop before the processor's limit does."""
    monkeypatch.setattr(session, "_CLOCK_PER_CPU", 100)


@pytest.mark.parametrize(
    "loop", ["sum(range(10**15))", "def z_scores(values):\n    while True: pass"]
)
def test_an_endless_loop_costs_only_its_own_question(tmp_path, patient, loop):
    course = Course(tmp_path, ["a"], *TWO_QUESTIONS)
    course.submit("a", rewrite("z_scores-answer", f"{loop}\nz_scores"))
    row = course.grade(None, "--timeout", "1")["a"]
    assert (row["z_scores"], row["cliffs"]) == ("0", "2")
    assert "over 1 second" in course.text("feedback/a.txt")
    assert "a: z_scores was stopped: it ran for over 1 second" in course.text("summary.txt")


def test_without_a_sandbox_grading_needs_consent(course, tmp_path, monkeypatch, capsys, patient):
    course.submit("a", prefix("first-answer", "while True: pass"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["grade", str(course.folder), str(course.inbox)]) == 2
    assert "--trust-submissions" in capsys.readouterr().err
    assert course.grade(None, "--timeout", "1")["a"]["auto_score"] == "1"


def test_a_submission_sees_no_secrets_or_network(course, monkeypatch, sandboxed):
    monkeypatch.setenv("INSTRUCTOR_SECRET", "1")
    private = [course.folder / "keys", course.inbox, Path(__file__).parents[2] / "exercises"]
    with socket.create_server(("127.0.0.1", 0)) as our_server:
        probe = f"""
import os, socket
assert not any(map(os.path.exists, {[*map(str, private)]!r}))
assert "INSTRUCTOR_SECRET" not in os.environ
assert socket.socket().connect_ex({our_server.getsockname()!r}) != 0
assert not os.access(np.__file__, os.W_OK)
"""
        course.submit("a", prefix("first-answer", probe))
        assert course.grade()["a"]["first"] == "1"


def test_one_student_leaves_nothing_for_the_next(tmp_path, sandboxed):
    course = Course(tmp_path, ["a", "b"], *TWO_QUESTIONS)
    probe = """
import ctypes, os, subprocess
assert os.getpid() == 1, "it is a sealed copy"
assert ctypes.CDLL(None).umount2(b"/tmp", 2) != 0
assert not (hasattr(np, "left") or os.path.exists("left") or os.path.exists("/dev/shm/left"))
assert subprocess.run("grep -l 'slee[p].60' /proc/*/cmdline", shell=True).returncode
np.left = open("left", "w"), open("/dev/shm/left", "w"), subprocess.Popen(["sleep", "60"])
"""
    for student in "ab":
        course.submit(student, prefix("cliffs-answer", probe))
    assert [row["cliffs"] for row in course.grade().values()] == ["2", "2"]


def test_memory_and_processes_are_limited_for_the_whole_submission(course, sandboxed):
    excesses = {
        "MemoryError": "np.empty(3 * 10**9, 'u1')",
        "over 800 MB": HOG,
        "over 32 processes": "!for n in $(seq 40); do sleep 9 & done; wait",
        "Right": "import multiprocessing\nwith multiprocessing.Pool(4) as pool: pool.map(abs, [1])",
    }
    for student, code in zip("abcd", excesses.values(), strict=True):
        course.submit(student, prefix("first-answer", code))
    rows = course.grade(None, "--memory", "800")
    for student, said in zip("abcd", excesses, strict=True):
        assert said in course.text(f"feedback/{student}.txt").split("2. ")[0]
        assert rows[student]["second"] == "1"


def test_waiting_is_not_working_and_a_wait_that_was_cut_short_is_tried_again(tmp_path, monkeypatch):
    course = Course(tmp_path, ["a"], *TWO_QUESTIONS)
    course.submit("a", prefix("cliffs-answer", "import time; time.sleep(1.5)"))
    with monkeypatch.context() as busy:
        busy.setattr(session, "_CLOCK_PER_CPU", 1)
        assert (
            "cliffs was stopped: it was still waiting"
            in course.grade(None, "--timeout", "1")["a"]["note"]
        )
    assert course.grade(None, "--timeout", "1")["a"]["cliffs"] == "2"


def test_a_package_of_the_users_cannot_shadow_ours_and_a_failed_start_says_why(
    course, tmp_path, monkeypatch, capsys
):
    course.submit("a")
    (old := tmp_path / "site-packages").mkdir()
    (old / "numpy.py").write_text("raise ImportError('an old NumPy')")
    monkeypatch.setattr(site, "USER_SITE", str(old))
    assert course.grade()["a"]["total"] == "2"
    usual = sandbox.environment("/tmp")
    broken = {"PYTHONPATH": os.pathsep.join([str(old), usual["PYTHONPATH"]])}
    monkeypatch.setattr(sandbox, "environment", lambda _: usual | broken)
    assert main([*course.command(), "--again"]) == 2
    assert "did not start: ImportError: an old NumPy" in capsys.readouterr().err


def test_a_course_installed_under_tmp_is_still_there_for_each_student(course, sandboxed):
    probe = """
import os, lessons_lib.screening as late
assert os.getpid() == 1 and not os.access(late.__file__, os.W_OK)"""
    course.submit("a", prefix("first-answer", probe))
    with tempfile.TemporaryDirectory(dir="/tmp") as elsewhere:
        shutil.copytree(sandbox.PACKAGE, Path(elsewhere, "lessons_lib"))
        command = [sys.executable, "-m", "lessons_lib", *course.command()]
        subprocess.run(command, cwd=elsewhere, check=True)
    assert course.rows()["a"]["first"] == "1"


def test_the_scratch_space_is_100_mb(tmp_path, sandboxed):
    course = Course(tmp_path, ["a"], *TWO_QUESTIONS)
    course.submit("a", prefix("cliffs-answer", "import shutil; print(shutil.disk_usage('.')[0])"))
    course.grade()
    assert round(int(course.cells("a", "cliffs")[0]["text"]) / 10**6) == 100


def test_an_assignment_inside_pythons_own_folder_stays_hidden(tmp_path, monkeypatch, sandboxed):
    (tmp_path / "hw").mkdir()
    for name, text in [("hw/key", "key"), ("work.zip", "work"), ("library", "library")]:
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(sandbox, "python_folders", lambda: [str(tmp_path)])
    wrapper = sandbox.wrapper([tmp_path / "hw", tmp_path / "work.zip"])
    files = [tmp_path / name for name in ("hw/key", "work.zip", "library")]
    seen = subprocess.run([*wrapper, "/bin/cat", *files], capture_output=True, text=True)
    assert seen.stdout == "library"


def test_a_bubblewrap_that_refuses_to_run_is_no_sandbox(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: "bwrap")
    refusal = [sys.executable, "-S", "-c", "raise SystemExit('Permission denied')"]
    monkeypatch.setattr(sandbox, "wrapper", lambda: refusal)
    assert "allowed to run (Permission denied)" in sandbox.why_unavailable()


def test_a_whole_submission_that_runs_out_of_time_is_stopped_and_run_again(tmp_path, monkeypatch):
    course = Course(tmp_path, ["a"], *TWO_QUESTIONS)
    course.submit("a", prefix("cliffs-answer", "import time; time.sleep(0.3)"))
    with monkeypatch.context() as hurry:
        hurry.setattr(session, "_CELLS_OF_PATIENCE", -3)  # this takes away the extra minute too
        row = course.grade()["a"]
    assert (row["status"], row["total"]) == ("stopped", "")
    assert "the time allowed for a whole submission" in row["note"]
    assert course.grade()["a"]["total"] == "3"


def test_a_set_up_that_fails_gives_no_mark_rather_than_zero(tmp_path):
    course = Course(tmp_path, ["a"], *TWO_QUESTIONS)
    course.submit("a")
    assignment = Assignment.load(course.folder)
    assignment.sheets[0].setup += "\nopen('only_on_the_instructors_machine.csv')"
    assignment.save()
    row = course.grade()["a"]
    assert (row["status"], row["total"]) == ("stopped", "")
    assert "the set-up cell failed (FileNotFoundError" in row["note"]


def test_the_defaults_are_the_manuals_and_a_limit_of_zero_is_refused(capsys):
    grade.describe(parser := ArgumentParser())
    usual, manual = parser.parse_args(["hw"]), MANUAL.read_text("utf-8")
    assert f"| {usual.timeout} seconds of processor time" in manual
    assert f" {usual.memory:,} MB (`--memory`) and {session.MAX_PROCESSES} processes" in manual
    with pytest.raises(SystemExit):
        parser.parse_args(["hw", "--timeout", "0"])
    assert "a whole number above 0" in capsys.readouterr().err
