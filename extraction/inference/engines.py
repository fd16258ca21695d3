"""What runs a network, and which one a device gets."""

import ctypes
import re
from collections.abc import Sequence
from typing import Any, Protocol

from extraction.errors import ExtractionError
from extraction.models.folder import ModelFolder
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats


class Engine(Protocol):
    device: str
    token_budget: int
    workers: int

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


def open_engine(folder: ModelFolder, device: str) -> Engine:
    device = resolve_device(device)
    if device == "cpu":
        from extraction.inference.onnx_engine import OnnxEngine

        return OnnxEngine(folder)

    import torch

    from extraction.inference.torch_engine import TorchEngine
    from extraction.models.storage import load_network

    return TorchEngine(load_network(folder).to(device), torch.float16)
