"""The GPU path, and the one that training scores itself on."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Self

import torch
from torch import Tensor

from extraction.inference.threads import Workers
from extraction.models.network import Network
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats

GPU_TOKENS = 65536
_BYTES_A_TOKEN = 64 * 1024  # room to spare for bert-base


class TorchEngine:
    overhead = math.inf  # padding costs a GPU less than another batch

    def __init__(self, network: Network, precision: torch.dtype | None = None) -> None:
        self._network = network.eval()
        self._precision = precision
        self._device = network.device
        self.device = str(self._device)
        self.token_budget = 2048 if self.device == "cpu" else GPU_TOKENS
        self.workers = Workers(1)

    @classmethod
    def for_inference(cls, network: Network, device: str, workers: int) -> Self:
        """In float16, as the weights are stored. The network is changed, and can learn no more."""
        for part in network.READERS:
            network.get_submodule(part).half()  # autocast would convert between every two layers
        # Autocast caches its copies of weights that can learn, and one stream might read another's too early.
        engine = cls(network.requires_grad_(False).to(device), torch.float16)
        on_gpu = network.device.type == "cuda"
        engine.workers = Workers(workers, partial(_take_own_stream, network.device) if on_gpu else None)
        if on_gpu:
            torch.backends.cuda.enable_cudnn_sdp(False)  # it plans for each new shape, and nearly every batch has one
            torch.cuda.synchronize(network.device)  # the workers' streams do not wait for the weights
            free, _ = torch.cuda.mem_get_info(network.device)
            engine.token_budget = min(GPU_TOKENS, free // workers // _BYTES_A_TOKEN)
        return engine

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


def _take_own_stream(device: torch.device) -> None:
    """So that the GPU reads one worker's batch while the others decode theirs."""
    torch.cuda.set_device(device)
    torch.cuda.set_stream(torch.cuda.Stream(device))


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
