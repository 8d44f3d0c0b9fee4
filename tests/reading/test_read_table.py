import gzip
import io
import sys
import zipfile
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from lessons_lib.reading import origin, read_table, workbook

CLEAN = "code,café,kg\n007,Zoë,1234.5\n010,Ann,\n123,Bo,-2.25\n"
EXPECTED = pd.DataFrame(
    {"code": ["007", "010", "123"], "café": ["Zoë", "Ann", "Bo"], "kg": [1234.5, np.nan, -2.25]}
)
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def assert_clean(table):
    pd.testing.assert_frame_equal(table.reset_index(drop=True), EXPECTED, check_dtype=False)
    assert table["kg"].dtype == float


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace("1234", "1.234"),
        SEMICOLONS.replace("1234", "1\u00a0234"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Weights, by parcel\n\n" + CLEAN,
        "Weights, by parcel, in March\n\n" + CLEAN,
        CLEAN + "Total,,1232.25\nSource: the depot,,\n",
        "Weights,,\nExported:,2024-01-01,\n,,\n" + CLEAN,
        "".join(f",{line},,\n,,,,,\n" for line in CLEAN.splitlines()),
        CLEAN + "Total,,1232.25\n",
        *(CLEAN.replace("Ann,", f"Ann,{gap}") for gap in ["?", "n/a", "N/a ", "NULL", "-"]),
        CLEAN.replace("1234.5", '"$1,234.50"').replace("-2.25", "(2.25)"),
        CLEAN.replace("-", "−"),
        CLEAN.replace("1234.5", "\uff11234\uff0e5"),
        CLEAN.replace(".5", ".5 kg").replace(".25", ".25kg"),
        "```\n" + CLEAN + "```\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, content):
    assert_clean(read(content))


def test_notes_in_the_margin_do_not_move_the_header(read):
    table = read("name,x,,,\na,1,,,\nb,2,ask,the,depot\nc,3,,,\nd,4,,,\n")
    assert table["x"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("name", ["T.CSV.GZ", "t.csv", "t.xls", "t.xlsx", "t"])
def test_a_file_is_told_by_its_content(read, name):
    book = io.BytesIO()
    EXPECTED.to_excel(book, index=False)
    tabs = CLEAN.replace(",", "\t").encode("utf-16")
    for content in (CLEAN, gzip.compress(CLEAN.encode(), mtime=0), tabs, book.getvalue()):
        assert_clean(read(content, name))


@pytest.mark.parametrize("text_under", ["ID", ["Username", "id"], ("id", "ann")])
def test_text_under_keeps_every_cell_as_it_was_typed(read, text_under):
    typed = [["007", "NA"], ["12345678901234567890", "None"], ["42", ""], ["1.50", "Ann"]]
    rows = [["Class", "list"], ["Id", "Name"], *typed]
    book = io.BytesIO()
    pd.DataFrame(rows).replace({"42": 42.0}).to_excel(book, header=False, index=False)
    for content in ("\n".join(map("\t".join, rows)).encode("utf-16"), book.getvalue()):
        table = read(content, "class.xls", text_under=text_under)
        assert (list(table), table.to_numpy().tolist()) == (["Id", "Name"], typed)
        assert table.index.tolist() == [3, 4, 5, 6]


def test_a_workbook_with_a_title_and_a_margin(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame(["Weights"]).to_excel(book, header=False, index=False)
        EXPECTED.to_excel(book, index=False, startrow=3, startcol=1, na_rep="n/a")
        pd.DataFrame().to_excel(book, sheet_name="unused")
    table = read_table(tmp_path / "book.xlsx")
    assert_clean(table)
    assert table.index.tolist() == [5, 6, 7]


def test_a_workbook_with_two_tables_asks_which(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name in ("May", "June"):
            EXPECTED.to_excel(book, sheet_name=name, index=False)
    with pytest.raises(ValueError, match="--sheet: 'May', 'June'"):
        read_table(tmp_path / "book.xlsx")
    assert_clean(read_table(tmp_path / "book.xlsx", sheet="June"))


def test_rows_are_numbered_as_a_spreadsheet_would(read):
    assert read('Title\n\na,b\n"two\nlines",1\n\nx,2\n').index.tolist() == [4, 6]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("kg\n1,5\n2\n", {"kg": [1.5, 2]}),
        ("Weights\nkg\n1.5\n2\n", {"kg": [1.5, 2]}),
        ("t x\n10 158.8\n20 152.0\n", {"t": [10, 20], "x": [158.8, 152]}),
        ("kg,£\n1,$-\n2,$ 1 200.50\n", {"kg": [1, 2], "£": [0, 1200.5]}),
        ("kg\n052\n" + "".join(f"{n}\n" for n in range(60, 72)), {"kg": [52, *range(60, 72)]}),
        ("a,b\n1,5\n2,6\n", {"a": [1, 2], "b": [5, 6]}),
        (",kg\n0,1.5\n1,2\n", {"column 1": [0, 1], "kg": [1.5, 2]}),
        ("kg,kg\n1,2\n", {"kg": [1], "kg (2)": [2]}),
        ("2023,2024\n1.234,2\n", {"2023": [1.234], "2024": [2]}),
        ("a,kg\nx,1\nx,2\nx,oops\n", {"a": ["x"] * 3, "kg": [1, 2, "oops"]}),
    ],
)
def test_small_shapes(read, content, expected):
    assert read(content).to_dict("list") == expected


@pytest.mark.parametrize(
    ("content", "message", "option", "first_row"),
    [
        (
            'a,kg\nx,"1,234"\n',
            "'1,234' in column 'kg', row 2.*--decimal",
            {"decimal": "."},
            ["x", 1234],
        ),
        ("a;kg\nx;1.234\n", "'1.234' in column 'kg'.*--decimal", {"decimal": ","}, ["x", 1234]),
        ("1.5,2\n3,4\n", "row 1 holds numbers.*--header-row", {"header_row": 0}, [1.5, 2]),
        ("a,b\n1,2\n".encode("utf-16-le"), "--encoding", {"encoding": "utf-16-le"}, [1, 2]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(
    read, content, message, option, first_row
):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **option).iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", "it is empty"),
        ("a,b\n", "t.csv", "a header but no rows"),
        ("a,b\nx,1\nHull, UK,2\n", "t.csv", "row 3 has more cells than the header"),
        ('a,b\n"x,1\ny,2\n', "t.csv", "t.csv"),
        ('n\tx\n"Big\t1\nb\t2\n3/4" n\t3\nd\t4\n', "t.tsv", 'row 2 has a stray "'),
        (b"PK\x03\x04 cut short", "t.xlsx", "cannot read t.xlsx"),
        (
            gzip.compress(CLEAN.encode(), mtime=0)[:12] + b"\xff" * 40,
            "t.csv.gz",
            "cannot read t.csv.gz",
        ),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "t.csv.gz", "cannot read t.csv.gz"),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "t.json", "it is JSON"),
        ('{"a": 1}\n{"a": 3}\n', "t.txt", "it is JSON"),
        ("[\n1,\n2\n]", "t.json", "it is JSON"),
        ("<html>\n<table><tr><td>1", "t.xls", "it is a web page"),
        ("%PDF-1.7\n", "t.csv", "it is a PDF"),
    ],
)
def test_a_bad_file_gets_a_clear_error(read, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(content, name)


def test_a_zip_that_is_not_a_workbook_is_named(read):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("table.csv", CLEAN)
    with pytest.raises(ValueError, match="zip archive, not a workbook"):
        read(packed.getvalue(), "table.zip")


def test_prose_over_several_lines_is_not_a_stray_quote(read):
    assert read('n,note,m\n1,"a, b\nc, d, e\nf, g",2\n')["m"].tolist() == [2]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(tmp_path, state):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        EXPECTED.to_excel(book, index=False)
        pd.DataFrame({"rate": [3]}).to_excel(book, sheet_name="Lists", index=False)
        book.sheets["Lists"].sheet_state = state
    assert_clean(read_table(tmp_path / "book.xlsx"))
    assert read_table(tmp_path / "book.xlsx", sheet="Lists")["rate"].tolist() == [3]


def test_a_space_in_the_far_corner_of_a_sheet_changes_nothing(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        EXPECTED.to_excel(book, index=False, na_rep="#REF!")
        book.sheets["Sheet1"]["Z1048576"] = " "
    with mock.patch.object(workbook, "_rows", side_effect=MemoryError):  # it fills the whole area
        assert_clean(read_table(tmp_path / "book.xlsx"))


def test_parquet(read):
    pytest.importorskip("pyarrow")
    stored = read(CLEAN).set_index("code").to_parquet()
    assert_clean(read(stored, "table.parquet"))
    assert origin(read(stored)).address(0, "kg") == "C2"
    assert read(stored, text_under="code")["kg"].tolist() == ["1234.5", "", "-2.25"]
    with pytest.raises(ValueError, match="it is damaged"):
        read(stored[:-20])


def test_parquet_without_pyarrow_says_what_to_install(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ValueError, match="pip install pyarrow"):
        read(b"PAR1\0\0PAR1", "table.parquet")
