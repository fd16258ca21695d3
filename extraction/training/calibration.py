"""Makes scores mean what they say, and sets the score from which a triple reaches the graph."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch

from extraction.models.folder import ModelConfig
from extraction.odds import log_odds, sigmoid
from extraction.ragged import Floats
from extraction.records import Record
from extraction.scoring import Fact, entity_facts, overlapped, score, triple_facts

# Above the 85% that the graph promises, because dev is small.
TARGET_PRECISION = 0.88
THRESHOLDS = (0.4, 0.3, 0.5, 0.6)  # for entities, the usual one first
_CLEAR_GAIN = 0.1
_PRIOR_STRENGTH = 2.0
Fit = tuple[float, float]


def choose_threshold(labelled: Sequence[Record], predicted: Sequence[Record]) -> float:
    """The one with the best entity F1, from uncalibrated predictions at the lowest."""

    def merit(threshold: float) -> float:
        kept = [
            Record(text=r["text"], entities=[e for e in r["entities"] if e["score"] > threshold], relations=[])
            for r in predicted
        ]
        return score(labelled, kept)["entities"]["f1"] + _CLEAR_GAIN * (threshold == THRESHOLDS[0])

    return max(THRESHOLDS, key=merit)


def calibrate(config: ModelConfig, labelled: Sequence[Record], predicted: Sequence[Record]) -> ModelConfig:
    """From a model's uncalibrated predictions. A score becomes the chance of being right, overlapping spans allowed."""
    entities = _outcomes(labelled, predicted, entity_facts, lambda record: record["entities"])
    triples = _outcomes(labelled, predicted, triple_facts, lambda record: record["relations"])
    fits = _fit_each(triples)
    relations = dict(config.schema.relations)
    for name, outcomes in triples.items():
        slope, offset = fits[name]
        scores = sigmoid(slope * log_odds(outcomes[:, 0]) + offset)
        relations[name] = replace(relations[name], threshold=_threshold(scores, outcomes[:, 1]))
    schema = replace(config.schema, relations=relations)
    return replace(config, schema=schema, entity_calibration=_fit_each(entities), relation_calibration=fits)


def _outcomes(
    labelled: Sequence[Record],
    predicted: Sequence[Record],
    facts_of: Callable[[Record], list[Fact]],
    scored: Callable[[Record], Sequence],
) -> dict[str, Floats]:
    """For each type, rows of a score and whether it was right."""
    outcomes = defaultdict(list)
    for truth, prediction in zip(labelled, predicted, strict=True):
        said = facts_of(prediction)
        right = overlapped(said, facts_of(truth))
        for fact, item in zip(said, scored(prediction), strict=True):
            outcomes[fact.type].append((item["score"], fact in right))
    return {name: np.array(rows) for name, rows in sorted(outcomes.items())}


def _fit_each(outcomes: dict[str, Floats]) -> dict[str, Fit]:
    """A type with few mistakes to learn from stays near the fit of all types together."""
    if not outcomes:
        return {}
    common = _fit(np.concatenate([*outcomes.values()]), (1.0, 0.0))
    return {name: _fit(own, common) for name, own in outcomes.items()}


def _fit(outcomes: Floats, prior: Fit) -> Fit:
    """Platt scaling with a Gaussian prior."""
    odds, right = torch.from_numpy(log_odds(outcomes[:, 0])), torch.from_numpy(outcomes[:, 1])
    start = torch.tensor(prior, dtype=torch.float64)
    fit = start.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([fit], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        misfit = torch.nn.functional.binary_cross_entropy_with_logits(fit[0] * odds + fit[1], right, reduction="sum")
        total = misfit + _PRIOR_STRENGTH * (fit - start).square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    slope, offset = fit.tolist()
    return round(max(slope, 0.1), 4), round(offset, 4)


def _threshold(scores: Floats, right: Floats) -> float:
    """The lowest score from which both the observed and the expected precision reach the target."""
    order = np.argsort(-scores)
    precision = np.minimum(np.cumsum(right[order]), np.cumsum(scores[order])) / np.arange(1, len(order) + 1)
    last_of_its_score = np.diff(scores[order], append=-1) != 0
    passing = scores[order][(precision >= TARGET_PRECISION) & last_of_its_score]
    if len(passing) == 0:
        return TARGET_PRECISION
    return 0.5 if precision[-1] >= TARGET_PRECISION else round(max(float(passing.min()), 0.5), 3)
