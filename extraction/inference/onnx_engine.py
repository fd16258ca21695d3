"""The CPU path: ONNX Runtime with int8 weights, and no PyTorch."""

import os
from pathlib import Path

import numpy as np
import onnxruntime

from extraction.models.folder import JUDGE, READER, ModelFolder
from extraction.models.pairs import Candidates
from extraction.models.spans import BOUNDARIES
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats

States = dict[str, Floats]


class OnnxEngine:
    device = "cpu"
    token_budget = 4096

    def __init__(self, folder: ModelFolder) -> None:
        self.workers = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._reader = _open(folder.path / READER)
        self._judge = _open(folder.path / JUDGE)

    def read(self, batch: Batch) -> tuple[States, Floats]:
        # Int8 takes its scales from all that one call holds, so each sentence gets a call of its own:
        # its result then never depends on its neighbours.
        sentences = np.split(batch.tokens[None], batch.starts[1:], axis=1)
        outputs = [self._reader.run(None, {"tokens": tokens}) for tokens in sentences]
        states, cue_totals, boundaries = (np.concatenate(parts, axis=1)[0] for parts in zip(*outputs, strict=True))
        return {"states": states, "cue_totals": cue_totals}, boundaries.reshape(len(states), len(BOUNDARIES), -1)

    def judge(self, states: States, candidates: Candidates) -> tuple[Floats, Floats]:
        assertions, relations = self._judge.run(None, states | candidates._asdict())
        return assertions, relations


def _open(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # batches run side by side instead, which wastes less
    options.enable_mem_pattern = False  # it would keep a plan for every shape
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
