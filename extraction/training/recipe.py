"""From labelled notes to a finished model folder."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path

import torch

from extraction.errors import ExtractionError
from extraction.inference.engines import resolve_device
from extraction.inference.extractor import Extractor
from extraction.inference.torch_engine import TorchEngine
from extraction.models.folder import CONFIG, ModelConfig, ModelFolder
from extraction.models.joint import JointModel
from extraction.models.storage import load_network, save_model
from extraction.records import Record
from extraction.schema import Schema
from extraction.scoring import score
from extraction.text.cleaning import clean
from extraction.training.calibration import calibrate
from extraction.training.distillation import teach
from extraction.training.examples import Example
from extraction.training.objective import fast_precision
from extraction.training.pretrained import start_compact, start_transformer
from extraction.training.trainer import Epoch, Material, Schedule, Trainer

CHECKPOINT, REPORT = "checkpoint.pt", "training.json"


@dataclass(frozen=True)
class Recipe:
    schema: Schema
    labelled: Sequence[Record]
    dev: Sequence[Record]
    schedule: Schedule
    base: str | None  # the Hugging Face encoder to start from
    transformer: bool = False  # fine-tune `base` itself, rather than a compact encoder on its embeddings
    layers: int | None = None
    init: ModelFolder | None = None  # go on from this model instead
    teacher: ModelFolder | None = None
    unlabelled: Sequence[str] = ()
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)


def train_model(
    recipe: Recipe,
    out: Path,
    device: str = "auto",
    report: Callable[[str, float], None] = lambda *_: None,
    on_epoch: Callable[[Epoch], None] = lambda _: None,
) -> ModelFolder:
    """Resumes if `out` holds a checkpoint of the same recipe."""
    if (out / CONFIG).exists() and not (out / CHECKPOINT).exists():
        raise ExtractionError(f"{out} already holds a model. Choose another --out, or delete it first.")
    device = resolve_device(device)
    torch.manual_seed(recipe.schedule.seed)
    config, network = _start(recipe)
    material = Material(
        recipe.labelled, recipe.dev, _lessons(recipe, device, partial(report, "Teaching")), recipe.terms
    )
    trainer = Trainer(network.to(device), config, material, recipe.schedule, out / CHECKPOINT)
    history = trainer.fit(partial(report, "Training"), on_epoch)

    def predict_dev() -> list[Record]:
        return Extractor.open(ModelFolder(out), "cpu").annotate([record["text"] for record in recipe.dev])

    save_model(network, config, out)
    calibrate(config, recipe.dev, predict_dev()).save(out)
    summary = {
        "schedule": asdict(recipe.schedule),
        "epochs": [*map(asdict, history)],
        "dev": score(recipe.dev, predict_dev()),
    }
    (out / REPORT).write_text(json.dumps(summary, indent=1) + "\n", encoding="utf-8")
    (out / CHECKPOINT).unlink()
    return ModelFolder(out)


def _start(recipe: Recipe) -> tuple[ModelConfig, JointModel]:
    if recipe.init:
        _require_same_types(recipe.init, recipe.schema)
        return replace(recipe.init.config, schema=recipe.schema, calibration={}), load_network(recipe.init)
    terms = [term for names in recipe.terms.values() for term in names]
    texts = [clean(text).text for text in (*(r["text"] for r in recipe.labelled), *recipe.unlabelled, *terms)]
    if not recipe.transformer:
        dropout = 0.1 if recipe.teacher else 0.2  # with a teacher there is too much text to learn by heart
        return start_compact(recipe.schema, texts, recipe.base, layers=recipe.layers or 2, dropout=dropout)
    if not recipe.base:
        raise ExtractionError("A transformer starts from a pretrained encoder: name one with --base.")
    return start_transformer(recipe.schema, texts, recipe.base, recipe.layers)


def _lessons(recipe: Recipe, device: str, report: Callable[[float], None]) -> list[Example]:
    if not recipe.teacher:
        return []
    _require_same_types(recipe.teacher, recipe.schema)
    engine = TorchEngine(load_network(recipe.teacher).to(device), fast_precision(torch.device(device)))
    return teach(engine, recipe.teacher.config, [*recipe.unlabelled, *(r["text"] for r in recipe.labelled)], report)


def _require_same_types(model: ModelFolder, schema: Schema) -> None:
    own = model.config.schema
    if [*own.entities, *own.relations] != [*schema.entities, *schema.relations]:
        raise ExtractionError(f"The model in {model.path} has other types than the schema {schema.name}.")
