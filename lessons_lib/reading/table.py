"""From a file on disk to a DataFrame."""

import gzip
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pandas as pd
from python_calamine import CalamineError

from lessons_lib._validation import check_choice, check_count
from lessons_lib.reading import layout, values
from lessons_lib.reading.header import Header, find_header, find_heading
from lessons_lib.reading.origins import ROW, record_origin
from lessons_lib.reading.parquet import PARQUET, read_parquet
from lessons_lib.reading.sources import contents
from lessons_lib.reading.summaries import summary_rows
from lessons_lib.reading.text_file import TextFile
from lessons_lib.reading.workbook import OLD_EXCEL, ZIP, Workbook, as_typed

_UNREADABLE = (
    ValueError,
    LookupError,
    EOFError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    CalamineError,
    ParseError,
)
_ROWS_LISTED = 5


def read_table(
    path: str | Path,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    text_under: str | Iterable[str] | None = None,
) -> pd.DataFrame:
    """The table in a file, indexed by the row numbers that a spreadsheet would show.

    Titles, comments, units, totals, and empty rows and columns are left out. ``?``, ``n/a`` and
    the like are missing. Codes with leading zeros stay text, as does a stray word among numbers.
    Where the file could be read in two ways, the error names the option that settles it.
    `header_row` counts from 1, and 0 means that there is no header.

    With `text_under`, one name or several, the header is the first row that holds any of them, and
    every cell stays the text that was typed.

    >>> from lessons_lib.datasets.real import DATA
    >>> read_table(DATA / "stars.csv").loc[2].to_dict()
    {'Te': 4.37, 'light': 5.23}
    """
    path = Path(path).expanduser()
    check_choice(decimal, "decimal", [None, ".", ","])
    if header_row is not None:
        check_count(header_row, "header_row", least=0)
    headings = [text_under] if isinstance(text_under, str) else list(text_under or [])
    try:
        raw = contents(path)
        if raw.startswith(PARQUET) and b"\0" in raw:
            return _from_parquet(raw, path.name, as_text=bool(headings))
        is_workbook = raw.startswith((ZIP, OLD_EXCEL))
        file = Workbook(raw, sheet) if is_workbook else TextFile(raw, separator, encoding)
        if header_row and header_row > len(file.sample):
            raise ValueError(f"it has no row {header_row} to use as a header")
        if headings:
            table, places = _as_text(file, find_heading(file.sample, header_row, headings))
        else:
            table, places = _as_values(file, find_header(file.sample, header_row), decimal)
    except _UNREADABLE as error:
        raise ValueError(f"cannot read {path.name}: {str(error).strip()}") from error
    record_origin(table, path.name, file.sheet, file.error_cells, places)
    return table


def _from_parquet(raw: bytes, name: str, as_text: bool) -> pd.DataFrame:
    stored = read_parquet(raw)
    header = Header(list(map(str, stored.columns)), rows=1)
    table, places = _labelled(stored.set_axis(stored.index + 1), header, separator="")
    table = table.astype(object).map(as_typed) if as_text else table
    record_origin(table, name, None, 0, places)
    return table


def _as_text(file: TextFile | Workbook, header: Header) -> tuple[pd.DataFrame, dict[str, int]]:
    text = file.text(header.rows)
    table, places = _labelled(text.mask(text == "").dropna(how="all"), header, file.separator)
    return table.astype(object).fillna("").astype(str), places


def _as_values(
    file: TextFile | Workbook, header: Header, decimal: str | None
) -> tuple[pd.DataFrame, dict[str, int]]:
    sample = layout.columns_of(file.sample[header.rows :])
    marks = values.Marks.of(sample, decimal, file.separator)
    table, places = _labelled(file.body(header.rows, sample, marks), header, file.separator)
    table, summaries = _without_summaries(table, marks)
    if table.empty:
        raise ValueError("it has a header but no rows")
    table = pd.DataFrame({name: values.settled(cells) for name, cells in table.items()})
    if note := f"{header.note} {_left_out(summaries)}".strip():
        table.attrs["note"] = note
    return table, places


def _without_summaries(body: pd.DataFrame, marks: values.Marks) -> tuple[pd.DataFrame, pd.Index]:
    """The rows of data with their values, and the labels of the rows that were left out."""
    columns = {name: values.typed(cells, marks) for name, cells in body.items()}
    table = pd.DataFrame(columns, body.index).dropna(how="all")
    summaries = summary_rows(table)
    left_out, table = table.loc[summaries], table.drop(summaries)
    for name, cells in left_out.items():
        if str in map(type, cells):  # the word "Total" must have no say in what its column holds
            table[name] = values.typed(body.loc[table.index, name], marks)
    return table, summaries


def _left_out(rows: pd.Index) -> str:
    if rows.empty:
        return ""
    listed = ", ".join(map(str, rows[:_ROWS_LISTED]))
    more = f" and {len(rows) - _ROWS_LISTED:,} more" if len(rows) > _ROWS_LISTED else ""
    return f"Totals and notes were left out: row{'s' * (len(rows) > 1)} {listed}{more}."


def _labelled(
    body: pd.DataFrame, header: Header, separator: str
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The body under its names and row numbers, and each column's position in the file."""
    body = body.set_axis((body.index + 1).rename(ROW))
    if len(overflowing := body.iloc[:, len(header.names) :].dropna(how="all")):
        raise layout.too_many_cells(overflowing.index[0], separator)
    places: dict[str, int] = {}
    for place, written in enumerate(header.names):
        if written or body.iloc[:, place].notna().any():
            name = first = " ".join(written.split()) or f"column {len(places) + 1}"
            copies = 1
            while name in places:
                copies += 1
                name = f"{first} ({copies})"
            places[name] = place
    return body.iloc[:, list(places.values())].set_axis(list(places), axis="columns"), places
