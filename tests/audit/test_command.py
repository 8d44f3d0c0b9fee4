import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from lessons_lib.audit import audit
from lessons_lib.commands import audit as audit_command
from lessons_lib.commands import main
from lessons_lib.reading import read_table, sources

NAME = "<script>alert(1)</script>\x1b[2J"
FIRST_RELEASES_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Audit of sales.csv</title>
</head>
<body>
<div class="audit tex2jax_ignore mathjax_ignore">
"""


@pytest.fixture
def table():
    values = np.random.RandomState(0).normal(50, 5, 60).round(1).astype(object)
    values[[4, 8]] = -999, '<img src=x onerror="alert(1)">'
    return pd.DataFrame({NAME: values, "town": "Hull"})


@pytest.fixture
def file(table, tmp_path):
    (tmp_path / "t.csv").write_text(
        "Stock take\n\n" + table.to_csv(index=False, lineterminator="\n")
    )
    return tmp_path / "t.csv"


def test_json_gives_positions_and_agrees_with_the_function(file, capsys):
    assert main(["audit", str(file), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == json.loads(audit(read_table(file)).to_json())
    assert [(f["kind"], f["rows"]) for f in printed["findings"]] == [
        ("missing_code", [4]),
        ("stray_text", [8]),
    ]


def test_people_see_spreadsheet_rows_and_text_stays_text(file, tmp_path, capsys):
    assert main(["audit", str(file), "--html", str(tmp_path / "page.html")]) == 0
    summary = capsys.readouterr().out
    page = BeautifulSoup((tmp_path / "page.html").read_bytes(), "html.parser")
    assert "Spreadsheet rows: 8\n" in summary
    assert "\x1b" not in summary
    assert page.td.text == "8"
    assert "<script>" in page.text
    assert not page.select("script, [onerror], link")
    assert [image["src"][:18] for image in page.select("img[alt]")] == ["data:image/svg+xml"] * 2


@pytest.mark.parametrize(
    "text", [None, "a,b\n1,2\n", "<!DOCTYPE html><title>Audit of 2024</title>"]
)
def test_the_page_replaces_no_other_file(text, file, tmp_path, capsys):
    out = tmp_path / "out.html" if text else file
    if text:
        out.write_text(text)
    before = out.read_bytes()
    assert main(["audit", "--html", str(out), str(file)]) == 2
    assert out.read_bytes() == before
    assert "not an audit page" in capsys.readouterr().err


@pytest.mark.parametrize("text", [None, "", FIRST_RELEASES_PAGE])
def test_the_page_replaces_an_earlier_page(text, file, tmp_path):
    out = tmp_path / "out.html"
    out.write_text(audit(pd.DataFrame()).to_html() if text is None else text, newline="\r\n")
    assert main(["audit", str(file), "--html", str(out)]) == 0
    assert "Audit of t.csv" in out.read_text(encoding="utf-8")


def test_against_exits_with_1_only_if_something_is_new(file, table, tmp_path, capsys):
    assert main(["audit", str(file), "--against", str(file)]) == 0
    table.assign(town="HULL").to_csv(tmp_path / "new.csv", index=False)
    assert main(["audit", str(tmp_path / "new.csv"), "--against", str(file)]) == 1
    assert "'HULL' for 'Hull'" in capsys.readouterr().out
    assert main(["audit", str(file), "--against", str(tmp_path / "absent.csv")]) == 2


def test_the_page_goes_in_a_new_folder_and_names_both_files(file, tmp_path):
    out = tmp_path / "pages" / "may" / "page.html"
    assert main(["audit", str(file), "--against", str(file), "--html", str(out)]) == 0
    assert "Audit of t.csv, against t.csv" in out.read_text(encoding="utf-8")


def test_the_options_for_reading_apply_to_both_files(tmp_path, capsys):
    path = tmp_path / "t.csv"
    path.write_bytes("1,234:5\n2,345:6\n".encode("utf-16-le"))
    options = ["--separator=:", "--decimal=,", "--encoding=utf-16-le", "--header-row=0"]
    assert main(["audit", str(path), "--against", str(path), "--json", *options]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["n_rows"], printed["n_columns"]) == (2, 2)


def test_a_large_file_is_announced_apart_from_the_json(file, monkeypatch, capsys):
    monkeypatch.setattr(audit_command, "_SLOW_TO_READ", 10)
    assert main(["audit", str(file), "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["n_rows"] == 60
    assert "Reading t.csv" in err


def test_a_table_over_the_limit_is_refused(file, table, monkeypatch, capsys):
    monkeypatch.setattr(sources, "MAX_CELLS", 100)
    assert main(["audit", str(file)]) == 2
    assert "over the limit of 100 cells" in capsys.readouterr().err
    with pytest.raises(ValueError, match="over the limit"):
        audit(table)


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_a_reader_that_stops_early_is_no_error(table, tmp_path):
    table.to_csv(tmp_path / "table.csv", index=False)
    command = [sys.executable, "-m", "lessons_lib", "audit", tmp_path / "table.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
