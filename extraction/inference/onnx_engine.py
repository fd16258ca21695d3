"""The CPU path: ONNX Runtime with int8 weights, and no PyTorch."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open

from extraction.errors import ExtractionError
from extraction.models.folder import WEIGHTS, ModelFolder
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats

States = dict[str, Floats]


class OnnxEngine:
    device = "cpu"
    token_budget = 4096

    def __init__(self, folder: ModelFolder) -> None:
        self.workers = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._folder = folder.path
        self._parts = {path.stem: _open(path) for path in folder.path.glob("*.onnx")}

    def read(self, batch: Batch, part: str = "reader") -> tuple[States, Floats]:
        reader = self._part(part)
        # Int8 takes its scales from all that one call holds, so each sentence gets a call of its own:
        # its result then never depends on its neighbours.
        sentences = np.split(batch.tokens[None], batch.starts[1:], axis=1)
        outputs = [reader.run(None, {"tokens": tokens}) for tokens in sentences]
        *states, logits = (np.concatenate(parts, axis=1)[0] for parts in zip(*outputs, strict=True))
        return {output.name: own for output, own in zip(reader.get_outputs(), states, strict=False)}, logits

    def judge(self, states: States, question: Any) -> list[Floats]:
        return self._part("judge").run(None, states | question._asdict())

    def weights(self, name: str) -> Floats:
        with safe_open(self._folder / WEIGHTS, "numpy") as weights:
            return weights.get_tensor(name).astype(np.float32)

    def _part(self, name: str) -> onnxruntime.InferenceSession:
        if name not in self._parts:
            raise ExtractionError(f"The model in {self._folder} has no {name}.onnx. Copy the model again.")
        return self._parts[name]


def _open(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # batches run side by side instead, which wastes less
    options.enable_mem_pattern = False  # it would keep a plan for every shape
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
