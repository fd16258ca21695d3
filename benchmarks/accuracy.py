"""What each fast path costs in F1, against the same weights in float32."""

from collections.abc import Iterator
from pathlib import Path

from extraction.corpora.reading import read_corpus
from extraction.inference.engines import Engine, open_engine
from extraction.inference.extractor import Extractor
from extraction.inference.torch_engine import TorchEngine
from extraction.models.folder import ModelFolder
from extraction.models.storage import load_network
from extraction.scoring import score

COLUMNS = ["path", "entity F1", "triple F1", "entities as in float32", "triples as in float32"]


def measure(labelled: Path, model: ModelFolder, device: str) -> Iterator[tuple[object, ...]]:
    """Without a GPU, its float16 path runs on the CPU, whose rounding is not quite the same."""
    truth = read_corpus([labelled])
    engines: dict[str, Engine] = {
        "float32": TorchEngine(load_network(model)),
        "int8 on cpu": open_engine(model, "cpu"),
        f"float16 on {device}": TorchEngine.for_inference(load_network(model), device, workers=1),
    }
    found = {
        name: Extractor(model.config, engine).annotate([record["text"] for record in truth])
        for name, engine in engines.items()
    }
    for name, records in found.items():
        scores = score(truth, records), score(found["float32"], records)
        yield name, *(own[kind]["f1"] for own in scores for kind in ("entities", "triples"))
