"""Everything that decides what a training run makes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from extraction.architectures import ARCHITECTURES, Schedule
from extraction.errors import ExtractionError
from extraction.models.folder import ModelFolder
from extraction.records import Record
from extraction.schema import ASSERTIONS, Schema

DEFAULT_BASE = "google-bert/bert-base-chinese"
TRANSFORMERS = {"transformer", "frozen"}
FEWEST_ASSERTIONS = 10
_INIT_SLOWING = 0.25
_SHARES = {"dropout", "alpha"}
_MAY_BE_ZERO = {"seed", "reach", "context", *_SHARES}


@dataclass(frozen=True)
class Recipe:
    architecture: str
    schema: Schema
    labelled: Sequence[Record]
    dev: Sequence[Record]
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the architecture's schedule and settings
    encoder: str | None = None
    base: str | None = DEFAULT_BASE
    layers: int | None = None
    init: ModelFolder | None = None  # go on from this model, not from `base`
    teacher: ModelFolder | None = None
    unlabelled: Sequence[str] = ()
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    sources: Sequence[str] = ()  # what the card says that the model learnt from

    def __post_init__(self) -> None:
        name, architecture = self.architecture, ARCHITECTURES[self.architecture]
        if self.encoder_kind not in architecture.encoders:
            kinds = " or ".join(architecture.encoders)
            flag = "--init" if self.init else "--encoder"
            raise ExtractionError(f"The encoder of {name} is {kinds}, and {flag} gives it {self.encoder_kind}.")
        for flag, records in (("--train", self.labelled), ("--dev", self.dev)):
            if not any(record["entities"] for record in records):
                raise ExtractionError(f"The labels in {flag} hold no entity.")
        if self.layers and self.encoder_kind not in ("compact", *TRANSFORMERS):
            raise ExtractionError(f"{name} has no encoder whose --layers could be chosen.")
        if architecture.family in ("pipeline", "casrel") and not any(r["relations"] for r in self.labelled):
            raise ExtractionError(f"{name} learns relations, and the labels hold none. Choose a tagger, ecrp or joint.")
        if self.teacher and {name, self.teacher.config.architecture} != {"joint"}:
            raise ExtractionError("Both a teacher and its student must be joint models.")
        if self.teacher and not self.teacher.config.schema.has_types_of(self.schema):
            raise ExtractionError(f"The teacher has other types than the schema {self.schema.name}.")
        if self.unlabelled and not (self.teacher or (self.settings.get("domain_vectors") and not self.init)):
            raise ExtractionError("Unlabelled notes are read only by a --teacher, or by a new ecrp's word2vec.")
        if self.init and (name == "hmm" or (self.encoder_kind == "window" and not self.resumes_init)):
            raise ExtractionError(f"{name} can take nothing from {self.init.path}. Train it on all the labels.")
        defaults = asdict(architecture.encoders[self.encoder_kind]) | dict(architecture.settings)
        for setting, value in self.changes.items():
            _check_setting(setting, value, defaults)

    @cached_property
    def encoder_kind(self) -> str:
        offered = ARCHITECTURES[self.architecture].encoders
        if not self.init:
            return self.encoder or next(iter(offered))
        kind = self.init.config.encoder["kind"]
        if self.layers or self.encoder not in (None, kind):
            raise ExtractionError("The model named by --init decides the encoder and its layers.")
        if kind in TRANSFORMERS:  # the same weights serve, frozen or not
            return "frozen" if "frozen" in offered else "transformer"
        return kind

    @cached_property
    def resumes_init(self) -> bool:
        """Whether all of `init` fits, or only its encoder."""
        own = self.init and self.init.config
        return bool(own and own.architecture == self.architecture and own.schema.has_types_of(self.schema))

    @cached_property
    def schedule(self) -> Schedule:
        usual = ARCHITECTURES[self.architecture].encoders[self.encoder_kind]
        if self.resumes_init:
            head_rate = usual.head_rate and usual.head_rate * _INIT_SLOWING
            usual = replace(usual, rate=usual.rate * _INIT_SLOWING, head_rate=head_rate)
        return replace(usual, **{name: value for name, value in self.changes.items() if name in asdict(usual)})

    @cached_property
    def settings(self) -> dict[str, Any]:
        architecture = ARCHITECTURES[self.architecture]
        inherited = self.init.config.settings if self.init and self.resumes_init else {}
        changed = {name: value for name, value in self.changes.items() if name in architecture.settings}
        return {**architecture.parts, **architecture.settings, **inherited, **changed}

    @cached_property
    def borrows(self) -> list[str]:
        """The asserted types whose assertions the labels cannot teach. One that they lack would come out present."""
        if self.teacher:
            return list(self.teacher.config.borrows)
        labels = [(e["type"], e["assertion"]) for r in self.labelled for e in r["entities"] if e.get("assertion")]
        counts = Counter(assertion for _, assertion in labels)
        inherited = self.init is not None and self.resumes_init and not self.init.config.borrows
        needed, fewest = (("present", "absent"), 1) if inherited else (ASSERTIONS, FEWEST_ASSERTIONS)
        enough = all(counts[name] >= fewest for name in needed)
        learnt = {kind for kind, _ in labels} if self.architecture == "joint" and enough else set()
        return [name for name, entity in self.schema.entities.items() if entity.asserted and name not in learnt]


def _check_setting(name: str, value: Any, defaults: Mapping[str, Any]) -> None:
    if name not in defaults:
        raise ExtractionError(f"This architecture has no setting {name}. It has {', '.join(defaults)}.")
    usual = defaults[name]
    if isinstance(usual, bool):
        fits, wanted = isinstance(value, bool), "true or false"
    elif name in _SHARES:
        fits, wanted = type(value) in (int, float) and 0 <= value < 1, "at least 0 and less than 1"
    else:
        kinds, wanted = (
            ((int,), "a positive whole number") if type(usual) is int else ((int, float), "a positive number")
        )
        fits = type(value) in kinds and (value > 0 or (value == 0 and name in _MAY_BE_ZERO))
    if not fits:
        raise ExtractionError(f"The setting {name} must be {wanted}, not {value!r}.")
