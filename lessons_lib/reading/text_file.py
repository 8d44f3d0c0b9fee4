"""A file of text in which a comma, or some other character, separates the cells."""

import io
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd
from bs4.dammit import UnicodeDammit

from lessons_lib.reading import layout, numerals, shapes
from lessons_lib.reading.sources import check_size
from lessons_lib.reading.values import Marks

_OTHER_FORMATS = {
    "JSON": r'\{\s*["}]|\[\s*[\[\]{"]|\[[-\d.,\s]+\]\s*$',
    "a web page or XML": r"(?i)<(\?xml|!doctype|html|head|meta|table)\b",
    "a PDF": "%PDF-",
}
_RULED_LINE = re.compile(r"(?m)^(?=.*--)[-+|: ]+(?=\r?$)")  # as Markdown and databases draw


class TextFile:
    """Offers a `sample` of the first rows as text, and then the `body`."""

    sheet = None
    error_cells = 0

    def __init__(self, raw: bytes, separator: str | None, encoding: str | None) -> None:
        text = _decoded(raw, encoding)
        # A lone quote in an opening comment would swallow the header.
        if comments := re.match(r"(# .*\n)+", text):
            text = (
                re.sub(r'(?m)^([^"\n]*)"([^"\n]*)$', r"\1\2", comments[0]) + text[comments.end() :]
            )
        self.separator = _checked(separator) if separator else layout.find_separator(text)
        if self.separator == "|":
            text = _RULED_LINE.sub("", text)
        self.sample = layout.sample_rows(text, self.separator)
        is_from_r = _quotes_its_text(text)
        # R puts quotes round all text, so in its files a bare NA is a gap even among labels.
        self._gaps_among_labels = ["", "NA"] if is_from_r and '"NA"' not in text else [""]
        if is_from_r and _lacks_a_name_for_row_names(self.sample):
            self.sample[0].insert(0, "")
        self._width = max(map(len, self.sample), default=1)
        self._refuse_swallowed_rows(enumerate(self.sample))
        self._lines = max(text.count("\n"), text.count("\r"))
        check_size(cells=self._width * self._lines)
        self._bytes = text.rstrip("\x1a").encode()

    def _refuse_swallowed_rows(self, rows: Iterable[tuple[int, Iterable[object]]]) -> None:
        """A stray quote, as in 3/4" pipe, can pair with another and take whole rows into a cell."""
        least = 3 if self.separator == "," else 1  # an address has a comma or two of its own
        for position, row in rows:
            for cell in (cell for cell in row if isinstance(cell, str) and "\n" in cell):
                lines = cell.replace(", ", "").split("\n")  # such a comma belongs to a sentence
                counts = [line.count(self.separator) for line in lines]
                as_rows = {counts[0] + counts[-1], *counts[1:-1]}
                if as_rows == {self._width - 1} and sum(counts) >= least:
                    raise ValueError(
                        f'row {position + 1} has a stray " that swallows the rows below it: '
                        "remove it, or save the file again from a spreadsheet"
                    )

    def text(self, skip: int) -> pd.DataFrame:
        """The rows after the first `skip`, as they were typed. Rows are labelled from 0."""
        return self._parsed(skip, dtype=object, na_filter=False).fillna("").map(str.strip)

    def body(self, skip: int, sample: layout.Rows, marks: Marks) -> pd.DataFrame:
        """The same rows. For speed, numbers are parsed here wherever that can change nothing."""
        gaps = dict.fromkeys(range(self._width), self._gaps_among_labels)
        as_text = []
        for n, cells in enumerate(sample):
            if shapes.usual_shape(cells) not in (shapes.WORD, shapes.GAP):
                gaps[n] = shapes.USUAL_GAPS
            if numerals.are_codes(distinct := list(set(cells))) or marks.first_unclear(distinct):
                as_text.append(n)
        # With no sign yet of which mark is the decimal, a mark that no file has keeps both as text.
        decimal = marks.usual or ("\x01" if self.separator == ";" else ".")
        return self._parsed(
            skip,
            decimal=decimal,
            dtype=dict.fromkeys(as_text, object),
            keep_default_na=False,
            na_values=gaps,
            dtype_backend="numpy_nullable",  # or one gap would round a column of long ids
        )

    def _parsed(self, skip: int, **options: Any) -> pd.DataFrame:
        try:
            cells = pd.read_csv(
                io.BytesIO(self._bytes),
                sep=self.separator,
                header=None,
                names=range(self._width),
                skiprows=skip,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                **options,
            )
        except pd.errors.ParserError as error:
            if wide := re.search(r"fields in line (\d+)", str(error)):
                raise layout.too_many_cells(int(wide[1]), self.separator) from error
            raise ValueError(f'it has a " that never closes ({str(error).strip()})') from error
        cells = cells.set_axis(pd.RangeIndex(skip, skip + len(cells)))
        if len(self.sample) < skip + len(cells) < self._lines:  # some cell takes several lines
            self._refuse_swallowed_rows(enumerate(cells.to_numpy(dtype=object), start=skip))
        return cells


def _decoded(raw: bytes, encoding: str | None) -> str:
    if encoding or not raw:
        try:
            text = raw.decode(encoding or "utf-8")
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"give another --encoding ({error})") from error
    else:
        text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    text = text.replace("\ufeff", "")  # files that were joined have a mark each
    for name, opening in _OTHER_FORMATS.items():
        if re.match(opening, text.lstrip()):
            raise ValueError(f"it is {name}, not a table: save it as CSV or .xlsx")
    if "\0" in text:
        raise ValueError("it is not text: save it as CSV or .xlsx, or give its --encoding")
    return text


def _checked(separator: str) -> str:
    separator = {"tab": "\t", r"\t": "\t"}.get(separator, separator)
    if len(separator.encode()) > 1:
        raise ValueError(f"--separator must be one ASCII character or 'tab', got {separator!r}")
    return separator


def _quotes_its_text(text: str) -> bool:
    """Whether the only words outside quotes are those that R writes for values."""
    head = text[:100_000].rpartition("\n")[0]
    bare = re.sub(r'"[^"]*("|\Z)|\b(NA|NaN|Inf|TRUE|FALSE|True|False)\b', "", head)
    return text.startswith('"') and not re.search(r"[^\W\d]{2}", bare)


def _lacks_a_name_for_row_names(sample: layout.Rows) -> bool:
    """R's write.table begins each row with its name, and gives that column no heading."""
    names, *rows = filter(None, sample)
    is_wider = set(map(len, rows)) == {len(names) + 1} and any(row[-1] for row in rows)
    return is_wider and len(names) > 1
