"""Joins each start pointer to the nearest end pointer; a triple holds where a subject's pointers pick an entity."""

import numpy as np

from extraction.architectures.casrel.pointers import point
from extraction.inference.engines import Engine
from extraction.models.folder import ModelConfig
from extraction.models.pairs import allowed_relations, find_candidates
from extraction.models.prediction import Prediction
from extraction.models.spans import decode_spans
from extraction.models.vocabulary import Batch
from extraction.odds import sigmoid


def predict(engine: Engine, batch: Batch, config: ModelConfig) -> Prediction:
    states, logits = engine.read(batch)
    starts, ends = np.split(sigmoid(logits), 2, axis=1)
    boundaries = np.stack([starts, ends <= config.entity_threshold, ends], axis=1)
    boundaries[batch.marks] = 0
    spans = decode_spans(boundaries, config.schema, config.entity_threshold)

    candidates = find_candidates(batch, spans, config.schema)
    heads, tails = candidates.heads, candidates.tails
    places = np.concatenate([candidates.firsts[tails], candidates.lasts[tails]])
    starts, ends = np.split(engine.judge(states, point(spans, np.tile(heads, 2), places))[0], 2, axis=1)
    relations = sigmoid(np.minimum(starts[: len(heads)], ends[len(heads) :]))
    return Prediction(spans, heads, tails, relations * allowed_relations(candidates, config.schema))
