"""Has a teacher read unlabelled notes, keeping its probabilities for a student to learn."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from extraction.inference.batching import plan_batches
from extraction.inference.predictor import Prediction, predict
from extraction.inference.torch_engine import TorchEngine
from extraction.models.folder import ModelConfig
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats
from extraction.text.sentences import split_notes
from extraction.training.examples import HINT_WIDTH, Example

_SAMPLED_SENTENCES = 300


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
        prediction = predict(teacher, batch, config.schema)
        examples += _split_batch(sentences, batch, prediction, reduce(prediction.states[0]))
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


def _split_batch(texts: list[str], batch: Batch, prediction: Prediction, hints: Floats) -> Iterator[Example]:
    spans, candidates = prediction.spans, prediction.candidates
    for text, first in zip(texts, (batch.starts + 1).tolist(), strict=True):
        characters = slice(first, first + len(text))
        start, end = np.searchsorted(spans.starts, [characters.start, characters.stop])
        pairs = slice(*np.searchsorted(candidates.heads, [start, end]))
        relations = np.zeros((end - start, end - start, prediction.relations.shape[1]), dtype=np.float16)
        relations[candidates.heads[pairs] - start, candidates.tails[pairs] - start] = prediction.relations[pairs]
        own = spans.take(np.arange(start, end))
        yield Example(
            text,
            prediction.boundaries[characters].astype(np.float16),
            own._replace(starts=own.starts - first, ends=own.ends - first),
            prediction.assertions[start:end].astype(np.float16),
            relations,
            hints[characters],
        )
