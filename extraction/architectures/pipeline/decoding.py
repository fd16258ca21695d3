"""Finds the entities, then reads the sentence again for each pair of them."""

import numpy as np

from extraction.architectures.pipeline.questions import gather_questions, pairs_to_ask, write_questions
from extraction.inference.batching import plan_batches
from extraction.inference.engines import Engine
from extraction.models.folder import ModelConfig
from extraction.models.pairs import allowed_relations, find_candidates
from extraction.models.prediction import Prediction
from extraction.models.spans import boundary_probabilities, decode_spans
from extraction.models.vocabulary import Batch
from extraction.odds import sigmoid


def predict(engine: Engine, batch: Batch, config: ModelConfig) -> Prediction:
    spans = decode_spans(boundary_probabilities(engine.read(batch)[1], batch), config.schema, config.entity_threshold)
    candidates = find_candidates(batch, spans, config.schema)
    allowed = allowed_relations(candidates, config.schema)
    relations = np.zeros(allowed.shape, dtype=np.float32)
    pairs = pairs_to_ask(batch, candidates, config)
    questions = write_questions(batch, candidates, pairs, config)
    for rows in plan_batches(np.array([*map(len, questions)]), engine.token_budget):
        asked, head_marks, tail_marks = gather_questions(questions, rows, config)
        as_head, as_tail = np.split(engine.read(asked, "classifier")[1], 2, axis=1)
        relations[pairs[rows]] = sigmoid(as_head[head_marks] + as_tail[tail_marks])
    return Prediction(spans, candidates.heads, candidates.tails, relations * allowed)
