"""What is saved is what is read: random tables, in random formats and dialects."""

import csv
import gzip
import io
import re
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

LABELS = [
    *("ash", "Zoë", "Émile Côté", "Hull, UK", "a, b, c", 'the "best"', '3/4" pipe', "it's"),
    *("two\nlines", "x;y", "a|b", "#1", "NA", "None", "Average", "Max", "B12", "€uro"),
]
NAMES = ["site", "größe", "price (€)", "weight, kg", 'the "n"', "a;b", "2nd try", "total", "x"]
COLUMNS = {
    "whole": lambda rng, n: rng.randint(0, 10 ** rng.randint(1, 9), n).tolist(),
    "negative": lambda rng, n: rng.randint(-5000, 50, n).tolist(),
    "year": lambda rng, n: rng.randint(1950, 2030, n).tolist(),
    "long id": lambda rng, n: (17 * 10**17 + rng.randint(0, 10**9, n, np.int64)).tolist(),
    "decimal": lambda rng, n: (
        rng.normal(0, 10.0 ** rng.randint(5), n).round(rng.randint(1, 5)).tolist()
    ),
    "unrounded": lambda rng, n: rng.lognormal(0, 8, n).tolist(),
    "date": lambda rng, n: [
        datetime(2020, 1, 1) + timedelta(day) for day in rng.randint(0, 999, n).tolist()
    ],
    "label": lambda rng, n: ["oak", *rng.choice(LABELS, n - 1).tolist()],
    "code": lambda rng, n: [f"{code:05}" for code in rng.randint(0, 9999, n)],
    "truth": lambda rng, n: (rng.rand(n) < 0.5).tolist(),
}


def pick(rng, *choices):
    return choices[rng.randint(len(choices))]


def random_table(rng):
    """Columns by name, with None for a gap. No row and no column is all gaps."""
    n, width = pick(rng, 1, 2, 3, 8, 30), pick(rng, 1, 2, 3, 6)
    table = {}
    # A lone name with a separator in it is, by the rules of CSV, two names.
    names = NAMES if width > 1 else [name for name in NAMES if not re.search("[,;]", name)]
    for name in rng.choice(names, width, replace=False).tolist():
        table[name] = COLUMNS[pick(rng, *COLUMNS)](rng, n)
    whole = pick(rng, *table)
    for name, cells in table.items():
        is_gap = rng.rand(n) < (0 if name == whole else pick(rng, 0, 0.3))
        is_gap[rng.randint(n)] = False
        table[name] = [None if gap else cell for cell, gap in zip(cells, is_gap, strict=True)]
    return table


def laid_out(rng, table):
    """The rows of a sheet, perhaps with a title and a total, and which of them is the header."""
    width, (first, *others) = len(table), table.values()
    title = pick(rng, [], [], [["Stock take"]], [["Stock take, March"], []])
    if width == 1 and len(title) == 1 and "oak" in first:
        title = []  # nothing could tell it from the name of a column of labels
    rows = [*title, list(table), *map(list, zip(*table.values(), strict=True))]
    amounts = [[cell for cell in cells if type(cell) in (int, float)] for cells in others]
    if len(first) > 2 and any(amounts) and rng.rand() < 0.3:
        rows.append(["Total", *(sum(cells) if cells else None for cells in amounts)])
    if rng.rand() < 0.5:  # as a spreadsheet pads them
        rows = [row + [None] * (width - len(row)) for row in rows]
    return rows, len(title) + 1


def as_text(rng, table):
    rows, header_row = laid_out(rng, table)
    separator, decimal = pick(rng, ",.", ",.", ",,", ";,", ";.", "\t.", "\t,", "|.")
    gap = pick(rng, "", "", "?", "n/a")

    def written(cell, position):
        if cell is None:
            return gap if position >= header_row and row_of_data(position) else ""
        if isinstance(cell, float):
            return repr(cell).replace(".", decimal)
        return str(cell.date() if isinstance(cell, datetime) else cell)

    def row_of_data(position):
        return rows[position][0] != "Total"

    text = io.StringIO()
    csv.writer(
        text,
        delimiter=separator,
        lineterminator=pick(rng, "\n", "\r\n"),
        quoting=pick(rng, csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    ).writerows([written(cell, n) for cell in row] for n, row in enumerate(rows))
    saved = text.getvalue().encode(pick(rng, "utf-8", "utf-8-sig", "utf-16", "cp1252"))
    options = {"separator": separator, "decimal": decimal, "header_row": header_row}
    return gzip.compress(saved) if rng.rand() < 0.1 else saved, options


def as_workbook(rng, table):
    rows, header_row = laid_out(rng, table)
    book, saved, margin = openpyxl.Workbook(), io.BytesIO(), [None] * rng.randint(2)
    for row in rows:
        book.active.append(margin + [kept_by_a_workbook(cell) for cell in row])
    book.save(saved)
    return saved.getvalue(), {"header_row": header_row}


def kept_by_a_workbook(cell):
    """A workbook's numbers have 15 digits, so people keep longer ones as text."""
    is_long = type(cell) in (int, float) and float(f"{cell:.15g}") != cell
    return repr(cell) if is_long else cell


def as_parquet(rng, table):
    pytest.importorskip("pyarrow")
    return pd.DataFrame({name: pd.array(cells) for name, cells in table.items()}).to_parquet(), {}


def read_as_told(read, saved, true_options):
    """Read the file, giving an option only when an error asks for it."""
    given = {}
    while True:
        try:
            return read(saved, **given)
        except ValueError as error:
            named = {name.replace("-", "_") for name in re.findall(r"--([a-z-]+)", str(error))}
            if not (new := named & true_options.keys() - given.keys()):
                raise
            given |= {name: true_options[name] for name in new}


def comparable(cell):
    if pd.isna(cell):
        return None
    return str(cell.date()) if isinstance(cell, datetime) else cell


def expected(cell):
    """Before version 3.1, pandas can misread the last digits of an unrounded number."""
    return pytest.approx(cell, rel=1e-12, abs=0) if isinstance(cell, float) else comparable(cell)


def assert_round_trip(read, save, seed):
    rng = np.random.RandomState(seed)
    table = random_table(rng)
    found = read_as_told(read, *save(rng, table))
    assert [(name, list(map(comparable, cells.tolist()))) for name, cells in found.items()] == [
        (name, list(map(expected, cells))) for name, cells in table.items()
    ], f"seed {seed}"


@pytest.mark.parametrize(("save", "seeds"), [(as_text, 60), (as_workbook, 12), (as_parquet, 12)])
def test_what_is_saved_is_what_is_read(read, save, seeds):
    for seed in range(seeds):
        assert_round_trip(read, save, seed)
