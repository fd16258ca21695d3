"""Runs the two halves of a network over one batch, with the decoding between them."""

from typing import Any, NamedTuple

import numpy as np

from extraction.inference.engines import Engine
from extraction.models.pairs import Candidates, find_candidates
from extraction.models.spans import Spans, decode_spans
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats
from extraction.schema import Schema

ENTITY_THRESHOLD = 0.4


class Prediction(NamedTuple):
    """Probabilities, at positions in the batch."""

    states: Any
    boundaries: Floats
    spans: Spans
    assertions: Floats
    candidates: Candidates
    relations: Floats


def predict(engine: Engine, batch: Batch, schema: Schema) -> Prediction:
    states, logits = engine.read(batch)
    boundaries = sigmoid(logits)
    boundaries[batch.starts] = boundaries[batch.starts + batch.lengths - 1] = 0  # no span leaves its sentence
    spans = decode_spans(boundaries, schema, ENTITY_THRESHOLD)
    candidates = find_candidates(batch, spans, schema)
    assertions, relations = engine.judge(states, candidates)
    odds = np.exp(assertions - assertions.max(axis=1, keepdims=True))
    allowed = schema.may_relate[spans.types[candidates.heads], spans.types[candidates.tails]]
    return Prediction(
        states, boundaries, spans, odds / odds.sum(axis=1, keepdims=True), candidates, sigmoid(relations) * allowed
    )


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)  # unlike exp, this cannot overflow
