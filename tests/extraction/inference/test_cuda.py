"""Uses no fixture, so that `pytest --noconftest` runs it on a GPU machine that lacks the stores' libraries."""

import csv
from pathlib import Path

import pytest

from extraction.inference.extractor import Extractor
from extraction.inference.torch_engine import TorchEngine
from extraction.models.folder import ModelFolder
from extraction.models.storage import load_network
from extraction.scoring import score


@pytest.mark.cuda
def test_half_precision_on_the_gpu_agrees_with_full_precision_on_the_cpu():
    with (Path(__file__).parents[3] / "samples/notes.csv").open(encoding="utf-8") as file:
        notes = [row["text"] for row in csv.DictReader(file)]
    model = ModelFolder.find("clinical")
    gpu, cpu = Extractor.open(model), Extractor(model.config, TorchEngine(load_network(model)))
    assert gpu.engine.device.startswith("cuda")
    scores = score(cpu.annotate(notes), gpu.annotate(notes))
    assert scores["entities"]["f1"] > 99.5
    assert scores["triples"]["f1"] > 98.5
