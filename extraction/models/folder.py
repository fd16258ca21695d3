"""A model on disk: its settings, its weights for PyTorch, and the same weights for ONNX Runtime."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from extraction.architectures import ARCHITECTURES
from extraction.errors import ExtractionError
from extraction.models.vocabulary import Vocabulary
from extraction.schema import Schema

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "weights"
DEFAULT_MODEL = SHIPPED / "clinical"
CONFIG, WEIGHTS, READER = "model.json", "weights.safetensors", "reader.onnx"


@dataclass(frozen=True)
class ModelConfig:
    schema: Schema
    encoder: Mapping[str, Any]
    vocabulary: Vocabulary
    architecture: str = "joint"
    settings: Mapping[str, Any] = field(default_factory=dict)
    # The types whose assertions it has not learnt, and leaves to the default model.
    borrows: Sequence[str] = ()
    entity_threshold: float = 0.4
    # For each type, the slope and offset that turn the network's log-odds into true ones.
    entity_calibration: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    relation_calibration: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def family(self) -> str:
        return ARCHITECTURES[self.architecture].family

    @property
    def finds_relations(self) -> bool:
        return self.family not in ("tagger", "ecrp") and bool(self.schema.relations)

    def save(self, folder: Path) -> None:
        data = {"format": FORMAT, **asdict(self), "vocabulary": self.vocabulary.characters}
        (folder / CONFIG).write_text(json.dumps(data, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            data = json.loads((folder / CONFIG).read_text(encoding="utf-8"))
            if data.pop("format") > FORMAT or data["architecture"] not in ARCHITECTURES:
                raise ExtractionError(f"The model in {folder} was made by a newer emrkb. Upgrade emrkb to use it.")
            return cls(
                **data | {"schema": Schema.from_dict(data["schema"]), "vocabulary": Vocabulary(data["vocabulary"])}
            )
        except (ValueError, KeyError, TypeError) as error:
            raise ExtractionError(f"{folder / CONFIG} is damaged ({error}). Copy the model again.") from error


@dataclass(frozen=True)
class ModelFolder:
    path: Path

    @classmethod
    def find(cls, name_or_path: str) -> Self:
        shipped = {folder.name: folder for folder in SHIPPED.glob("*")}
        path = shipped.get(name_or_path, Path(name_or_path))
        if Path(name_or_path, CONFIG).is_file() and not path.samefile(name_or_path):
            raise ExtractionError(
                f"{name_or_path} is both a shipped model and a folder here. Write ./{name_or_path} or {path}."
            )
        if missing := [name for name in (CONFIG, WEIGHTS, READER) if not (path / name).is_file()]:
            raise ExtractionError(
                f"{name_or_path} is no model: it has no {missing[0]}. "
                f"Name a shipped model ({', '.join(sorted(shipped))}) or a folder made by `emrkb train`."
            )
        return cls(path)

    @cached_property
    def config(self) -> ModelConfig:
        return ModelConfig.load(self.path)

    @cached_property
    def version(self) -> str:
        """Names what the model computes, wherever its folder lies."""
        digest = hashlib.sha256((self.path / CONFIG).read_bytes())
        with (self.path / WEIGHTS).open("rb") as weights:
            hashlib.file_digest(weights, lambda: digest)
        if self.config.borrows:
            digest.update(ModelFolder(DEFAULT_MODEL).version.encode())
        return f"{self.config.schema.name}-{digest.hexdigest()[:12]}"
