import pytest

HEADER = "year,warmth,damp\n"
ROWS = "".join(f"{1950 + n},{20 + n / 4},{50 - n}\n" for n in range(12))
SITES = "".join(f"p{n},{20 + n / 4},{50 - n}\n" for n in range(12))


@pytest.mark.parametrize(
    "content",
    [
        "# Made up\n# Free to use, copy, and share\n#\n" + HEADER + ROWS,
        "# one, two, three, four\n" * 40 + HEADER + ROWS,
        '# pipes,"wide\n' + HEADER + ROWS,
        "# Made up\n# " + HEADER + ROWS,
        "# Hull, 1950\n# " + (HEADER + ROWS).replace(",", " "),
        "Station,Hull\nHeight,12\n" + HEADER + ROWS,
        "Exported,2024-01-31,noon\n" + HEADER + ROWS,
        "Station:,Hull,UK\n" + HEADER + ROWS,
        "##a=1,b=2,c=3\n" + HEADER + ROWS,
        "# Hull, Leeds, York\n" + HEADER + ROWS,
        "# Made up\n" * 40 + HEADER + ",degC,pct\n" + ROWS,
        "Depot,,May\n" + HEADER + ROWS,
    ],
)
def test_what_comes_before_the_header_is_skipped(read, content):
    assert read(content).to_dict("list") == read(HEADER + ROWS).to_dict("list")


@pytest.mark.parametrize("units", [",degC,pct", "yr,°C,%", ",Celsius,percent", "-,(C),(damp)"])
@pytest.mark.parametrize("header_row", [None, 1])
def test_a_row_of_units_is_left_out_and_mentioned(read, units, header_row):
    table = read(f"{HEADER}{units}\n{ROWS}", header_row=header_row)
    assert table.to_dict("list") == read(HEADER + ROWS).to_dict("list")
    assert table.attrs["note"] == "The units, in row 2, were left out."


def test_stray_words_in_the_first_row_are_data(read):
    assert read("site,warmth,damp\np,broken,broken\n" + SITES)["damp"][2] == "broken"


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Site,am,,pm,\n,w,d,w,d", ["Site", "am w", "am d", "pm w", "pm d"]),
        (",am,am,pm,pm\nSite,w,d,w,d", ["Site", "am w", "am d", "pm w", "pm d"]),
        (",2023,,2024,\nSite,w,d,w,d", ["Site", "2023 w", "2023 d", "2024 w", "2024 d"]),
        ("Site,x,y,pm,\n,,,w,d", ["Site", "x", "y", "pm w", "pm d"]),
        ("Site,1850,1900,1950,2000", ["Site", "1850", "1900", "1950", "2000"]),
        ("Site,1,2,3,4", ["Site", "1", "2", "3", "4"]),
        ("#,a,a,a (2),Na", ["#", "a", "a (2)", "a (2) (2)", "Na"]),
        ("# of site,a,b,c,d", ["# of site", "a", "b", "c", "d"]),
    ],
)
def test_names(read, header, names):
    table = read(header + "\n" + "".join(f"p{n},{n},5,6.5,7\n" for n in range(8)))
    assert (list(table), len(table)) == (names, 8)


def test_an_unnamed_index_beside_labels(read):
    assert list(read(",to,by\nr1,x,y\nr2,z,w\n")) == ["column 1", "to", "by"]


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        SITES,
        "p,?,?\n" + SITES,
        "p,20.5,n/a\n" + SITES,
        "2024-01-01,ash\n2024-01-02,oak\n2024-01-03,elm\n",
        "EU,Minor\nUS,Major\n" * 5,
    ],
)
def test_a_first_row_of_data_is_asked_about(read, content):
    with pytest.raises(ValueError, match=r"row 1 holds .*--header-row"):
        read(content)
    assert len(read(content, header_row=0)) == content.count("\n")


