"""Index arithmetic for rows of unequal length that are stored end to end."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]


def row_starts(lengths: Ints) -> Ints:
    return np.cumsum(lengths) - lengths


def expand(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Every position in the given ranges, in order, as (number of its range, position)."""
    rows = np.repeat(np.arange(len(lengths)), lengths)
    return rows, np.arange(len(rows)) + (starts - row_starts(lengths))[rows]
