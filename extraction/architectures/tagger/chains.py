"""Decodes a linear chain of tags without PyTorch, and says how likely each chosen tag is."""

from typing import NamedTuple

import numpy as np

from extraction.odds import softmax
from extraction.ragged import Floats, Ints


class Chain(NamedTuple):
    """Log scores. Its methods take sentences end to end: [token, tag] scores, and where each starts and how long."""

    start_transitions: Floats
    transitions: Floats  # [tag, next tag]
    end_transitions: Floats

    def decode(self, emissions: Floats, firsts: Ints, lengths: Ints) -> tuple[Ints, Floats]:
        """The best tags and their marginal probabilities. A token outside every sentence gets tag 0."""
        scores = emissions.astype(np.float64)
        lasts = firsts + lengths - 1
        scores[firsts] += self.start_transitions
        scores[lasts] += self.end_transitions
        # All sentences advance together: step i holds the tokens that have i + 1 before them.
        steps = [firsts[lengths > place] + place for place in range(1, lengths.max())]
        tags = self._viterbi(scores, steps, lasts)
        return tags, self._marginals(scores, steps)[np.arange(len(tags)), tags]

    def _viterbi(self, scores: Floats, steps: list[Ints], lasts: Ints) -> Ints:
        best, tags = scores.copy(), np.zeros(len(scores), dtype=np.int64)
        for tokens in steps:
            best[tokens] += (best[tokens - 1, :, None] + self.transitions).max(axis=1)
        tags[lasts] = best[lasts].argmax(axis=1)
        for tokens in reversed(steps):
            tags[tokens - 1] = (best[tokens - 1] + self.transitions.T[tags[tokens]]).argmax(axis=1)
        return tags

    def _marginals(self, scores: Floats, steps: list[Ints]) -> Floats:
        odds, moves = softmax(scores), np.exp(self.transitions.astype(np.float64))
        before, after = odds.copy(), np.ones_like(odds)
        for tokens in steps:
            before[tokens] = _normalised(before[tokens - 1] @ moves * odds[tokens])
        for tokens in reversed(steps):
            after[tokens - 1] = _normalised(after[tokens] * odds[tokens] @ moves.T)
        return _normalised(before * after)


def _normalised(odds: Floats) -> Floats:
    return odds / odds.sum(axis=1, keepdims=True)
