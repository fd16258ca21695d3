"""What runs a network, and which one a device gets."""

import ctypes
import os
import re
from collections.abc import Sequence
from typing import Any, Protocol

from extraction.errors import ExtractionError
from extraction.inference.threads import Workers
from extraction.models.folder import ModelFolder
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats

# More would take memory and gain nothing: by then the stages around extraction set the pace.
MOST_WORKERS = 8


class Engine(Protocol):
    device: str
    token_budget: int
    overhead: float  # of a batch, in sentences
    workers: Workers

    def read(self, batch: Batch, part: str = "reader") -> tuple[Any, Floats]:
        """The token states, to hand back to `judge`, and a row of logits for each token."""

    def judge(self, states: Any, question: Any) -> Sequence[Floats]:
        """The logits that answer a named tuple of arrays."""

    def weights(self, name: str) -> Floats: ...


def resolve_device(device: str) -> str:
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", device):
        raise ExtractionError(f"There is no device {device!r}. Choose auto, cpu, cuda or cuda:N.")
    if device == "cpu":
        return device
    gpus = _count_gpus()
    if device == "auto":
        return "cuda" if gpus else "cpu"
    if int(device.partition(":")[2] or 0) >= gpus:
        raise ExtractionError(f"PyTorch finds no device {device}. Check the NVIDIA driver, or choose cpu.")
    return device


def _count_gpus() -> int:
    try:
        ctypes.CDLL("libcuda.so.1")  # without the driver, spare the seconds that importing torch takes
    except OSError:
        return 0
    import torch

    return torch.cuda.device_count()


def count_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_WORKERS)


def open_engine(folder: ModelFolder, device: str) -> Engine:
    device, workers = resolve_device(device), count_workers()
    if device == "cpu":
        from extraction.inference.onnx_engine import OnnxEngine

        return OnnxEngine(folder, workers)

    from extraction.inference.torch_engine import TorchEngine
    from extraction.models.storage import load_network

    return TorchEngine.for_inference(load_network(folder), device, workers)
