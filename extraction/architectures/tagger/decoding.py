"""Picks a tag for each character, and joins the tags into spans."""

import numpy as np

from extraction.architectures.tagger.chains import Chain
from extraction.architectures.tagger.tags import OUTSIDE, decode_tags, may_follow
from extraction.inference.engines import Engine
from extraction.models.folder import ModelConfig
from extraction.models.prediction import Prediction
from extraction.models.vocabulary import Batch

_IMPOSSIBLE = -100.0


def predict(engine: Engine, batch: Batch, config: ModelConfig) -> Prediction:
    _, logits = engine.read(batch)
    if config.settings.get("crf"):
        chain = Chain(*(engine.weights(f"crf.{name}") for name in Chain._fields))
    else:
        # Left to itself, a softmax breaks a long name into stray pieces.
        forbidden = ~may_follow(logits.shape[1]) & config.settings["constrained"]
        moves = np.where(forbidden, _IMPOSSIBLE, 0.0)
        chain = Chain(moves[OUTSIDE], moves, np.zeros(len(moves)))
    return Prediction(decode_tags(*chain.decode(logits, batch.starts + 1, batch.lengths - 2)))
