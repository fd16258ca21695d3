"""What every architecture makes of a batch of sentences."""

from typing import NamedTuple

import numpy as np

from extraction.models.spans import Spans
from extraction.ragged import Floats, Ints

NO_PAIRS = np.zeros(0, dtype=np.int64)


class Prediction(NamedTuple):
    """Spans are in reading order, at positions in the batch. `heads` and `tails` index them."""

    spans: Spans
    heads: Ints = NO_PAIRS
    tails: Ints = NO_PAIRS
    relations: Floats = np.zeros((0, 0))  # [pair, relation] probabilities
    assertions: Floats | None = None  # [entity, assertion] probabilities
