"""The marking page, in headless Chromium."""

import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import urllib.request
from contextlib import closing
from importlib.util import find_spec
from subprocess import PIPE, STDOUT

import psutil
import pytest

from lessons_lib.classroom.answers import WRITTEN, Answer
from lessons_lib.classroom.assignment import RECORD
from lessons_lib.classroom.store import FILE
from lessons_lib.commands import main
from tests.classroom.course import Course, give, grades, hand_in, need

WORDS = "masking_in_words"
MARKUP = "<img src=x onerror=alert(1)></pre></textarea>{{ 7 * 7 }}"
CARELESS_SETTINGS = "c.IdentityProvider.token = ''; c.ServerApp.disable_check_xsrf = True"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
# `lessons`, with a port that is slow to open, so that an address printed too soon is always caught.
LESSONS = """
import time
from tornado.httpserver import HTTPServer
from lessons_lib.commands import main
listen = HTTPServer.listen
HTTPServer.listen = lambda *arguments: time.sleep(0.2) or listen(*arguments)
main()"""


class Server:
    def __init__(self, course):
        self.course, self.port = course, 8950
        self.start(course)

    def start(self, course):
        command = ["mark", course.folder, "--no-browser", f"--port={self.port}"]
        self.process = subprocess.Popen(
            [sys.executable, "-c", LESSONS, *command], stdout=PIPE, stderr=STDOUT, text=True
        )
        self.login = next(line for line in self.process.stdout if "token=" in line).split()[-1]
        self.address, self.port = re.match(r"(.*:(\d+)/marking)", self.login).groups()
        with socket.socket() as visitor:
            self.was_ready = visitor.connect_ex(("127.0.0.1", int(self.port))) == 0

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    need("" if chromium and find_spec("playwright") else "it needs Chromium and playwright")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        window = playwright.chromium.launch(executable_path=chromium).new_context()
        window.new_page()  # the window would close with its last tab, and a new one is slow
        yield window


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "jupyter_server_config.py").write_text(CARELESS_SETTINGS)
    course = Course(folder, ["ann", "bob", "cy", "absent"])
    with course.store() as store:
        for student in ("ann", "bob"):
            hand_in(store, student)
        hand_in(store, "cy", words=MARKUP)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_RUNTIME_DIR", str(folder / "runtime"))
        patch.setenv("JUPYTER_CONFIG_DIR", str(folder))
        server = Server(course)
        yield server
        server.stop()


@pytest.fixture
def server(shared_server):
    """The one server. Whatever a test does to its class is undone afterwards."""
    course = shared_server.course
    record = course.text(RECORD)
    with (
        closing(sqlite3.connect(course.folder / FILE)) as marks,
        closing(sqlite3.connect(":memory:")) as before,
    ):
        marks.backup(before)
        yield shared_server
        before.backup(marks)
    (course.folder / RECORD).write_text(record, "utf-8")
    course.rows()


@pytest.fixture
def open_page(browser, server):
    faults = []

    def open_page(path=f"/question/{WORDS}"):
        page = browser.new_page()
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1") or faults.append(r.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(server.address + path)
        return page

    browser.request.get(server.login)
    yield open_page
    for page in browser.pages[1:]:
        page.evaluate("localStorage.clear()")
        page.close()
    assert faults == []


def shows(page, selector, text):
    from playwright.sync_api import expect

    expect(page.locator(selector)).to_contain_text(text, use_inner_text=True)


def card(student):
    return f"[data-student={student}]"


def test_the_address_is_printed_once_the_port_is_open_to_this_machine_alone(server):
    assert server.was_ready
    process = psutil.Process(server.process.pid)
    family = [process, *process.children()]  # on Windows, a virtual environment's Python is a stub
    sockets = [one for member in family for one in member.net_connections()]
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}


def test_a_port_that_cannot_exist_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["mark", str(tmp_path), "--port", "65536"])
    assert "up to 65535" in capsys.readouterr().err


def test_a_class_is_marked_from_the_keyboard(server, open_page):
    page = open_page("")
    shows(page, "h1", "3 answers left")
    page.keyboard.press("n")
    shows(page, "#left", "3 of 3 left")
    shows(page, "#missing", "absent")
    shows(page, "aside", "Model answer.")
    shows(page, card("cy"), MARKUP)
    page.keyboard.type("13cName the effect.")
    for key in ("Escape", "j", "s", "0", ",", "5", "Enter", "f", "r", "Enter"):
        page.keyboard.press(key)
    for student in ("ann", "bob", "cy"):
        shows(page, f"{card(student)} .state", "Saved")
    shows(page, "#left", "0 of 3 left")
    page.locator(f"{card('ann')} .score").click()
    page.mouse.wheel(0, 100)
    assert [row[WORDS] for row in grades(server.course.folder).values()] == ["2", "0.5", "3", ""]
    assert "Name the effect." in server.course.text("feedback/cy.txt")
    page.reload()
    assert page.locator(f"{card('ann')} .score").input_value() == "2"
    assert page.locator(f"{card('ann')} :checked").count() == 2
    page.keyboard.press("h")
    page.reload()
    assert not re.search(r"\bann\b|1\+1", page.inner_text("main"))


