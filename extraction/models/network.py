"""What the trainer, the engines and the exporter ask of any architecture's network."""

from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.models.folder import ModelConfig
from extraction.models.targets import Targets
from extraction.models.vocabulary import CLOSE, UNKNOWN, Batch
from extraction.ragged import Floats


class Network(nn.Module):
    """A network is cut into parts wherever something is decoded between them.

    A reader takes [sentence, token] and gives its STATES, then its logits, each [sentence, token, width].
    A judge takes those states, one row a token, and the arrays of a question; it gives logits.
    """

    READERS: ClassVar[tuple[str, ...]] = ("reader",)
    STATES: ClassVar[tuple[str, ...]] = ()
    reader: nn.Module
    judge: nn.Module

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.blank_rate = 0.0  # the share of characters to hide in training

    def loss(self, targets: Targets) -> Tensor:
        """Summed over the batch."""
        raise NotImplementedError

    def sample_question(self) -> Any:
        """Any question for the judge, to export it by. None without a judge."""

    def read(self, batch: Batch, *more: Tensor, part: str = "reader") -> list[Tensor]:
        """A reader's outputs without their padding: one row a token."""
        tokens, real = self.tokens(batch), self.tensor(np.flatnonzero(batch.real))
        return [output.flatten(0, 1).index_select(0, real) for output in self.get_submodule(part)(tokens, *more)]

    def ask(self, states: list[Tensor], question: tuple[np.ndarray, ...]) -> tuple[Tensor, ...]:
        return self.judge(*states, *map(self.tensor, question))

    def tokens(self, batch: Batch) -> Tensor:
        tokens = self.tensor(batch.pad(batch.tokens))
        if not self.training:
            return tokens
        blanked = (torch.rand(tokens.shape, device=self.device) < self.blank_rate) & (tokens > CLOSE)
        return tokens.masked_fill(blanked, UNKNOWN)

    def binary_loss(self, logits: Tensor, truth: Floats, weights: Floats | None = None) -> Tensor:
        weight = None if weights is None else self.tensor(weights)
        return functional.binary_cross_entropy_with_logits(
            logits.float().reshape(truth.shape), self.tensor(truth), weight, reduction="sum"
        )

    def tensor(self, array: np.ndarray) -> Tensor:
        loaded = torch.from_numpy(array).to(self.device)
        return loaded.float() if loaded.is_floating_point() else loaded

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


def rare_events(inputs: int, outputs: int, log_odds: float = -4.0) -> nn.Linear:
    """A layer for what holds at few characters: starting from that saves the first epoch."""
    layer = nn.Linear(inputs, outputs)
    nn.init.constant_(layer.bias, log_odds)
    return layer
