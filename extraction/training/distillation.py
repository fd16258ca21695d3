"""Has a teacher read unlabelled notes, keeping its probabilities for a student to learn."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from extraction.architectures.joint.decoding import decode
from extraction.architectures.joint.network import JointNetwork
from extraction.inference.batching import plan_batches
from extraction.inference.torch_engine import TorchEngine
from extraction.models.folder import ModelConfig
from extraction.models.prediction import Prediction
from extraction.models.spans import boundary_probabilities
from extraction.models.targets import Targets
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats
from extraction.text.sentences import split_notes
from extraction.training.examples import HINT_WIDTH, Example

HINT_WEIGHT = 0.5
_SAMPLED_SENTENCES = 300


class Student(nn.Module):
    """A network, and a layer with which it also learns its teacher's states."""

    def __init__(self, network: JointNetwork) -> None:
        super().__init__()
        self.network = network
        self.hints = nn.Linear(network.get_parameter("reader.cues.weight").shape[1], HINT_WIDTH, device=network.device)

    def loss(self, targets: Targets) -> Tensor:
        outputs, tensor = self.network.read(targets.batch), self.network.tensor
        misses = self.hints(outputs[0].index_select(0, tensor(targets.hinted))).float() - tensor(targets.hints)
        return self.network.loss_of(outputs, targets) + HINT_WEIGHT * misses.square().mean(dim=1).sum()


def teach(
    teacher: TorchEngine, config: ModelConfig, notes: Sequence[str], report: Callable[[float], None]
) -> list[Example]:
    """An example for each distinct sentence. `report` hears the share that is done."""
    texts = list(dict.fromkeys(split_notes(notes)["text"].to_pylist()))
    reduce = _fit_reduction(teacher, config, texts[:: len(texts) // _SAMPLED_SENTENCES + 1])
    batches = plan_batches(np.array([len(text) + 2 for text in texts]), teacher.token_budget)
    examples: list[Example] = []
    for done, rows in enumerate(batches, start=1):
        sentences = [texts[row] for row in rows]
        batch = config.vocabulary.encode(sentences)
        states, logits = teacher.read(batch)
        boundaries = boundary_probabilities(logits, batch)
        prediction = decode(teacher, batch, config, states, boundaries)
        examples += _split_batch(sentences, batch, prediction, boundaries, reduce(states[0]))
        report(done / len(batches))
    return examples


def _fit_reduction(teacher: TorchEngine, config: ModelConfig, texts: list[str]) -> Callable[[Tensor], Floats]:
    """PCA of the teacher's states. They say much more about a character than its labels do."""
    sample = torch.cat([teacher.read(config.vocabulary.encode([text]))[0][0] for text in texts]).float()
    centre = sample.mean(dim=0)
    _, strengths, axes = torch.linalg.svd(sample - centre, full_matrices=False)
    # Halfway to whitening, or the few axes that only repeat the labels would drown the rest.
    axes = (axes / (strengths[:, None] + 1e-3).sqrt())[:HINT_WIDTH].T
    axes = torch.nn.functional.pad(axes, (0, HINT_WIDTH - axes.shape[1]))
    axes = axes / ((sample - centre) @ axes).std()
    return lambda states: ((states.float() - centre) @ axes).half().cpu().numpy()


def _split_batch(
    texts: list[str], batch: Batch, prediction: Prediction, boundaries: Floats, hints: Floats
) -> Iterator[Example]:
    spans, heads, tails, chances, assertions = prediction
    assert assertions is not None
    for text, first in zip(texts, (batch.starts + 1).tolist(), strict=True):
        characters = slice(first, first + len(text))
        start, end = np.searchsorted(spans.starts, [characters.start, characters.stop])
        pairs = slice(*np.searchsorted(heads, [start, end]))
        relations = np.zeros((end - start, end - start, chances.shape[1]), dtype=np.float16)
        relations[heads[pairs] - start, tails[pairs] - start] = chances[pairs]
        own = spans.take(np.arange(start, end))
        yield Example(
            text,
            boundaries[characters].astype(np.float16),
            own._replace(starts=own.starts - first, ends=own.ends - first),
            assertions[start:end].astype(np.float16),
            relations,
            hints[characters],
        )
