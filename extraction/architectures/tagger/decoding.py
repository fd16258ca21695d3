"""Picks a tag for each character, alone or as a chain, and joins the tags into spans."""

from extraction.architectures.tagger.chains import Chain
from extraction.architectures.tagger.tags import OUTSIDE, decode_tags
from extraction.inference.engines import Engine
from extraction.models.folder import ModelConfig
from extraction.models.prediction import Prediction
from extraction.models.vocabulary import Batch
from extraction.odds import softmax


def predict(engine: Engine, batch: Batch, config: ModelConfig) -> Prediction:
    _, logits = engine.read(batch)
    if config.settings.get("crf"):
        chain = Chain(*(engine.weights(f"crf.{name}") for name in Chain._fields))
        tags, confidence = chain.decode(logits, batch.starts + 1, batch.lengths - 2)
    else:
        tags, confidence = logits.argmax(axis=1), softmax(logits).max(axis=1)
        tags[batch.marks] = OUTSIDE
    return Prediction(decode_tags(tags, confidence))
