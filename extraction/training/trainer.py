"""The training loop: seeded, resumable after any epoch, stopping early, and keeping what is best on dev."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import cast

import numpy as np
import torch

from extraction.architectures.joint.network import JointNetwork
from extraction.errors import ExtractionError
from extraction.inference.batching import plan_batches
from extraction.inference.extractor import Extractor
from extraction.inference.torch_engine import TorchEngine, autocast, fast_precision
from extraction.models.network import Network
from extraction.scoring import score
from extraction.training.augmentation import BLANK_RATE, NameSwapper, repunctuate
from extraction.training.distillation import Student
from extraction.training.examples import Example, gather, labelled_examples
from extraction.training.optimiser import Optimiser
from extraction.training.recipe import Recipe


@dataclass(frozen=True)
class Epoch:
    """A dev figure is None where the model has nothing of the kind to learn."""

    number: int
    seconds: float
    cpu_seconds: float
    loss: float
    entity_f1: float
    triple_f1: float | None
    assertion_accuracy: float | None

    @property
    def merit(self) -> float:
        return 2 * self.entity_f1 + (self.triple_f1 or 0) + 2 * (self.assertion_accuracy or 0)


def best_of(history: Sequence[Epoch]) -> Epoch:
    return max(history, key=lambda epoch: (epoch.merit, epoch.number))


class Trainer:
    def __init__(self, network: Network, recipe: Recipe, taught: Sequence[Example], checkpoint: Path) -> None:
        self._network, self._recipe, self._taught, self._checkpoint = network, recipe, taught, checkpoint
        self._schedule, self._config = recipe.schedule, network.config
        self._precision = fast_precision(network.device)
        self._learner = Student(cast(JointNetwork, network)) if taught else network
        self._optimiser = Optimiser(self._learner, self._schedule)
        self._swapper = NameSwapper(recipe.labelled, recipe.terms, recipe.schema)
        self._best: dict[str, torch.Tensor] = {}
        self._history: list[Epoch] = []
        network.blank_rate = BLANK_RATE * self._schedule.augment

    def fit(self, on_step: Callable[[float], None], on_epoch: Callable[[Epoch], None]) -> list[Epoch]:
        """Leaves the best weights in the network. `on_step` hears the share of training that is done."""
        if self._checkpoint.exists():
            self._resume()
        while not self._finished():
            try:
                epoch = self._run_epoch(len(self._history) + 1, on_step)
            except torch.OutOfMemoryError:
                raise ExtractionError("The GPU is out of memory. Choose a lower --set batch_tokens=N.") from None
            self._history.append(epoch)
            if best_of(self._history) is epoch:
                self._best = {name: value.clone() for name, value in self._network.state_dict().items()}
            self._save()
            on_epoch(epoch)
        self._network.load_state_dict(self._best)
        return self._history

    def _finished(self) -> bool:
        done = len(self._history)
        # Until it finds anything, a model has not begun to level off.
        finding = [epoch for epoch in self._history if epoch.entity_f1]
        last_gain = max(finding, key=lambda epoch: epoch.merit).number if finding else done
        return done >= self._schedule.epochs or done - last_gain >= self._schedule.patience

    def _run_epoch(self, number: int, on_step: Callable[[float], None]) -> Epoch:
        started, cpu_started = time.monotonic(), time.process_time()
        random = Random(f"{self._schedule.seed}/{number}")
        torch.manual_seed(random.getrandbits(32))
        examples = self._draw_examples(random)
        lengths = np.array([len(example.text) + 2 for example in examples])
        batches = plan_batches(lengths, self._schedule.batch_tokens)
        random.shuffle(batches)
        self._learner.train()
        total = 0.0
        for step, rows in enumerate(batches):
            done = (number - 1 + (step + 0.5) / len(batches)) / self._schedule.epochs
            targets = gather([examples[row] for row in rows], self._config.vocabulary, self._config.schema)
            with autocast(self._network.device, self._precision):
                loss = self._learner.loss(targets)
            if not loss.isfinite():
                raise ExtractionError(f"The loss is no longer a number in epoch {number}. Choose a lower --rate.")
            if loss.requires_grad:  # an HMM only counts
                self._optimiser.descend(loss / self._schedule.batch_tokens, done)
            total += loss.item()
            on_step(done)
        figures = self._score_on_dev()
        seconds, cpu_seconds = round(time.monotonic() - started, 1), round(time.process_time() - cpu_started, 1)
        return Epoch(number, seconds, cpu_seconds, round(total / int(lengths.sum()), 4), *figures)

    def _draw_examples(self, random: Random) -> list[Example]:
        records, augment = self._recipe.labelled, self._schedule.augment
        varied = (self._swapper.vary(record, random) if augment else record for record in records)
        labelled = [example for record in varied for example in labelled_examples(record, self._config.schema)]
        examples = [repunctuate(example, random) if augment else example for example in (*labelled, *self._taught)]
        if not examples:
            raise ExtractionError("The training files hold no text.")
        random.shuffle(examples)
        return examples

    def _score_on_dev(self) -> tuple[float, float | None, float | None]:
        config, dev = self._config, self._recipe.dev
        extractor = Extractor(config, TorchEngine(self._network, self._precision))
        scores = score(dev, extractor.annotate([record["text"] for record in dev]))
        triples, assertions = scores["triples"], scores["assertions"]
        asserts = config.schema.asserted.sum() > len(config.borrows)
        return (
            scores["entities"]["f1"],
            triples["f1"] if config.finds_relations and triples["support"] else None,
            assertions["accuracy"] if asserts else None,
        )

    def _fingerprint(self) -> str:
        recipe = self._recipe
        start = [recipe.base, *(model.version for model in (recipe.init, recipe.teacher) if model)]
        run = [asdict(self._config), asdict(self._schedule), start, recipe.labelled, recipe.dev, recipe.terms]
        return hashlib.sha256(json.dumps([*run, len(self._taught)]).encode()).hexdigest()

    def _save(self) -> None:
        state = {
            "run": self._fingerprint(),
            "weights": self._learner.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "best": self._best,
            "history": [asdict(epoch) for epoch in self._history],
        }
        self._checkpoint.parent.mkdir(parents=True, exist_ok=True)
        unfinished = self._checkpoint.with_suffix(".part")
        torch.save(state, unfinished)
        unfinished.replace(self._checkpoint)

    def _resume(self) -> None:
        state = torch.load(self._checkpoint, map_location=self._network.device, weights_only=True)
        if state["run"] != self._fingerprint():
            raise ExtractionError(
                f"{self._checkpoint} is from a run with other data or options. Delete it, or choose another --out."
            )
        self._learner.load_state_dict(state["weights"])
        self._optimiser.load_state_dict(state["optimiser"])
        self._best, self._history = state["best"], [Epoch(**epoch) for epoch in state["history"]]
