"""The CPU path: ONNX Runtime with int8 weights, and no PyTorch."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open

from extraction.errors import ExtractionError
from extraction.inference.threads import Workers
from extraction.models.folder import WEIGHTS, ModelFolder
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats

States = dict[str, Floats]


class OnnxEngine:
    device = "cpu"
    token_budget = 4096
    overhead = 10.0

    def __init__(self, folder: ModelFolder, workers: int) -> None:
        self.workers = Workers(workers)
        self._folder = folder.path
        self._parts = {path.stem: _open(path) for path in folder.path.glob("*.onnx")}

    def read(self, batch: Batch, part: str = "reader") -> tuple[States, Floats]:
        reader = self._part(part)
        if reader.get_inputs()[0].shape[0] == 1:  # exported for one sentence a call
            sentences = np.split(batch.tokens[None], batch.starts[1:], axis=1)
            outputs = zip(*(reader.run(None, {"tokens": tokens}) for tokens in sentences), strict=True)
            *states, logits = (np.concatenate(parts, axis=1)[0] for parts in outputs)
        else:
            *states, logits = (output[batch.real] for output in reader.run(None, {"tokens": batch.pad(batch.tokens)}))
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
