import numpy as np
import pytest
from numpy.random import RandomState
from scipy.spatial import KDTree

from lessons_lib._neighbours import nearest

WIDE = RandomState(0).normal(size=(200, 20))
TABLES = {
    "wide": WIDE,
    "narrow": WIDE[:, :3],
    "tied distances": WIDE.round() * 0.1,
    "copies": np.repeat(WIDE[:50], 4, axis=0),
    "a cluster too far off for matrix products": np.vstack([WIDE, WIDE[:30] + 1e9]),
    "one huge row": np.vstack([WIDE, np.full(20, 1e30)]),
    "no row to spare": WIDE[:6],
}


@pytest.mark.parametrize("name", TABLES)
def test_the_same_rows_are_found_as_by_a_tree(name):
    table = TABLES[name]
    distances, positions = nearest(table, table, 6)
    expected_distances, expected_positions = KDTree(table).query(table, 6)
    np.testing.assert_allclose(distances, expected_distances, rtol=1e-12)
    np.testing.assert_array_equal(np.sort(positions), np.sort(expected_positions))
