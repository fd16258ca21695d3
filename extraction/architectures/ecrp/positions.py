"""ECRP's typeless position labels, and the candidate spans that they give."""

from typing import NamedTuple

import numpy as np

from extraction.models.spans import Spans
from extraction.models.vocabulary import Batch
from extraction.ragged import Ints, expand

POSITIONS = OUTSIDE, BEGIN, INSIDE, END = range(4)


class Stretches(NamedTuple):
    firsts: Ints
    lasts: Ints


def encode_positions(spans: Spans, length: int) -> Ints:
    """Where spans nest, B and E win over I; and B over E."""
    labels = np.full(length, OUTSIDE)
    labels[expand(spans.starts, spans.ends - spans.starts)[1]] = INSIDE
    labels[spans.ends - 1] = END
    labels[spans.starts] = BEGIN
    return labels


def find_stretches(labels: Ints, batch: Batch) -> Stretches:
    """Each B with itself, and with each later E of its sentence."""
    begins, ends = np.flatnonzero(labels == BEGIN), np.flatnonzero(labels == END)
    nearest = np.searchsorted(ends, begins)
    beyond = np.searchsorted(ends, (batch.starts + batch.lengths)[batch.sentence_of(begins)])
    begin, end = expand(nearest, beyond - nearest)
    return Stretches(np.concatenate([begins, begins[begin]]), np.concatenate([begins, ends[end]]))
