"""From a finding to its cells."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from lessons_lib.audit import audit
from lessons_lib.audit.page.sketch import sketch
from lessons_lib.reading import read_table
from tests.audit.helpers import before, bell, framed


def page_of(table, reference=None):
    return BeautifulSoup(audit(framed(table), reference=reference).to_html(), "html.parser")


def listed(element):
    return [[cell.text for cell in row.select("td")] for row in element.select("tr:has(td)")]


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "March"
    for row in [["Stock take"], [], [None, "site", "kg"], *([None, "a", kg] for kg in bell(200))]:
        book.active.append(row)
    book.active["C150"], book.active["C9"] = 1234567.89, "#DIV/0!"
    book.save(tmp_path / "stock.xlsx")
    return read_table(tmp_path / "stock.xlsx")


def test_a_cell_has_its_sheet_address_value_and_finding(workbook):
    report = audit(workbook)
    cell = {"finding": 0, "kind": "extreme", "level": "probable fault", "sheet": "March"}
    cell |= {"address": "C150", "row": 146, "column": "kg", "value": 1234567.89}
    assert report.cells.to_dict("records") == json.loads(report.to_json())["cells"] == [cell]
    assert json.loads(report.to_json())["n_error_cells"] == 1
    assert audit(workbook.tail(100)).cells["address"].tolist() == ["C150"]


def test_the_page_names_the_sheet_the_course_and_the_error_cells(workbook):
    page = page_of(workbook)
    assert "Sheet: March." in page.text
    assert "read as missing: 1." in page.text
    assert "Outliers and feature engineering" in page.text
    assert "1,234,567.89" in page.text
    assert listed(page) == [["150", "1234567.89"]]
    assert [name.text for name in page.select(".card p code")][:2] == ["kg", "kg"]


def test_a_filtered_frame_keeps_the_rows_that_pandas_read():
    table = pd.DataFrame(dict.fromkeys(range(27), "a") | {"x": np.append(bell(), -999)})
    assert audit(table.tail(100)).cells["address"].tolist() == ["AB602"]
    assert audit(table.rename(index=str).tail(100)).cells["address"].tolist() == ["AB101"]


def test_a_year_has_no_comma():
    text = page_of(before(2917, np.tile(np.arange(1920, 2020), 3))).text
    assert "2917 in 1 row, while the other values run from 1920 to 2019" in text


def test_every_row_is_listed_worst_first_and_most_are_folded():
    odd = 5000.5 + np.arange(30)
    page = page_of(before(odd, bell(2000)))
    assert listed(page) == [[str(row + 2), str(odd[row])] for row in reversed(range(30))]
    assert len(listed(page.details)) == 25


def test_the_page_states_its_limit_and_the_json_has_none():
    table = framed(before([-999] * 1200, bell()))
    assert len(listed(page := page_of(table))) == 1000
    assert "stops at 1,000" in page.summary.text
    assert len(json.loads(audit(table).to_json())["cells"]) == 1200


def test_the_json_holds_what_json_has_no_type_for():
    table = pd.DataFrame(
        {
            "x": before(np.inf, bell()),
            "t": pd.to_timedelta(np.append(np.arange(600), 1e6), unit="s"),
        }
    )
    values = {cell["value"] for cell in json.loads(audit(table).to_json())["cells"]}
    assert values == {"inf", "11 days 13:46:40"}
    assert len(page_of(table).select("img")) == 2


def test_a_repeated_row_is_one_cell_and_shows_its_first_columns():
    table = pd.DataFrame(np.random.RandomState(0).uniform(size=(200, 9))).iloc[[*range(200), 4]]
    assert audit(table).cells["address"].tolist() == ["A202"]
    assert len(listed(page_of(table))[0]) == 1 + 6


def test_a_change_to_a_whole_column_names_no_cells():
    new, old = pd.DataFrame({"x": bell() * 100}), pd.DataFrame({"x": bell(), "y": 1})
    assert audit(new, reference=old).cells.empty
    assert len(page_of(new, old).select("img")) == 1


def test_the_summary_stops_at_ten_findings():
    table = pd.DataFrame({n: before(-999, np.roll(bell(200), n)) for n in range(12)})
    assert "list 2 more" in repr(audit(table))


def test_json_keeps_whole_numbers_and_writes_a_missing_value_as_null():
    old = pd.DataFrame({"n": bell(decimals=0), "kg": bell()}).astype({"n": int})
    new = old.assign(n=old["n"].mask(old.index == 0, -999), kg=old["kg"].mask(old.index >= 300))
    values = [cell["value"] for cell in json.loads(audit(new, reference=old).to_json())["cells"]]
    assert values == [-999] + [None] * 300
    assert listed(page_of(new, old))[1] == ["302", ""]


def test_an_index_with_a_name_is_not_taken_for_row_numbers():
    table = framed(before(-999, bell())).set_axis(pd.RangeIndex(1900, 2501, name="year"))
    assert audit(table).cells["address"].tolist() == ["A2"]


def test_a_column_added_since_reading_has_no_address(workbook):
    cells = audit(workbook.assign(grams=workbook["kg"] * 1000)).cells
    assert cells.set_index("column")["address"].to_dict() == {"kg": "C150", "grams": None}


def test_a_repeated_row_is_shown_whole_and_given_by_its_first_cell():
    table = pd.DataFrame({"kg": bell(), "cm": bell()[::-1], "age": np.roll(bell(), 9)})
    table = pd.concat([table, table.head(1)], ignore_index=True)
    assert audit(table).cells["address"].tolist() == ["A602"]
    assert listed(page_of(table)) == [["602", *(f"{cell:g}" for cell in table.iloc[0])]]
    assert not page_of(table).select("img")


@pytest.mark.parametrize(
    ("values", "ends"),
    [
        ([0.12345, 2917.4], ["0.1235", "2917"]),
        ([5, 1.234e9], ["5", "1.23e+09"]),
        ([3, 3], ["3"] * 2),
    ],
)
def test_the_ends_of_a_sketchs_axis_fit_its_margin(values, ends):
    assert sketch(np.arange(2.0), np.array(values, float), [0])["y_ends"] == ends


def test_a_sketch_of_nothing_but_text_has_its_crosses():
    assert sketch(np.arange(2.0), np.full(2, np.nan), [0, 1])["crosses"].count("M") == 2


def test_a_pictures_description_mentions_crosses_only_where_there_are_some():
    assert "crossed" in page_of(before(-999, bell())).img["alt"]
    assert "crossed" not in page_of(bell() * 1000, framed(bell())).img["alt"]
