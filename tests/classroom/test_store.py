"""The store's promises, tried without running any notebook."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lessons_lib.classroom import reports
from lessons_lib.classroom.answers import Answer
from lessons_lib.classroom.history import CHOSEN, WITHDRAWN
from lessons_lib.classroom.store import FILE, ConflictError
from lessons_lib.commands import main
from tests.classroom.course import FULL, Course, give, grades, hand_in

WORDS = "masking_in_words"


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path, ["a"])


@pytest.fixture
def store(course):
    with course.store() as store:
        yield store


def line(store, student="a"):
    return reports.Line(student, "", store.history(student))


def test_no_order_of_hand_ins_lowers_a_mark(store):
    with store.turn():
        for seed in range(150):
            rng, student = random.Random(seed), f"s{seed}"
            for _ in range(12):
                before = line(store, student)
                if before.current and rng.random() < 0.4:
                    give(store, student, rng.choice([*FULL, WORDS]), rng.choice([0, 0.5, 1]))
                    continue
                right, words = rng.sample([*FULL], rng.randint(0, 4)), rng.choice(["", "A", "B"])
                hand_in(store, student, right, words, rng.choice(["graded"] * 4 + ["stopped"]))
                assert line(store, student).total >= before.total, seed


def test_an_unchanged_answer_keeps_its_mark_and_a_changed_one_needs_another_look(store):
    first = hand_in(store, "a", right=["z_scores"])
    give(store, "a", WORDS, 2)
    give(store, "a", "cliffs", 1)
    hand_in(store, "a", right=["z_scores", "modified_z"])
    assert (line(store).total, line(store).unmarked) == (6, 0)
    hand_in(store, "a", words="Another.")
    assert [name for name, s in line(store).scores.items() if s.is_stale] == [WORDS, "cliffs"]
    give(store, "a", WORDS, 3)
    give(store, "a", "cliffs", None)
    assert (line(store).total, line(store).unmarked) == (9, 0)
    store.decide("a", CHOSEN, first.id, seen=6)
    assert [line(store).scores[name].value for name in (WORDS, "cliffs")] == [2, 1]  # its own marks
    assert line(store).unmarked == 0


def test_an_old_version_that_is_graded_once_more_does_not_come_back(store):
    hand_in(store, "a", words="A draft.")
    final = hand_in(store, "a", words="The final answer.")
    hand_in(store, "a", words="A draft.")
    assert (line(store).current.id, line(store).undecided) == (final.id, [])


def test_a_verdict_that_changes_under_an_override_needs_another_look(store):
    hand_in(store, "a", answers={"cliffs": Answer(status="not yet")})
    give(store, "a", "cliffs", 1)
    hand_in(store, "a", answers={"cliffs": Answer(status="right")})
    assert line(store).scores["cliffs"].is_stale


def test_a_draft_graded_late_does_not_turn_an_unmarked_answer_into_a_zero(store):
    hand_in(store, "a")
    hand_in(store, "a", words="")
    assert line(store).scores[WORDS].value is None


def test_a_decision_is_asked_for_until_it_is_made_or_overtaken(store):
    first = hand_in(store, "a", right=["cliffs"])
    hand_in(store, "a", right=[])
    assert len(line(store).undecided) == 1
    store.decide("a", CHOSEN, first.id, seen=3)
    assert not line(store).undecided
    hand_in(store, "a", status="stopped")
    assert (line(store).status, len(line(store).undecided)) == ("graded", 1)
    hand_in(store, "a")
    assert not line(store).undecided


def test_withdrawing_the_only_version_leaves_a_student_missing_until_it_is_chosen_again(store):
    only = hand_in(store, "a")
    store.decide("a", WITHDRAWN, only.id, seen=2)
    assert line(store).status == "missing"
    store.decide("a", CHOSEN, only.id, seen=4)
    assert line(store).total == 6


def test_withdrawing_a_version_falls_back_on_the_best_of_the_rest(store):
    hand_in(store, "a", right=["cliffs"])
    hand_in(store, "a", right=["z_scores"])
    store.decide("a", WITHDRAWN, hand_in(store, "a").id, seen=5)
    assert line(store).total == 2


def test_a_version_with_no_grade_cannot_be_chosen(store):
    with pytest.raises(ValueError, match="cannot be chosen"):
        store.decide("a", CHOSEN, hand_in(store, "a", status="stopped").id, seen=1)


def test_an_edit_made_on_an_old_view_is_refused(store):
    first = hand_in(store, "a")
    store.give("a", WORDS, (1, "", ""), seen=(first.id, 0))
    store.give("a", WORDS, (1, "", ""), seen=(first.id, 0))  # the same edit, sent twice
    with pytest.raises(ConflictError, match="meanwhile"):
        store.give("a", WORDS, (2, "", ""), seen=(first.id, 0))
    hand_in(store, "a", words="Another.")
    with pytest.raises(ConflictError, match="Another version"):
        store.give("a", WORDS, (2, "", ""), seen=(first.id, 1))
    with pytest.raises(ConflictError):
        store.decide("a", WITHDRAWN, first.id, seen=2)
    assert [mark.score for mark in store.history("a").marks] == [1]


@pytest.mark.parametrize("change", ["UPDATE answers SET status = ''", "DELETE FROM versions"])
def test_history_cannot_be_rewritten(course, store, change):
    hand_in(store, "a")
    with (
        closing(sqlite3.connect(course.folder / FILE)) as database,
        pytest.raises(sqlite3.IntegrityError),
    ):
        database.execute(change)


def test_a_store_from_a_newer_release_is_refused(course, capsys):
    with closing(sqlite3.connect(course.folder / FILE)) as database:
        database.execute("PRAGMA user_version = 99")
    assert main(["grade", str(course.folder)]) == 2
    assert "newer release" in capsys.readouterr().err


def test_marks_tried_out_on_the_key_are_not_the_students(store):
    hand_in(store, "a", words="The model answer.", is_key=True)
    give(store, "a", WORDS, 3, "Only trying.")
    give(store, "a", "cliffs", 0)
    assert line(store).total == 7
    hand_in(store, "a", right=["cliffs"])
    assert (line(store).total, line(store).scores[WORDS].mark) == (2, None)


def test_a_key_never_replaces_real_work(store):
    hand_in(store, "a", right=["cliffs"])
    hand_in(store, "a", is_key=True)
    assert line(store).total == 2


def test_a_stopped_version_needs_no_decision_once_it_has_been_graded(store):
    hand_in(store, "a", right=["cliffs"])
    hand_in(store, "a", status="stopped", fingerprint="slow")
    hand_in(store, "a", fingerprint="slow")
    assert (line(store).total, line(store).undecided) == (6, [])


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_lost_store_does_not_blank_the_last_copy_of_the_grades(course, capsys, lose):
    with course.store() as store:
        hand_in(store, "a")
    before = course.rows()
    lose(course.folder / FILE)
    assert main(["grade", str(course.folder)]) == course.assign(["a"]) == 2
    assert "restore it" in capsys.readouterr().err
    assert grades(course.folder) == before


def test_a_lost_record_stops_the_commands(course, capsys):
    (course.folder / "assignment.json").unlink()
    assert main(["grade", str(course.folder)]) == course.assign(["a"]) == 2
    by_grade, by_assign = capsys.readouterr().err.splitlines()
    assert "has no assignment.json" in by_grade
    assert "has lost its assignment.json: restore it" in by_assign


def test_a_record_that_has_lost_a_part_is_refused(course, capsys):
    (course.folder / "assignment.json").write_text("{}")
    assert main(["grade", str(course.folder)]) == 2
    assert "is damaged" in capsys.readouterr().err
