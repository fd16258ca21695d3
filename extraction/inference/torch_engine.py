"""The GPU path, and the one that training scores itself on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from extraction.models.network import Network
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats


class TorchEngine:
    workers = 1

    def __init__(self, network: Network, precision: torch.dtype | None = None) -> None:
        self._network = network.eval()
        self._precision = precision
        self._device = network.device
        self.device = str(self._device)
        self.token_budget = 2048 if self.device == "cpu" else 65536

    def read(self, batch: Batch, part: str = "reader") -> tuple[list[Tensor], Floats]:
        with self._running():
            *states, logits = self._network.read(batch, part=part)
            return states, _array(logits)

    def judge(self, states: list[Tensor], question: Any) -> list[Floats]:
        with self._running():
            return [_array(logits) for logits in self._network.ask(states, question)]

    def weights(self, name: str) -> Floats:
        return _array(self._network.get_parameter(name).detach())

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with torch.inference_mode(), autocast(self._device, self._precision):
                yield
        except torch.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None


def autocast(device: torch.device, precision: torch.dtype | None) -> torch.autocast:
    return torch.autocast(device.type, precision, enabled=precision is not None)


def fast_precision(device: torch.device) -> torch.dtype | None:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else None


def _array(tensor: Tensor) -> Floats:
    return tensor.float().cpu().numpy()
