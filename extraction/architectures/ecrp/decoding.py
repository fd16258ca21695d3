"""Pairs the predicted beginnings and ends, and keeps the stretches that the judge gives a type."""

from extraction.architectures.ecrp.positions import OUTSIDE, find_stretches
from extraction.inference.engines import Engine
from extraction.models.folder import ModelConfig
from extraction.models.prediction import Prediction
from extraction.models.spans import Spans, settle_clashes
from extraction.models.vocabulary import Batch
from extraction.odds import softmax


def predict(engine: Engine, batch: Batch, config: ModelConfig) -> Prediction:
    states, logits = engine.read(batch)
    labels = logits.argmax(axis=1)
    labels[batch.marks] = OUTSIDE
    stretches = find_stretches(labels, batch)
    chances = softmax(engine.judge(states, stretches)[0])
    spans = Spans(stretches.firsts, stretches.lasts + 1, chances.argmax(axis=1), chances.max(axis=1))
    return Prediction(settle_clashes(spans.take(spans.types < len(config.schema.entities)), config.schema))
