"""Lets a network with random weights be timed: left to itself it would find nothing, and spare the decoding."""

from collections.abc import Sequence
from typing import Any

from extraction.inference.engines import Engine
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats


class PromptedEngine:
    """Does the work of `timed`, if any, but answers as `trained` did when it first met the batch."""

    def __init__(self, trained: Engine, timed: Engine | None) -> None:
        self._trained, self._timed = trained, timed
        self._logits: dict[bytes, Floats] = {}
        self._answers: dict[bytes, Sequence[Floats]] = {}
        own = timed or trained
        self.device, self.token_budget, self.workers = own.device, own.token_budget, own.workers
        self.overhead, self.weights = own.overhead, own.weights

    def read(self, batch: Batch, part: str = "reader") -> tuple[Any, Floats]:
        key, trained_states = batch.tokens.astype("uint8").tobytes(), None
        if key not in self._answers:
            trained_states, self._logits[key] = self._trained.read(batch, part)
        return (key, trained_states, self._timed and self._timed.read(batch, part)[0]), self._logits[key]

    def judge(self, states: Any, question: Any) -> Sequence[Floats]:
        key, trained_states, timed_states = states
        if key not in self._answers:
            self._answers[key] = self._trained.judge(trained_states, question)
        if self._timed:
            self._timed.judge(timed_states, question)
        return self._answers[key]
