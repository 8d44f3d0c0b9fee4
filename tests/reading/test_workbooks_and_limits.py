import gzip
import io
import zipfile
from datetime import date, datetime
from unittest import mock

import openpyxl
import pandas as pd
import pytest

from lessons_lib.reading import numerals, sources, workbook

TEXT = b"a,b\n" + b"1,2\n" * 100


def xlsx(*rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def test_a_workbooks_cells_keep_their_types(read):
    cells = [date(2024, 5, 1), datetime(2024, 5, 1, 9, 30), True, 1e20]
    saved = xlsx(["day", "time", "ok", "n"], cells)
    assert read(saved).iloc[0].tolist() == [pd.Timestamp("2024-05-01"), *cells[1:]]
    as_text = read(saved, text_under="day").iloc[0].tolist()
    assert as_text == ["2024-05-01", "2024-05-01 09:30:00", "TRUE", "1e+20"]


def test_a_truth_value_or_a_date_among_numbers_is_not_a_number(read):
    strays = [True, datetime(2024, 5, 1)]
    saved = xlsx(["n"], *([cell] for cell in [5, 6, "7 ", 8, *strays]))
    assert list(map(type, read(saved)["n"])) == [int] * 4 + [bool, datetime]


def test_a_truth_value_is_not_parsed_as_one():
    assert numerals.parse(pd.Series([5, True])).isna().tolist() == [False, True]


def test_a_workbooks_numbers_do_not_settle_the_mark_in_its_text(read):
    with pytest.raises(ValueError, match="--decimal"):
        read(xlsx(["a", "b"], [1.5, "1,234"]))  # 1.5 may have been shown as 1,5


def test_a_missing_date_is_empty_text():
    assert workbook.as_typed(pd.NaT) == ""


def test_a_cell_of_spaces_is_empty(read):
    assert read(xlsx(["a", "b"], [1, 2, " "], [3, 4])).shape == (2, 2)
    with pytest.raises(ValueError, match="it is empty"):
        read(xlsx([" "]))


def test_a_sheet_that_is_not_there_lists_those_that_are(read):
    with pytest.raises(ValueError, match="--sheet: 'Sheet'"):
        read(xlsx(["a"], [1]), sheet="May")


def test_only_a_sparse_sheet_takes_the_slow_way(read):
    with mock.patch.object(workbook, "_streamed_rows") as slow:
        assert len(read(xlsx(["a"], [1]))) == 1
    slow.assert_not_called()


def test_a_damaged_old_workbook_is_not_taken_for_a_zip(read):
    with pytest.raises(ValueError, match=r"cannot read t.xls: (?!.*zip)"):
        read(workbook.OLD_EXCEL + bytes(600), "t.xls")


def zipped():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/a", TEXT)
    return saved.getvalue()


@pytest.mark.parametrize("saved", [TEXT, gzip.compress(TEXT), zipped()], ids=["csv", "gz", "zip"])
def test_the_limit_on_bytes_holds_once_unpacked(read, monkeypatch, saved):
    monkeypatch.setattr(sources, "MAX_BYTES", 300)
    with pytest.raises(ValueError, match="over the limit"):
        read(saved)


@pytest.mark.parametrize("form", ["csv", "xlsx", "sparse xlsx", "parquet"])
def test_the_limit_on_cells_holds_for_every_format(read, monkeypatch, form):
    monkeypatch.setattr(sources, "MAX_CELLS", 5)
    monkeypatch.setattr(workbook, "_is_sparse", lambda raw: form == "sparse xlsx")
    if form == "parquet":
        pytest.importorskip("pyarrow")
        saved = pd.DataFrame({"a": range(6)}).to_parquet()
    elif form == "xlsx":
        saved = xlsx(["a", "b"], [], [], [1, 2])  # calamine would fill the empty rows too
    else:
        saved = TEXT if form == "csv" else xlsx(["a", "b"], [1, 2], [3, 4])
    with pytest.raises(ValueError, match="over the limit of 5 cells"):
        read(saved)
