import pandas as pd
import pytest

from lessons_lib import features


@pytest.mark.parametrize("dtype", [None, "Int64", object])
def test_numbers_read_as_numbers_keep_their_digits_and_gaps(dtype):
    shape = features.phone_shape(pd.Series([2125550143, None], index=[3, 3], dtype=dtype))
    assert shape.index.tolist() == [3, 3]
    assert shape.iloc[0].tolist() == [10, 10, 0, 0, "212"]
    assert shape.iloc[1].isna().all()


@pytest.mark.parametrize("extension", [" x12", " ext. 12", ", Ext 12", "#12", " extension 12"])
def test_an_extension_is_not_part_of_the_number(extension):
    shape = features.phone_shape([f"212-555-0143{extension}"]).iloc[0]
    assert shape.tolist() == [12 + len(extension), 10, 1, 1, "212"]


def test_only_north_american_numbers_have_an_area_code():
    codes = features.phone_shape(["+1 212 555 0143", "+65 5555 0143", "555-0143", "  "])[
        "area_code"
    ]
    assert codes.fillna("none").tolist() == ["212", "none", "none", "none"]
