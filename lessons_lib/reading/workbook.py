"""One sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from lessons_lib.reading import layout
from lessons_lib.reading.sources import check_size
from lessons_lib.reading.values import Marks

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how such files begin
_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)")
_AFFORDABLE_AREA = 2_000_000  # cells, filled or not: calamine takes 32 bytes for each


class Workbook:
    """Offers a `sample` of the sheet's first rows as text, and then its `body`."""

    separator = ""

    def __init__(self, raw: bytes, sheet: str | None) -> None:
        sheets = _filled_sheets(raw, sheet)
        if len(sheets) > 1:
            raise _choose_among(sheets)
        if not sheets:
            raise ValueError("it is empty")
        [(self.sheet, self._cells)] = sheets.items()
        cells = self._cells.to_numpy().ravel()
        self.error_cells = sum(_is_error(cell) for cell in cells if type(cell) is str)
        head = self._cells.reindex(range(min(self._cells.index[-1] + 1, layout.SAMPLE_ROWS)))
        self.sample = head.map(as_typed).to_numpy().tolist()

    def text(self, skip: int) -> pd.DataFrame:
        """The rows after the first `skip`, as they were typed. Rows are labelled from 0."""
        return self._cells.loc[skip:].map(as_typed)

    def body(self, skip: int, sample: layout.Rows, marks: Marks) -> pd.DataFrame:
        """The rows after the first `skip`. A workbook's cells already know their own types."""
        cells = self._cells.loc[skip:]
        return cells.mask(cells.map(_is_error)) if self.error_cells else cells


def as_typed(cell: object) -> str:
    """A cell as someone would have typed it."""
    if isinstance(cell, datetime) and cell is not pd.NaT and cell.time() == time():
        return str(cell.date())
    if isinstance(cell, bool):
        return str(cell).upper()
    return "" if pd.isna(cell) is True else str(cell).strip()


def _filled_sheets(raw: bytes, wanted: str | None) -> dict[str, pd.DataFrame]:
    """The cells of the wanted sheet, or else of each sheet that a user can see."""
    is_sparse = raw.startswith(ZIP) and _is_sparse(raw)
    with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
        sheets = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        names = [one.name for one in sheets if one.visible == SheetVisibleEnum.Visible]
        if wanted and wanted not in [one.name for one in sheets]:
            raise _choose_among(names)
        grids = {
            name: _grid(_streamed_rows(raw, name) if is_sparse else _rows(book, name))
            for name in ([wanted] if wanted else names)
        }
    return {name: cells for name, cells in grids.items() if not cells.empty}


def _choose_among(sheets: Iterable[str]) -> ValueError:
    return ValueError(f"choose one of its sheets with --sheet: {', '.join(map(repr, sheets))}")


def _is_sparse(raw: bytes) -> bool:
    """Whether a sheet spans more cells than it has bytes, as when one far corner holds a space."""
    with zipfile.ZipFile(io.BytesIO(raw)) as packed:
        parts = packed.infolist()
        check_size(size=sum(part.file_size for part in parts))
        if not any(re.match(r"xl/|content\.xml", part.filename) for part in parts):
            raise ValueError("it is a zip archive, not a workbook: unpack it first")
        for part in (part for part in parts if part.filename.startswith("xl/worksheets/")):
            with packed.open(part) as xml:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml.read(2000))
            if corner:
                width = sum(26**n * (c - ord("A") + 1) for n, c in enumerate(corner[1][::-1]))
                if width * int(corner[2]) > max(_AFFORDABLE_AREA, part.file_size):
                    return True
    return False


def _rows(book: CalamineWorkbook, name: str) -> Iterable[Sequence[Any]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_size(cells=(sheet.total_height + 1) * (sheet.total_width + 1))
    return sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)


def _streamed_rows(raw: bytes, name: str) -> Iterable[Sequence[Any]]:
    """The same rows from openpyxl, which is far slower for each cell but skips empty space."""
    import openpyxl

    sheet = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)[name]
    sheet.reset_dimensions()
    return sheet.iter_rows(values_only=True)


def _grid(rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    """The rows that hold something, labelled by position."""
    filled = {}
    for position, row in enumerate(rows):
        cells = list(map(_value, row))
        if cells.count(None) < len(cells):
            filled[position] = cells
    check_size(cells=len(filled) * max(map(len, filled.values()), default=0))
    return pd.DataFrame(list(filled.values()), index=list(filled), dtype=object)


def _value(cell: Any) -> Any:
    if isinstance(cell, float):  # a workbook keeps even whole numbers as floats
        return int(cell) if cell.is_integer() and abs(cell) < 2**63 else cell
    if isinstance(cell, str):
        return cell.strip() or None
    if isinstance(cell, CellError):
        return cell.value
    return datetime.combine(cell, time()) if type(cell) is date else cell


def _is_error(cell: object) -> bool:
    return isinstance(cell, str) and bool(_ERROR.fullmatch(cell))