def test_a_score_that_cannot_be_saved_is_said_loudly(open_page):
    page = open_page()
    for typed in ("4", "-1", "two"):
        page.fill(f"{card('ann')} .score", typed)
        shows(page, f"{card('ann')} .state", "NOT SAVED. A score is a number from 0 to 3.")
    page.fill(f"{card('ann')} .score", "1")
    shows(page, f"{card('ann')} .state", "Saved ✓")


def test_two_tabs_never_overwrite_each_other_unawares(server, open_page):
    first, second = open_page(), open_page()
    for page, score, said in [(first, "1", "Saved"), (second, "2", "They gave 1")]:
        page.fill(f"{card('ann')} .score", score)
        shows(page, f"{card('ann')} .state", said)
    assert grades(server.course.folder)["ann"][WORDS] == "1"
    second.click(f"{card('ann')} .mine")
    shows(second, f"{card('ann')} .state", "Saved ✓")
    first.fill(f"{card('ann')} .score", "3")
    first.click(f"{card('ann')} .theirs")
    assert first.input_value(f"{card('ann')} .score") == "2"
    assert grades(server.course.folder)["ann"][WORDS] == "2"


def test_late_students_and_new_versions_arrive_while_the_page_is_open(server, open_page):
    course, page = server.course, open_page()
    course.assign(["ann", "bob", "cy", "absent", "late"])
    with course.store() as store:
        give(store, "bob", WORDS, 2)
        hand_in(store, "bob", words="Second thoughts.")
        hand_in(store, "cy", right=[])
    page.keyboard.press("f")
    shows(page, f"{card('ann')} .state", "Saved")
    assert "late" in grades(course.folder)
    page.reload()
    for text in ("has changed since it was marked", "Second thoughts.", "An answer."):
        shows(page, card("bob"), text)
    page.keyboard.press("a")
    shows(page, "#left", "1 of 3 left")
    page.click(f"{card('cy')} h2 a")
    page.click("text=Count this version")
    shows(page, "article >> nth=0", "This version counts")
    assert [grades(course.folder)[student]["total"] for student in ("bob", "cy")] == ["8", "0"]
    page.click("article >> nth=0 >> text=Withdraw it")
    shows(page, "article >> nth=0", "Withdrawn")
    assert grades(course.folder)["cy"]["total"] == "6"


def test_a_cell_that_failed_shows_the_students_own_output_and_says_so(server, open_page):
    cell = {"is_code": True, "source": "plot(mine)", "failure": "NameError", "is_saved": True}
    answer = Answer([cell | {"text": "412 rows", "images": [PIXEL]}], WRITTEN)
    with server.course.store() as store:
        hand_in(store, "ann", answers={WORDS: answer})
    page = open_page()
    for text in ("NameError", "the output that the student saved", "412 rows"):
        shows(page, card("ann"), text)
    assert page.locator("img").evaluate("img => img.decode().then(() => img.naturalWidth)") == 1


def test_nothing_is_served_or_saved_without_the_login_and_its_token(server, open_page):
    page = open_page()
    for path in ("", f"/question/{WORDS}", "/student?id=ann", f"/picture/1/{WORDS}/0/0", "/pulse"):
        with urllib.request.urlopen(server.address + path) as reply:
            assert "/login" in reply.url
    forged = "fetch(location.href, {method: 'POST', body: '{}'}).then(reply => reply.status)"
    assert page.evaluate(forged) == 403
    for path in ("/api/kernels", "/api/contents", "/files/assignment.json"):
        assert page.evaluate(f"fetch('{path}').then(reply => reply.status)") == 404


def test_an_edit_waits_for_the_server_and_for_its_own_assignment(server, open_page, tmp_path):
    page, first, resit = open_page(), server.course, Course(tmp_path, ["ann"])
    with resit.store() as store:
        hand_in(store, "ann")
    server.stop()
    try:
        page.fill(f"{card('ann')} .score", "1")
        shows(page, "#alarm", "not answering")
        server.start(resit)
        shows(page, f"{card('ann')} .state", "another assignment")
    finally:
        server.stop()
        server.start(first)
    shows(page, f"{card('ann')} .state", "Saved ✓")
    assert [grades(course.folder)["ann"][WORDS] for course in (first, resit)] == ["1", ""]


def test_a_key_never_marks_an_answer_that_is_out_of_sight(server, open_page):
    page = open_page()
    page.set_viewport_size({"width": 1200, "height": 400})
    page.locator(card("cy")).evaluate("card => card.scrollIntoView()")
    page.keyboard.press("0")
    assert page.inner_text(f"{card('ann')} .state") == ""
    page.keyboard.press("f")  # the first key brought it back into view
    shows(page, f"{card('ann')} .state", "Saved")
    with server.course.store() as store:
        assert [mark.score for mark in store.history("ann").marks] == [3]
