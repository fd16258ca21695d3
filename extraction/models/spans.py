"""Turns spans into the boundaries that a model learns, and its boundaries back into spans.

For each character and entity type there are three probabilities: an entity starts here, goes on into the
next character, or ends here. Types do not compete for a character, so one type can nest in any other.
"""

from typing import NamedTuple

import numpy as np

from extraction.models.vocabulary import Batch
from extraction.odds import sigmoid
from extraction.ragged import Floats, Ints, Mask, expand
from extraction.schema import Schema

BOUNDARIES = STARTS, CONTINUES, ENDS = range(3)


class Spans(NamedTuple):
    starts: Ints
    ends: Ints
    types: Ints
    scores: Floats

    def take(self, which: Ints | Mask) -> "Spans":
        return Spans(self.starts[which], self.ends[which], self.types[which], self.scores[which])

    def reading_order(self) -> Ints:
        """Left to right, an outer span before those inside it."""
        return np.lexsort((self.types, -self.ends, self.starts))


def encode_spans(spans: Spans, length: int, schema: Schema) -> Floats:
    """[character, boundary, type]"""
    boundaries = np.zeros((length, len(BOUNDARIES), len(schema.entities)), dtype=np.float16)
    span, inside = expand(spans.starts, spans.ends - spans.starts - 1)
    boundaries[spans.starts, STARTS, spans.types] = 1
    boundaries[inside, CONTINUES, spans.types[span]] = 1
    boundaries[spans.ends - 1, ENDS, spans.types] = 1
    return boundaries


def boundary_probabilities(logits: Floats, batch: Batch) -> Floats:
    """[token, boundary, type], such that no span leaves its sentence."""
    boundaries = sigmoid(logits).reshape(len(logits), len(BOUNDARIES), -1)
    boundaries[batch.marks] = 0
    return boundaries


def decode_spans(boundaries: Floats, schema: Schema, threshold: float) -> Spans:
    """The best spans that can stand together, in reading order. A span scores as its weakest boundary."""
    starts, types = np.nonzero(boundaries[:, STARTS] > threshold)
    ends, scores = starts.copy(), np.zeros(len(starts), dtype=np.float32)
    growing, last, weakest = np.arange(len(starts)), starts, boundaries[starts, STARTS, types]
    while len(growing):
        here = boundaries[last, :, types[growing]]
        ending = np.minimum(weakest, here[:, ENDS])
        better = ending > scores[growing]
        scores[growing[better]], ends[growing[better]] = ending[better], last[better] + 1
        weakest = np.minimum(weakest, here[:, CONTINUES])
        going_on = (weakest > threshold) & (last + 1 < len(boundaries))
        growing, last, weakest = growing[going_on], last[going_on] + 1, weakest[going_on]
    return settle_clashes(Spans(starts, ends, types, scores).take(scores > threshold), schema)


def settle_clashes(spans: Spans, schema: Schema) -> Spans:
    spans = spans.take(spans.reading_order())
    return spans.take(~find_clashes(spans, schema))


def find_clashes(spans: Spans, schema: Schema) -> Mask:
    """Of spans in reading order, those that overlap a better one in a way the schema does not allow."""
    following = np.arange(1, len(spans.starts) + 1)
    first, second = expand(following, np.searchsorted(spans.starts, spans.ends) - following)
    outer, inner = spans.take(first), spans.take(second)
    nested = (inner.ends <= outer.ends) & (inner.ends - inner.starts < outer.ends - outer.starts)
    clashing = ~(nested & schema.may_contain[outer.types, inner.types])
    first_wins = outer.scores >= inner.scores
    winners, losers = (np.where(first_wins, first, second)[clashing], np.where(first_wins, second, first)[clashing])
    dropped = np.zeros(len(following), dtype=bool)
    for clash in np.lexsort((winners, -spans.scores[winners])):
        dropped[losers[clash]] |= not dropped[winners[clash]]
    return dropped
