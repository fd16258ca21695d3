"""The training loop: seeded, resumable after any epoch, and keeping the weights that are best on dev."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch

from extraction.errors import ExtractionError
from extraction.inference.batching import plan_batches
from extraction.inference.extractor import Extractor
from extraction.inference.torch_engine import TorchEngine
from extraction.models.folder import ModelConfig
from extraction.models.joint import JointModel
from extraction.records import Record
from extraction.scoring import score
from extraction.training.augmentation import NameSwapper, repunctuate
from extraction.training.examples import Example, gather, labelled_examples
from extraction.training.objective import Objective, fast_precision

WARM_UP = 0.05
# Pretrained weights are nudged; new ones have far to go.
FINE_TUNING_RATE, HEAD_RATE, COMPACT_RATE = 1e-4, 1e-3, 3e-3


@dataclass(frozen=True)
class Material:
    labelled: Sequence[Record]
    dev: Sequence[Record]
    taught: Sequence[Example] = ()
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    pace: float = 1.0  # times the usual learning rates
    token_budget: int = 1024
    seed: int = 0


@dataclass(frozen=True)
class Epoch:
    number: int
    seconds: float
    loss: float
    entity_f1: float
    triple_f1: float
    assertion_accuracy: float

    @property
    def merit(self) -> float:
        return 2 * self.entity_f1 + self.triple_f1 + 2 * self.assertion_accuracy


class Trainer:
    def __init__(
        self, network: JointModel, config: ModelConfig, material: Material, schedule: Schedule, checkpoint: Path
    ) -> None:
        self._network, self._config, self._material, self._schedule = network, config, material, schedule
        self._checkpoint = checkpoint
        self._device = next(network.parameters()).device
        self._objective = Objective(network).to(self._device)
        self._optimiser = torch.optim.AdamW(self._parameter_groups(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
        self._swapper = NameSwapper(material.labelled, material.terms, config.schema)
        self._best: dict[str, torch.Tensor] = {}
        self._history: list[Epoch] = []

    def fit(self, on_step: Callable[[float], None], on_epoch: Callable[[Epoch], None]) -> list[Epoch]:
        """Leaves the best weights in the network. `on_step` hears the share of training that is done."""
        if self._checkpoint.exists():
            self._resume()
        for number in range(len(self._history) + 1, self._schedule.epochs + 1):
            epoch = self._run_epoch(number, on_step)
            if all(epoch.merit >= earlier.merit for earlier in self._history):
                self._best = {name: value.clone() for name, value in self._network.state_dict().items()}
            self._history.append(epoch)
            self._save()
            on_epoch(epoch)
        self._network.load_state_dict(self._best)
        return self._history

    def _run_epoch(self, number: int, on_step: Callable[[float], None]) -> Epoch:
        started, random = time.monotonic(), Random(f"{self._schedule.seed}/{number}")
        torch.manual_seed(random.getrandbits(32))
        examples = self._draw_examples(random)
        lengths = np.array([len(example.text) + 2 for example in examples])
        batches = plan_batches(lengths, self._schedule.token_budget)
        random.shuffle(batches)
        self._objective.train()
        total = 0.0
        for step, rows in enumerate(batches):
            done = (number - 1 + (step + 0.5) / len(batches)) / self._schedule.epochs
            for group in self._optimiser.param_groups:
                group["lr"] = group["peak"] * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            loss = self._objective(
                gather([examples[row] for row in rows], self._config.vocabulary, self._config.schema)
            )
            (loss / self._schedule.token_budget).backward()
            torch.nn.utils.clip_grad_norm_(self._objective.parameters(), 1.0)
            self._optimiser.step()
            self._optimiser.zero_grad()
            total += loss.item()
            on_step(done)
        scores = self._score_on_dev()
        figures = scores["entities"]["f1"], scores["triples"]["f1"], scores["assertions"]["accuracy"]
        return Epoch(number, round(time.monotonic() - started, 1), round(total / int(lengths.sum()), 4), *figures)

    def _draw_examples(self, random: Random) -> list[Example]:
        varied = (self._swapper.vary(record, random) for record in self._material.labelled)
        labelled = [example for record in varied for example in labelled_examples(record, self._config.schema)]
        examples = [repunctuate(example, random) for example in (*labelled, *self._material.taught)]
        if not examples:
            raise ExtractionError("The training files hold no text.")
        random.shuffle(examples)
        return examples

    def _score_on_dev(self) -> dict[str, Any]:
        extractor = Extractor(self._config, TorchEngine(self._network, fast_precision(self._device)))
        return score(self._material.dev, extractor.annotate([record["text"] for record in self._material.dev]))

    def _parameter_groups(self) -> list[dict[str, Any]]:
        pretrained = self._config.encoder["kind"] == "transformer"
        encoder_rate, head_rate = (FINE_TUNING_RATE, HEAD_RATE) if pretrained else (COMPACT_RATE, COMPACT_RATE)
        encoder = dict.fromkeys(self._network.reader.encoder.parameters())
        heads = [parameter for parameter in self._objective.parameters() if parameter not in encoder]
        return [
            {"params": list(encoder), "peak": encoder_rate * self._schedule.pace},
            {"params": heads, "peak": head_rate * self._schedule.pace},
        ]

    def _fingerprint(self) -> str:
        material = self._material
        run = [asdict(self._config), asdict(self._schedule), material.labelled, material.terms, len(material.taught)]
        return hashlib.sha256(json.dumps(run).encode()).hexdigest()

    def _save(self) -> None:
        state = {
            "run": self._fingerprint(),
            "weights": self._objective.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "best": self._best,
            "history": [asdict(epoch) for epoch in self._history],
        }
        self._checkpoint.parent.mkdir(parents=True, exist_ok=True)
        unfinished = self._checkpoint.with_suffix(".part")
        torch.save(state, unfinished)
        unfinished.replace(self._checkpoint)

    def _resume(self) -> None:
        state = torch.load(self._checkpoint, map_location=self._device, weights_only=True)
        if state["run"] != self._fingerprint():
            raise ExtractionError(
                f"{self._checkpoint} is from a run with other data or options. Delete it, or choose another --out."
            )
        self._objective.load_state_dict(state["weights"])
        self._optimiser.load_state_dict(state["optimiser"])
        self._best, self._history = state["best"], [Epoch(**epoch) for epoch in state["history"]]
