"""The GPU path, and the one that training scores itself on."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from extraction.models.joint import JointModel
from extraction.models.pairs import Candidates
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats, Ints


class TorchEngine:
    workers = 1

    def __init__(self, network: JointModel, precision: torch.dtype | None = None) -> None:
        self._network = network.eval()
        self._precision = precision
        self._device = next(network.parameters()).device
        self.device = str(self._device)
        self.token_budget = 2048 if self.device == "cpu" else 65536

    def read(self, batch: Batch) -> tuple[tuple[Tensor, Tensor], Floats]:
        with self._running():
            states, cue_totals, boundaries = self._network.read(self._tensor(batch.padded()))
            return (states, cue_totals), _array(boundaries)

    def judge(self, states: tuple[Tensor, Tensor], candidates: Candidates) -> tuple[Floats, Floats]:
        with self._running():
            assertions, relations = self._network.judge(*states, *map(self._tensor, candidates))
            return _array(assertions), _array(relations)

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with torch.inference_mode(), autocast(self._device, self._precision):
                yield
        except torch.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None

    def _tensor(self, array: Ints) -> Tensor:
        return torch.from_numpy(array).to(self._device)


def autocast(device: torch.device, precision: torch.dtype | None) -> torch.autocast:
    return torch.autocast(device.type, precision, enabled=precision is not None)


def _array(tensor: Tensor) -> Floats:
    return tensor.float().cpu().numpy()
