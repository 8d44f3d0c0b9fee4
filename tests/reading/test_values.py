import io

import numpy as np
import openpyxl
import pandas as pd
import pytest


@pytest.mark.parametrize("first", [1700000000000000001, 17000000000000000001, 10**25 + 1])
@pytest.mark.parametrize("after", ["", "\n", ",3\n", "n/a,3\n", "...,3\n", "Total,3\n"])
def test_long_ids_keep_every_digit(read, first, after):
    table = read(f"id,n\n{first},1\n{first + 1},2\n{after}")
    assert [str(cell) for cell in table["id"].dropna().array] == [str(first), str(first + 1)]


@pytest.mark.parametrize("last", ["?,3\n", "Total,3\n"])
def test_truth_values_survive_a_gap_or_a_total(read, last):
    assert read("ok,n\nTRUE,1\nfalse,2\n" + last)["ok"].dropna().tolist() == [True, False]


def test_a_total_does_not_turn_a_short_column_into_text(read):
    assert read("n,kg\n7,1\n,2\nTotal,3\n")["n"].dropna().tolist() == [7]


def test_only_a_column_of_long_numbers_is_one_of_ids(read):
    assert read(f"n\n1\n2\n{10**20}\n")["n"].dtype == float
    assert read(f"id\n{2**60}\n{2**60 + 1}\n")["id"].dtype == np.int64
    assert read(f"n\n$1\n$2\n${10**400}\n")["n"].tolist() == [1, 2, np.inf]


def test_numbers_have_numpys_types(read):
    table = read("a,b,c,d\n1.5,1,$1,\n2.5,,$2.50,\n")
    assert table.dtypes.tolist() == [np.float64] * 4


@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [
        ('a,b\n1.5,"1,234"\n', None, [1.5, 1234]),
        ('a,b\n1.25,"1,5"\n2.25,\n', None, [1.25, 1.5]),
        ('a,b\nx,"1,234"\n', ",", ["x", 1.234]),
        ("a,b\nx,1.234\n", ",", ["x", 1234]),
    ],
)
def test_what_settles_a_columns_decimal_mark(read, text, decimal, expected):
    assert read(text, decimal=decimal).iloc[0].tolist() == expected


def test_a_blank_line_does_not_change_a_type(read):
    assert read("n,ok\n1,True\n\n2,False\n").dtypes.tolist() == [np.int64, bool]


@pytest.mark.parametrize("mark", ["NA", "None", "Nan", "***", "..."])
def test_some_marks_are_gaps_among_values_and_labels_among_labels(read, mark):
    table = read(f"to,kg,on\nEU,1,2024-01-01\n{mark},{mark},{mark}\nUS,2,2024-01-02\n")
    assert table["to"].tolist() == ["EU", mark, "US"]
    assert table.isna().sum().tolist() == [0, 1, 1]


def test_the_usual_gaps_are_gaps_among_labels_too(read):
    table = read("to,strand\nEU,+\n?,-\nn/a,+\nNULL,-\n-,+\n")
    assert table.isna().sum().tolist() == [4, 0]


def test_a_bare_na_is_a_gap_where_text_is_quoted(read):
    assert read('"","to"\n"1","EU"\n"2",NA\n')["to"].isna().tolist() == [False, True]
    assert read('"","to"\n"1","EU"\n"2","NA"\n')["to"].tolist() == ["EU", "NA"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["10%", "15%", "20%"], [10, 15, 20]),
        ([10, "15%", 20], [10, 15, 20]),
        ([0.1, "15%", 0.2], [0.1, 0.15, 0.2]),
        ([1.1, "150%", 2.2], [1.1, 1.5, 2.2]),
        (["70 kg", "71.5 kg", "160 lb"], [70, 71.5, "160 lb"]),
        (["1st", "21st", "31st"], ["1st", "21st", "31st"]),
        (["1,2", "1,2,4", "2,3,4", "1,3", "3"], ["1,2", "1,2,4", "2,3,4", "1,3", "3"]),
        (["0-", "20-", "50-"], ["0-", "20-", "50-"]),
        ([10, "999-", 20], [10, -999, 20]),
        (["052", "1.5", "61"], [52, 1.5, 61]),
        (["052", "7", "061"], ["052", "7", "061"]),
        (["052", *map(str, range(100, 120))], ["052", *map(str, range(100, 120))]),
        ([*map(str, range(8)), *"abcdef"], [*map(str, range(8)), *"abcdef"]),
        ([*range(70), *"abcdef"], [*range(70), *"abcdef"]),
        (["$5", "€6", "$7", 8], [5, "€6", 7, 8]),
        (["'007", "'010"], ["'007", "'010"]),
        (["1,23,456", "12,34,567.5"], [123456, 1234567.5]),
        (["192.168.10.100", "192.168.10.101"], ["192.168.10.100", "192.168.10.101"]),
    ],
)
def test_numbers_with_something_attached(read, cells, expected):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["n", "x"], *enumerate(cells)]:
        book.active.append(row)
    book.save(saved)
    assert read(saved.getvalue())["x"].tolist() == expected
    assert read(pd.DataFrame({"x": cells}).to_csv())["x"].tolist() == expected


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_list_of_choices_does_not_set_another_columns_decimal_mark(read, separator):
    text = pd.DataFrame({"ticked": ["1,4", "2,5"], "pay": ["20,100", "21,200"]}).to_csv(
        sep=separator
    )
    with pytest.raises(ValueError, match=r"'20,100'.*--decimal"):
        read(text)
    assert read(text, decimal=".")["pay"].tolist() == [20100, 21200]


def test_among_semicolons_one_column_settles_another(read):
    assert read("a;b\n1,5;1.234\n").iloc[0].tolist() == [1.5, 1234]


def test_a_late_ambiguous_number_among_whole_ones_is_still_asked_about(read):
    with pytest.raises(ValueError, match=r"'1\.234' in column 'b', row 2502"):
        read("a;b\n" + "1;2\n" * 2500 + "1;1.234\n")
