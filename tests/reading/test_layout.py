import pytest

LONG = "a,b\n" + "x,1\n" * 2100  # more rows than are sampled


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hull, UK\nMay, 2024\n\na;b\nx;1,5\ny;2,5\n", {"a": ["x", "y"], "b": [1.5, 2.5]}),
        ("Hull, UK\n\na;b, kg\nx;1,5\ny;2,5\n", {"a": ["x", "y"], "b, kg": [1.5, 2.5]}),
        ("a,b\n1,x|y\n2,y|z\n", {"a": [1, 2], "b": ["x|y", "y|z"]}),
        ("a, b\n1, x;y\n2, y;z\n", {"a": [1, 2], "b": ["x;y", "y;z"]}),
        ("site w d\np 1.5 2\nq 2.5 3\n", {"site": ["p", "q"], "w": [1.5, 2.5], "d": [2, 3]}),
        ("Room name\nRoom 1\nRoom 2\n", {"Room name": ["Room 1", "Room 2"]}),
        ("Hull, UK\n\nkg\n1,5\nNA\n2,5e1\n", {"kg": [1.5, 25]}),
        ("Hull, UK\n\nkg\n1.5\n2.5\n", {"kg": [1.5, 2.5]}),
        ('"kg, net"\n1,5\n2,5\n', {"kg, net": [1.5, 2.5]}),
        ("PAR1,PAR2\n3,4\n", {"PAR1": [3], "PAR2": [4]}),
        ("to\na;b\nc\nd\ne\nf\n", {"to": ["a;b", "c", "d", "e", "f"]}),
        ("May\n2024\nto,by,on\nx,y,z\n", {"to": ["x"], "by": ["y"], "on": ["z"]}),
        ('n,to\n1,"Hull,UK\nEU"\n', {"n": [1], "to": ["Hull,UK\nEU"]}),
        ('n;to\n1;"a;b;c\nd"\n', {"n": [1], "to": ["a;b;c\nd"]}),
        ("to\n\nEU\n\nUS\n", {"to": ["EU", "US"]}),
        (",Towns,\n,to,kg\n,EU,1\n,US,2\n", {"to": ["EU", "US"], "kg": [1, 2]}),
    ],
)
def test_the_separator_and_the_header_are_found(read, text, expected):
    assert read(text).to_dict("list") == expected


def test_a_few_closing_lines_do_not_make_a_table_one_column(read):
    assert list(read("a,b\nx,2\ny,4\nz\n5\n")) == ["a", "b"]


def test_a_late_space_does_not_split_one_column(read):
    assert read("kg\n" + "1.5\n" * 200 + "not weighed\n1.5\n").shape == (202, 1)


def test_a_row_set_apart_above_one_column_of_labels_is_asked_about(read):
    with pytest.raises(ValueError, match="row 1 or row 3 could be the header: give --header-row"):
        read("Towns\n\nto\nEU\nUS\n")


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("Hull, UK,2\n", "row 2102 has more cells than the header.*--separator"),
        ('"Big,1\nb,2\nc,2\n3/4" n,3\nd,4\n', 'row 2102 has a stray "'),
        ('"Big,1\nb,2\n', 'a " that never closes'),
    ],
)
def test_a_fault_far_down_is_found_too(read, last, message):
    with pytest.raises(ValueError, match=message):
        read(LONG + last)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"encoding": "ascii"}, "give another --encoding"),
        ({"encoding": "klingon"}, "give another --encoding"),
        ({"separator": "§"}, "--separator must be one ASCII character"),
        ({"separator": ";;"}, "--separator must be one ASCII character"),
        ({"decimal": ";"}, "decimal"),
        ({"header_row": -1}, "header_row"),
        ({"header_row": 3}, "it has no row 3"),
    ],
)
def test_an_option_that_cannot_be_right_is_refused(read, option, message):
    with pytest.raises(ValueError, match=message):
        read("to,kg\nKöln,1\n", **option)


@pytest.mark.parametrize("separator", ["\t", "tab", r"\t"])
def test_a_given_separator_and_encoding_are_used(read, separator):
    saved = "a;b;c\tn\nŁódź;x;y\t1\nz;z;z\n".encode("cp1250")
    assert read(saved, separator=separator, encoding="cp1250")["a;b;c"][2] == "Łódź;x;y"
