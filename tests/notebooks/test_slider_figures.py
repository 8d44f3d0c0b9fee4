"""A figure with fixed margins has room for one line of title, wherever its slider stands."""

import pytest

from lessons_lib.plots.treating import draw_treatments


@pytest.mark.parametrize("n_bad", [0, 120])
def test_the_treatments_title_fits_on_one_line(n_bad):
    assert "\n" not in draw_treatments(n_bad).figure.get_suptitle()
