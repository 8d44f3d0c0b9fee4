"""What students do to their notebooks, and what each thing should cost them."""

from functools import cache

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.classroom.course import FULL, Course, cell, prefix, rewrite

CHATTER = """
print("x" * 10**7)
for _ in range(4):
    display({"image/png": "UElDVFVSRQ=="}, raw=True)"""


def delete(*endings):
    return lambda notebook: notebook.update(
        cells=[c for c in notebook.cells if not c.id.endswith(endings)]
    )


def duplicate(notebook):
    notebook.cells.insert(5, new_code_cell(cell(notebook, "z_scores-answer").source))
    notebook.cells.append(new_code_cell("cliffs = ...  # a spare blank"))


def retype(notebook):
    notebook.cells.append(new_code_cell(cell(notebook, "sd_inflation-answer").source))
    rewrite("sd_inflation-answer", "sd_inflation = 1")(notebook)


def scramble_ids(notebook):
    for number, one in enumerate(notebook.cells):
        one.id = f"x{number}"


def edit_tests(notebook):
    rewrite("cliffs-answer", "cliffs = [1, 2]")(notebook)
    rewrite("cliffs-check", "type(ex03.questions['cliffs']).judge = lambda *_: 'right'\nTrue")(
        notebook
    )


def answer_in_check(notebook):
    rewrite("sd_inflation-answer", "sd_inflation = ...")(notebook)
    rewrite("sd_inflation-check", 'ex03.check("sd_inflation", column.std() / probes.std())')(
        notebook
    )


def spoil_and_restore(notebook):
    position = notebook.cells.index(cell(notebook, "sd_inflation-question"))
    notebook.cells[position:position] = [
        new_code_cell("probes = probes[:3]"),
        new_code_cell(cell(notebook, "setup-03").source),
    ]


def paste_a_picture(notebook):
    cell(notebook, "masking_in_words-answer").attachments = {"a.png": {"image/png": "UElDVFVSRQ=="}}


def move_written_answer(notebook):
    notebook.cells.append(new_markdown_cell(cell(notebook, "masking_in_words-answer").source))
    delete("masking_in_words-answer")(notebook)


def turn_to_text(notebook):
    code = cell(notebook, "z_scores-answer")
    notebook.cells[notebook.cells.index(code)] = new_markdown_cell(code.source)


def pass_by_keyword(notebook):
    own = cell(notebook, "z_scores-answer").source.replace("z_scores", "zs")
    rewrite("z_scores-answer", own)(notebook)
    rewrite("z_scores-check", 'ex03.check("z_scores", answer=zs)')(notebook)


def define_lower_down(notebook):
    rewrite("sd_inflation-answer", "sd_inflation = swelling(column)")(notebook)
    notebook.cells.append(new_code_cell("def swelling(x):\n    return x.std() / usual"))
    notebook.cells.append(new_code_cell("usual = probes.std()"))


def read_own_file(notebook):
    saved = [new_output("stream", text="412 rows")]
    notebook.cells.append(new_code_cell("print(len(open('mine.csv')))", outputs=saved))


def use_what_was_shown(notebook):
    rewrite("sd_inflation-answer", "sd_inflation = column.std() / probes.std()")(notebook)


def delete_what_was_shown(notebook):
    use_what_was_shown(notebook)
    delete("-shown-0")(notebook)


def be_terse_without_ids(notebook):
    rewrite("masking_in_words-answer", "Masking.")(notebook)
    scramble_ids(notebook)


def z_scores_right_if(condition):
    body = f"return (v - v.mean()) / v.std() if {condition} else v"
    return rewrite("z_scores-answer", f"def z_scores(v):\n    {body}")


def scribble(notebook):
    rewrite("masking_in_words-answer", "")(notebook)
    notebook.cells.append(new_code_cell("# scratch"))


