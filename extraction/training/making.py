"""From a recipe to a finished model folder."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from extraction.errors import ExtractionError
from extraction.inference.engines import resolve_device
from extraction.inference.extractor import Extractor
from extraction.inference.torch_engine import TorchEngine, fast_precision
from extraction.models.folder import CONFIG, ModelConfig, ModelFolder
from extraction.models.storage import load_network, save_model
from extraction.records import Record
from extraction.scoring import score
from extraction.training.calibration import THRESHOLDS, calibrate, choose_threshold
from extraction.training.card import write_card
from extraction.training.distillation import teach
from extraction.training.examples import Example
from extraction.training.recipe import Recipe
from extraction.training.starting import start_network
from extraction.training.trainer import Epoch, Trainer

CHECKPOINT = "checkpoint.pt"
# On a CPU, PyTorch keeps kernels for the last 1,024 shapes. Batches have hundreds, and that would take a gigabyte.
_KERNELS_KEPT = {"LRU_CACHE_CAPACITY": "16", "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "64"}


def make_model(
    recipe: Recipe,
    out: Path,
    device: str = "auto",
    report: Callable[[str, float], None] = lambda *_: None,
    on_epoch: Callable[[Epoch], None] = lambda _: None,
) -> ModelFolder:
    """Resumes if `out` holds a checkpoint of the same recipe."""
    if (out / CONFIG).exists() and not (out / CHECKPOINT).exists():
        raise ExtractionError(f"{out} already holds a model. Choose another --out, or delete it first.")
    out.mkdir(parents=True, exist_ok=True)  # find out now, not after an epoch, if it cannot be written
    for variable, count in _KERNELS_KEPT.items():
        os.environ.setdefault(variable, count)
    device = resolve_device(device)
    torch.manual_seed(recipe.schedule.seed)
    network = start_network(recipe).to(device)
    trainer = Trainer(network, recipe, _lessons(recipe, device, partial(report, "Teaching")), out / CHECKPOINT)
    history = trainer.fit(partial(report, "Training"), on_epoch)

    report("Exporting", 0)
    extractor = Extractor.open(save_model(network, out), device)
    _tune(extractor, recipe.dev).save(out)
    model = ModelFolder(out)
    write_card(model, recipe, history, score(recipe.dev, _predict(extractor, model.config, recipe.dev)))
    (out / CHECKPOINT).unlink()
    return model


def _tune(extractor: Extractor, dev: Sequence[Record]) -> ModelConfig:
    config = extractor.config
    if config.family in ("joint", "pipeline"):  # in the others, a threshold does not simply keep the better spans
        generous = _predict(extractor, replace(config, entity_threshold=min(THRESHOLDS)), dev)
        config = replace(config, entity_threshold=choose_threshold(dev, generous))
    return calibrate(config, dev, _predict(extractor, config, dev))


def _predict(extractor: Extractor, config: ModelConfig, dev: Sequence[Record]) -> list[Record]:
    extractor.config = config
    return extractor.annotate([record["text"] for record in dev])


def _lessons(recipe: Recipe, device: str, report: Callable[[float], None]) -> list[Example]:
    if not recipe.teacher:
        return []
    engine = TorchEngine(load_network(recipe.teacher).to(device), fast_precision(torch.device(device)))
    return teach(engine, recipe.teacher.config, [*recipe.unlabelled, *(r["text"] for r in recipe.labelled)], report)
