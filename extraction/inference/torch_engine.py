"""The GPU path, and the one that training scores itself on."""

from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, Self

import torch
from torch import Tensor

from extraction.models.network import Network
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats


class TorchEngine:
    def __init__(self, network: Network, precision: torch.dtype | None = None, workers: int = 1) -> None:
        self._network = network.eval()
        self._precision = precision
        self._device = network.device
        self.device = str(self._device)
        self.token_budget = 2048 if self.device == "cpu" else 65536
        self.workers = workers
        # Each worker has a stream, so that the GPU reads one batch while the CPU decodes others.
        self._accelerator = torch.get_device_module(self._device)
        self._accelerator.synchronize(self._device)  # those streams do not wait for the one that wrote the weights
        self._streams: SimpleQueue[Any] = SimpleQueue()
        for _ in range(workers):
            self._streams.put(torch.cuda.Stream(self._device) if self._device.type == "cuda" else None)

    @classmethod
    def for_inference(cls, network: Network, device: str, workers: int) -> Self:
        """In float16, as the weights are stored. The network is changed, and can learn no more."""
        for part in network.READERS:
            network.get_submodule(part).half()  # autocast would convert between every two layers
        return cls(network.to(device), torch.float16, workers)

    @contextmanager
    def turn(self) -> Iterator[None]:
        stream = self._streams.get()
        try:
            with self._accelerator.stream(stream):
                yield
        finally:
            self._streams.put(stream)

    def read(self, batch: Batch, part: str = "reader") -> tuple[list[Tensor], Floats]:
        with self._running(part):
            *states, logits = self._network.read(batch, part=part)
            return states, _array(logits)

    def judge(self, states: list[Tensor], question: Any) -> list[Floats]:
        with self._running("judge"):
            return [_array(logits) for logits in self._network.ask(states, question)]

    def weights(self, name: str) -> Floats:
        return _array(self._network.get_parameter(name).detach())

    @contextmanager
    def _running(self, part: str) -> Iterator[None]:
        converted = next(self._network.get_submodule(part).parameters()).dtype == self._precision
        try:
            with torch.inference_mode(), autocast(self._device, None if converted else self._precision):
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
