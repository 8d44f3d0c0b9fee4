"""What the reports say of a class, whose versions are stored without being run."""

import pytest

from tests.classroom.course import Course, give, hand_in

WORDS = "masking_in_words"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"), "student_id,name\na,Zoë\nb,Bo\nc,Cy\n")
    with course.store() as store:
        hand_in(store, "a", right=["cliffs"])
        give(store, "a", WORDS, 2.5)
        hand_in(store, "b")
        hand_in(store, "b", right=[], name="\x1b[2Jdraft.ipynb")
    course.rows()
    return course


def test_the_grades_file_opens_in_excel_and_has_its_columns_in_order(course):
    header, marked, _, missing = course.text("grades.csv").splitlines()
    assert header == (
        "\ufeffstudent_id,name,status,z_scores,sd_inflation,masking_in_words,modified_z,cliffs,"
        "auto_score,auto_max,manual_score,manual_max,unmarked,total,total_max,note"
    )
    assert marked == "a,Zoë,graded,0,0,2.5,0,2,2,6,2.5,3,0,4.5,9,work.ipynb"
    assert missing == "c,Cy,missing,,,,,,,6,,3,,,9,"


def test_the_feedback_says_whether_the_total_is_final(course):
    assert [course.text(f"feedback/{student}.txt").splitlines()[-1] for student in "abc"] == [
        "Total: 4.5 of 9",
        "Total so far: 6 of 9",
        "Not graded (status: missing). Please talk to your instructor.",
    ]


def test_the_summary_counts_what_is_left_to_do(course):
    assert course.text("summary.txt").splitlines()[-2:] == [
        "Answers still to mark, with `lessons mark`: 1",
        "Students whose versions need a decision there: 1",
    ]


def test_a_files_name_cannot_steer_the_terminal(course):
    assert "b: decide: [2Jdraft.ipynb scores 0" in course.text("summary.txt")
