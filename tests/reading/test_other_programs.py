"""A small table, in the forms that other programs give it."""

import pytest

TOWNS = {"town": ["Köln", "New York"], "kg": [1234.5, -2]}
NUMBERED = {"column 1": [1, 2], **TOWNS}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"","town","kg"\n"1","Köln",1234.5\n"2","New York",-2\n', NUMBERED),  # R's write.csv
        ('"";"town";"kg"\n"1";"Köln";1234,5\n"2";"New York";-2\n', NUMBERED),  # write.csv2
        ('"town" "kg"\n"1" "Köln" 1234.5\n"2" "New York" -2\n', NUMBERED),  # write.table
        ('"town"\t"kg"\n"1"\t"Köln"\t1234.5\n"2"\t"New York"\t-2\n', NUMBERED),
        ('"town","kg"\n"Köln",1234.5,\n"New York",-2,\n', TOWNS),
        ('"Towns"\n"town","kg"\n"Köln",1234.5\n"New York",-2\n', TOWNS),
        ("| town | kg |\r\n|:--|--:|\r\n| Köln | 1234.5 |\r\n| New York | -2 |\r\n", TOWNS),
        ("+--+--+\n|town|kg|\n+--+--+\n|Köln|1234.5|\n|New York|-2|\n+--+--+\n", TOWNS),  # SQLite
        (" town | kg\n------+----\n Köln | 1234.5\n New York | -2\n(2 rows)\n", TOWNS),  # psql
        ('town,kg\nKöln,"$1,234.50"\nNew York,-$2.00\n', TOWNS),  # LibreOffice, in English
        ("town;kg\nKöln;1.234,50 €\nNew York;-2,00 €\nSumme;1.232,50 €\n", TOWNS),  # in German
        ("town,kg\nKöln,1234.5\nNew York,-2\n\x1a", TOWNS),  # DOS
        ("\ufefftown,kg\nKöln,1234.5\n\ufefftown,kg\nNew York,-2\n", TOWNS),  # two files, joined
    ],
)
def test_a_table_from_another_program(read, text, expected):
    assert read(text).to_dict("list") == expected


@pytest.mark.parametrize(
    "text", ['"to"\n"EU"\nNA\n"US"\n', '"to","ok"\n"EU",TRUE\nNA,NA\n"US",FALSE\n']
)
def test_a_bare_na_from_r_is_a_gap(read, text):
    assert read(text)["to"].tolist() == ["EU", "US"]


@pytest.mark.parametrize("text", ['"Sales, May"\n\nto,n\nEU,1\nNA,2\n', '"to, by"\nEU\nNA\n'])
def test_one_quoted_cell_does_not_make_a_file_rs(read, text):
    assert read(text).iloc[:, 0].tolist() == ["EU", "NA"]