@pytest.mark.parametrize(
    ("before", "row"), [("Hull,Leeds,York\n", 2), ("Station,Hull,UK\nHeight,12,3\n\n", 4)]
)
def test_two_possible_headers_are_asked_about(read, before, row):
    with pytest.raises(ValueError, match=f"row 1 or row {row} could be the header.*--header-row"):
        read(before + HEADER + ROWS)
    assert read(before + HEADER + ROWS, header_row=row).shape == (12, 3)


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        (HEADER + "\n" + ROWS, "year warmth damp", 12),
        (HEADER + ROWS + "\n" + HEADER + ROWS, "year warmth damp", 24),
        (HEADER + "\nEarly\n" + ROWS, "year warmth damp", 13),
        (HEADER + ROWS + "\nLate\n" + ROWS, "year warmth damp", 25),
        (HEADER + ROWS + "\nchecked,by,me\n", "year warmth damp", 13),
        (HEADER + ",broken,broken\n" + ROWS + ",1,2\n", "year warmth damp", 14),
        ("site,w,d,note\n" + SITES, "site w d note", 12),
        ("site,kg\np,broken\nq,1\nr,2\n", "site kg", 3),
        ("0,1\n0,5\n0,6\n", "0 1", 2),
        ("0\n5\n6\n", "0", 2),
        ("kg\n\n1\n2\n", "kg", 2),
        ("# a b,c,d\n# 1949,20,50\n" + HEADER + ROWS, "year warmth damp", 12),
        ("Hull, UK\nkg\n1.5\n2\n", "kg", 2),
        ("#draft\nto\nEU\nUS\n", "to", 2),
        ("to,by\n\nx,y\nz,w\n", "to by", 2),
        ("Depot\nWest\na,b,c\nd,e,f\ng,h,i\n", "a b c", 2),
        ("Depot,May\nsite,1850,1900\n" + SITES, "site 1850 1900", 12),
        (",Depot,May,\na,b,c,d\n1,2,3,5\n4,5,6,7\n", "a b c d", 2),
        ("# Hull,,UK\nsite,w,w\n" + SITES, "site w w (2)", 12),
        ("Site,am,,,pm,\n,w,d,,w,d\np,1,2,,3,5\nq,4,5,,6,7\n", "Site am w am d pm w pm d", 2),
    ],
)
def test_the_header_is_told_from_the_rows_around_it(read, content, names, rows):
    table = read(content)
    assert (" ".join(table), len(table)) == (names, rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Depot,May\n\n" + ROWS, "row 3 holds numbers"),
        ("# Made up\n" + ROWS, "row 2 holds numbers"),
        ("# Hull, UK\n" + ROWS, "row 2 holds numbers"),
        ("1949,,\n" + ROWS, "row 1 holds numbers"),
        ("p,1,2\n" + SITES, "row 1 holds numbers"),
        ("0\n1\n0\n0\n", "row 1 holds numbers"),
        ("p,True\nq,False\nr,False\n", "row 1 holds"),
        ("EU,Minor\nUS,Major\n" * 2, "row 1 holds data"),
        ("to\n", "a header but no rows"),
        ("# Made up\n# Nothing yet\n", "a header but no rows"),
    ],
)
def test_a_missing_header_or_body_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_given_header_row_is_not_second_guessed(read):
    assert list(read(",am,am\nsite,w,w\n" + SITES, header_row=2)) == ["site", "w", "w (2)"]
    assert len(read(HEADER + "Hull,Leeds,York\n" + ROWS, header_row=1)) == 13


def test_text_with_no_header_has_numbered_columns(read):
    table = read("al,Al\nbo,Bo\n", text_under="id", header_row=0)
    assert table.to_dict("list") == {"column 1": ["al", "bo"], "column 2": ["Al", "Bo"]}


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Site,am,\n,w,d", ["Site", "am w", "am d"]),
        ("site,w,\n,,kg", ["site", "w", "column 3"]),
    ],
)
def test_only_names_under_groups_make_two_levels(read, header, names):
    assert list(read(f"{header}\n{SITES}")) == names


def test_text_with_none_of_the_headings_still_has_a_header(read):
    text = "Class list\n\nlogin,name\nal,Al\nbo,Bo\n"
    assert list(read(text, text_under="id")) == ["login", "name"]
    assert list(read(text, text_under="id", header_row=4)) == ["al", "Al"]
