"""Decodes spans from their boundaries, then asks the judge about each and about their pairs."""

from typing import Any

from extraction.inference.engines import Engine
from extraction.models.folder import ModelConfig
from extraction.models.pairs import allowed_relations, find_candidates
from extraction.models.prediction import Prediction
from extraction.models.spans import boundary_probabilities, decode_spans
from extraction.models.vocabulary import Batch
from extraction.odds import sigmoid, softmax
from extraction.ragged import Floats


def predict(engine: Engine, batch: Batch, config: ModelConfig) -> Prediction:
    states, logits = engine.read(batch)
    return decode(engine, batch, config, states, boundary_probabilities(logits, batch))


def decode(engine: Engine, batch: Batch, config: ModelConfig, states: Any, boundaries: Floats) -> Prediction:
    spans = decode_spans(boundaries, config.schema, config.entity_threshold)
    candidates = find_candidates(batch, spans, config.schema)
    assertions, relations = engine.judge(states, candidates)
    relations = sigmoid(relations) * allowed_relations(candidates, config.schema)
    return Prediction(spans, candidates.heads, candidates.tails, relations, softmax(assertions))
