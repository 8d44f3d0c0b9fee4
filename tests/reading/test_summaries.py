import pytest

HEADER = "region,site,kg\n"
GROUPS = {"N": [11, 12, 14], "S": [21, 23, 22], "E": [31, 35, 32]}
ROWS = {g: "".join(f"{g},s{kg},{kg}\n" for kg in weights) for g, weights in GROUPS.items()}
BODY = "".join(ROWS.values())


@pytest.mark.parametrize("label", ["Subtotal,", "{} Total,", "{},Total", "Sum of {},"])
@pytest.mark.parametrize("first", [11, 110])
def test_subtotals_go_even_where_a_slip_spoils_one(read, label, first):
    text = "".join(f"{ROWS[g]}{label.format(g)},{sum(GROUPS[g])}\n" for g in GROUPS)
    table = read(HEADER + text.replace(",11", f",{first}") + "Grand Total,,201\n")
    assert table["kg"].tolist() == [first, 12, 14, 21, 23, 22, 31, 35, 32]
    assert table.attrs["note"] == "Totals and notes were left out: rows 5, 9, 13, 14."


@pytest.mark.parametrize(
    "text",
    [
        BODY + "Total weight,,201\nAverage,,22.3\nMax,,35\n",
        BODY + "Mean,,22.3\n",
        BODY + "Total weight,,201\nMax,,35\n",
        ROWS["N"] + "Total,,201\n" + ROWS["S"] + ROWS["E"],
        BODY + "Total,,5\n",
        BODY + "Source: the depot\n",
        BODY + "\nWeighed at the depot\n",
        "Total,,201\n" + BODY,
        "".join(f"{g} total,,{sum(GROUPS[g])}\n{ROWS[g]}" for g in GROUPS),
        ROWS["N"] + "Subtotal,,5\n" + ROWS["S"] + ROWS["E"],
        ROWS["N"] + "# lunch\n" + ROWS["S"] + HEADER + ROWS["E"],
    ],
)
def test_rows_about_the_table_are_left_out(read, text):
    table = read(HEADER + text)
    assert table.to_dict("list") == read(HEADER + BODY).to_dict("list")
    assert "left out" in table.attrs["note"]


@pytest.mark.parametrize(
    "text",
    [
        BODY + "W,Total Recall,40\n",
        BODY + "W,Max,35\n",
        BODY + "W,,\n",
        BODY + "W,Max,201\n",
        BODY + "W,Max,22.3\n",
        "W,Total,40\n" + BODY + "W,Total,50\n",
        "W,Total,40\n" + BODY,
        "W,Average,40\n" + BODY + "W,Average,22.3\n",
    ],
)
def test_a_name_alone_does_not_make_a_summary(read, text):
    assert len(read(HEADER + text)) == text.count("\n")


def test_a_year_near_the_mean_year_does_not_make_an_average(read):
    assert len(read("rating,year,votes\nGood,1980,5\nPoor,2000,7\nAverage,1996,90\n")) == 3


def test_one_true_total_does_not_take_a_namesake_with_it(read):
    table = read(HEADER + ROWS["N"] + "N total,,37\nW,Total Recall,40\n" + ROWS["S"])
    assert table.attrs["note"] == "Totals and notes were left out: row 5."


def test_zeros_do_not_show_that_a_row_adds_up(read):
    assert len(read("film,fee,tax,gross\nUp,0,0,5\nJaws,0,0,7\nTotal Recall,0,0,90\n")) == 3


@pytest.mark.parametrize("text", ["to,by\nx,y\n# 1,z\nw,v\n", "name\nAl\nname\nBo\n"])
def test_labels_alone_have_no_asides(read, text):
    assert len(read(text, header_row=1)) == 3


def test_a_long_list_of_rows_is_cut_short(read):
    table = read(HEADER + "N,s,1\n# checked\n" * 7)
    assert table.attrs["note"].endswith("rows 3, 5, 7, 9, 11 and 2 more.")
