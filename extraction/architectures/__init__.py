"""The architectures, by name. Each belongs to a family: a package here with two modules.

`network.build` makes the PyTorch network, which knows its loss. `decoding.predict` needs no PyTorch.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class Schedule:
    epochs: int = 12
    rate: float = 3e-3  # of the encoder
    head_rate: float | None = None  # of the layers above it, if not the same
    layer_decay: float = 1.0  # a transformer's layer learns at this share of the rate of the one above
    batch_tokens: int = 1024
    patience: int = 5  # epochs without a better dev score before training stops
    augment: bool = True
    seed: int = 0


@dataclass(frozen=True)
class Architecture:
    family: str
    encoders: Mapping[str, Schedule]  # those it can stand on, the default first
    settings: Mapping[str, Any] = field(default_factory=dict)  # what --set can change
    parts: Mapping[str, Any] = field(default_factory=dict)  # what makes it this member of its family

    def module(self, name: str) -> ModuleType:
        return import_module(f"{__name__}.{self.family}.{name}")


_COMPACT = Schedule()
_LSTM = Schedule(epochs=20)
_FINE_TUNING = Schedule(epochs=10, rate=3e-5, head_rate=1e-3, batch_tokens=2048, patience=3)

ARCHITECTURES = {
    "hmm": Architecture("tagger", {"window": Schedule(epochs=1, augment=False)}, {"smoothing": 0.1}, {"crf": True}),
    "crf": Architecture("tagger", {"window": Schedule(rate=0.05, batch_tokens=2048)}, {"reach": 2}, {"crf": True}),
    "bilstm": Architecture("tagger", {"embedding": _LSTM}, {"hidden": 192, "dropout": 0.2, "constrained": True}),
    "bilstm-crf": Architecture("tagger", {"embedding": _LSTM}, {"hidden": 192, "dropout": 0.2}, {"crf": True}),
    "bert": Architecture("tagger", {"transformer": _FINE_TUNING}, {"dropout": 0.1, "constrained": True}),
    "bert-bilstm": Architecture(
        "tagger",
        {"frozen": Schedule(epochs=10, rate=1e-3, batch_tokens=4096, augment=False)},
        {"hidden": 256, "dropout": 0.5, "constrained": True},
    ),
    "bert-bilstm-crf": Architecture(
        "tagger",
        {"transformer": Schedule(epochs=20, rate=1e-5, head_rate=1e-3, batch_tokens=512, patience=3)},
        {"hidden": 128, "dropout": 0.5},
        {"crf": True},
    ),
    "ecrp": Architecture(
        "ecrp",
        {"embedding": _LSTM},
        {
            "hidden": 200,
            "dropout": 0.2,
            "alpha": 0.5,
            "end_character": True,
            "label_embedding": True,
            "attention": False,
            "domain_vectors": True,
        },
    ),
    "pipeline": Architecture(
        "pipeline",
        {"transformer": _FINE_TUNING, "compact": _COMPACT},
        {"negatives": 3, "pairs_per_step": 64, "same_clause": False, "context": 384},
    ),
    "casrel": Architecture("casrel", {"transformer": _FINE_TUNING, "compact": _COMPACT}),
    "joint": Architecture(
        "joint", {"compact": _COMPACT, "transformer": Schedule(epochs=4, rate=1e-4, head_rate=1e-3, patience=3)}
    ),
}
