"""Find each row's nearest rows in a table."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors

from lessons_lib._validation import Floats

Found = tuple[Floats, NDArray[np.intp]]  # distances, and the positions of the rows at them

_MOST_TREE_COLUMNS = 15  # with more, a tree can rule out too few rows to be worth searching
_ROUNDING = 1e-12  # a generous bound on the relative error of a sum of products


def nearest(table: Floats, rows: Floats, count: int) -> Found:
    """The `count` rows of the table that are nearest to each of `rows`, nearest first.

    >>> distances, positions = nearest(np.array([[0.0], [4], [9]]), np.array([[8.0]]), 2)
    >>> distances.tolist(), positions.tolist()
    ([[1.0, 4.0]], [[2, 1]])
    """
    if table.shape[1] <= _MOST_TREE_COLUMNS or count == len(table):
        return _by_tree(table, rows, count)
    (distances, positions), in_doubt = _by_every_pair(table, rows, count)
    if in_doubt.any():
        distances[in_doubt], positions[in_doubt] = _by_tree(table, rows[in_doubt], count)
    return distances, positions


def _by_tree(table: Floats, rows: Floats, count: int) -> Found:
    return KDTree(table).query(rows, k=range(1, count + 1))


def _by_every_pair(table: Floats, rows: Floats, count: int) -> tuple[Found, NDArray[np.bool_]]:
    """The nearest rows by matrix products, and whether rounding may have chosen among them.

    The products are fast but inexact: a row's distance from itself need not even be 0. So the
    distances are measured again, and a row is in doubt if the runner-up is all but as near.
    """
    # On sorted rows the search would keep meeting nearer ones, and each costs it an update.
    mixed = np.random.RandomState(0).permutation(len(table))
    search = NearestNeighbors(n_neighbors=count + 1, algorithm="brute").fit(table[mixed])
    positions = mixed[search.kneighbors(rows, return_distance=False)]
    squared = np.array([_squared_lengths(table.take(each, 0) - rows) for each in positions.T]).T
    order = np.argsort(squared, axis=1)
    squared = np.take_along_axis(squared, order, axis=1)
    positions = np.take_along_axis(positions, order, axis=1)
    last, runner_up = squared[:, -2:].T
    in_doubt = runner_up - last <= _ROUNDING * (_squared_lengths(rows) + runner_up)
    return (np.sqrt(squared[:, :-1]), positions[:, :-1]), in_doubt


def _squared_lengths(rows: Floats) -> Floats:
    return np.einsum("rc,rc->r", rows, rows)
