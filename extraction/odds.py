"""Between logits and probabilities."""

import numpy as np

from extraction.ragged import Floats


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)  # unlike exp, this cannot overflow


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def log_odds(scores: Floats) -> Floats:
    bounded = scores.astype(np.float64).clip(1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))
