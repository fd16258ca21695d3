"""Two encoders that share nothing: one tags entities, and one classifies a pair of them at a time."""

import numpy as np
import torch
from torch import Tensor, nn

from extraction.architectures.pipeline.questions import gather_questions, pairs_to_ask, write_questions
from extraction.inference.batching import plan_batches
from extraction.models.encoders import build_encoder
from extraction.models.folder import ModelConfig
from extraction.models.network import Network, rare_events
from extraction.models.spans import BOUNDARIES
from extraction.models.targets import Targets
from extraction.ragged import Floats, Ints

QUESTION_TOKENS = 1024


class Reader(nn.Module):
    def __init__(self, config: ModelConfig, outputs: int, log_odds: float) -> None:
        super().__init__()
        self.encoder = build_encoder(config)
        self.logits = rare_events(self.encoder.width, outputs, log_odds)

    def forward(self, tokens: Tensor) -> tuple[Tensor]:
        return (self.logits(self.encoder(tokens)),)


class Pipeline(Network):
    READERS = ("reader", "classifier")

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.reader = Reader(config, len(BOUNDARIES) * len(config.schema.entities), log_odds=-4.0)
        # A relation's logit is the sum of one output at the head's bracket and another at the tail's.
        self.classifier = Reader(config, 2 * len(config.schema.relations), log_odds=-0.5)

    def loss(self, targets: Targets) -> Tensor:
        total = self.binary_loss(self.read(targets.batch)[0], targets.boundaries)
        pairs, weights = self._sample_pairs(targets)
        questions = write_questions(targets.batch, targets.candidates, pairs, self.config)
        for rows in plan_batches(np.array([*map(len, questions)]), QUESTION_TOKENS):
            asked, head_marks, tail_marks = gather_questions(questions, rows, self.config)
            as_head, as_tail = self.read(asked, part="classifier")[0].chunk(2, dim=1)
            logits = as_head[self.tensor(head_marks)] + as_tail[self.tensor(tail_marks)]
            own = pairs[rows]
            total = total + self.binary_loss(logits, targets.relations[own], targets.allowed[own] * weights[rows, None])
        return total

    def _sample_pairs(self, targets: Targets) -> tuple[Ints, Floats]:
        """Some unrelated pairs for each related one. Each weighs as those it stands for, so the odds stay true."""
        negatives, most = self.config.settings["negatives"], self.config.settings["pairs_per_step"]
        pairs = pairs_to_ask(targets.batch, targets.candidates, self.config)
        pairs = pairs[torch.randperm(len(pairs)).numpy()]
        holds = targets.relations[pairs].any(axis=1)
        related = pairs[holds][: max(1, most // (1 + negatives))]
        unrelated = pairs[~holds][: negatives * max(1, len(related))]
        counts = np.array([len(related), len(unrelated)])
        weights = np.array([holds.sum(), (~holds).sum()]) / np.maximum(counts, 1)
        return np.concatenate([related, unrelated]), weights.repeat(counts)


build = Pipeline