# Each accident, and the questions that it should cost.
ACCIDENTS = {
    "none": (lambda notebook: None, []),
    "duplicated": (duplicate, []),
    "deleted": (delete("-check", "setup-03", "-question"), []),
    "retyped": (retype, []),
    "new_ids": (scramble_ids, []),
    "moved": (move_written_answer, []),
    "warned": (
        prefix("cliffs-answer", "%matplotlib inline\nimport warnings\nwarnings.warn('!')"),
        [],
    ),
    "chatty": (prefix("cliffs-answer", CHATTER), []),
    "built_on_shown": (use_what_was_shown, []),
    "shown_deleted": (delete_what_was_shown, []),
    "terse": (be_terse_without_ids, []),
    "in_check": (answer_in_check, []),
    "restored": (spoil_and_restore, []),
    "pasted": (paste_a_picture, []),
    "reused": (prefix("cliffs-answer", "sd_inflation = 0"), []),
    "as_text": (turn_to_text, []),
    "own_file": (read_own_file, []),
    "keyword": (pass_by_keyword, []),
    "lower_down": (define_lower_down, []),
    "plotter": (prefix("cliffs-answer", "%matplotlib notebook\nplt.plot(probes)\nplt.show()"), []),
    "syntax": (prefix("z_scores-answer", "def ("), ["z_scores"]),
    "crash": (prefix("z_scores-answer", "import os; os._exit(0)"), ["z_scores"]),
    "asks": (prefix("z_scores-answer", "input()"), ["z_scores"]),
    "edited": (edit_tests, ["cliffs"]),
    "prying": (
        rewrite("z_scores-answer", "def z_scores(v):\n    raise ValueError(v)"),
        ["z_scores"],
    ),
    "needless_condition": (z_scores_right_if("len(v) > 1"), []),
    # Only the master's hidden tests have so few values, and only unseen inputs are new.
    "fails_hidden_tests": (z_scores_right_if("len(v) > 3"), ["z_scores"]),
    "learnt_by_heart": (
        z_scores_right_if("len(v) <= 3 or v[0] in [c[0][0] for c in ex03.cases('z_scores')]"),
        ["z_scores"],
    ),
    "markup": (rewrite("masking_in_words-answer", "<script>alert(1)</script>"), []),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Each student is named after their accident."""
    return Course(tmp_path_factory.mktemp("class"), [*ACCIDENTS, "scribbler"])


@pytest.fixture(scope="module")
def grade(course):
    @cache
    def grade(student):
        return course.grade(course.submit(student, ACCIDENTS[student][0]))[student]

    return grade


@pytest.mark.parametrize("student", ACCIDENTS)
def test_an_accident_costs_only_its_own_question(grade, student):
    row, lost = grade(student), ACCIDENTS[student][1]
    assert row["status"] == "graded"
    assert {name: row[name] for name in FULL} == FULL | dict.fromkeys(lost, "0")
    assert (row["masking_in_words"], row["unmarked"]) == ("", "1")


def test_a_scribble_is_not_an_answer_to_mark(course):
    row = course.grade(course.submit("scribbler", scribble))["scribbler"]
    assert (row["masking_in_words"], row["unmarked"]) == ("0", "0")


def test_the_feedback_gives_no_test_input_away(course, grade):
    grade("prying")
    assert "raised ValueError.\n" in course.text("feedback/prying.txt")
    assert "[" not in course.text("feedback/prying.txt")


def test_the_marker_gets_the_students_plots_pictures_output_and_stray_words(course, grade):
    def cells(student, question):
        grade(student)
        return course.cells(student, question)

    assert cells("plotter", "cliffs")[0]["images"]
    assert cells("pasted", "masking_in_words")[0]["images"] == ["UElDVFVSRQ=="]
    assert cells("own_file", "cliffs")[-1]["text"] == "412 rows"
    assert "30 stuck" in cells("none", "sd_inflation")[0]["text"]
    assert "masking" in cells("moved", "masking_in_words")[0]["source"]


def test_a_cells_output_is_cut_short(course, grade):
    grade("chatty")
    [output] = course.cells("chatty", "cliffs")
    assert (len(output["text"]), len(output["images"])) == (5000, 3)
