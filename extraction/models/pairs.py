"""The pairs of entities that could be related, and what can be counted about each."""

from typing import NamedTuple

import numpy as np

from extraction.models.spans import Spans
from extraction.models.vocabulary import COMMA, SEMICOLON, Batch
from extraction.ragged import Ints, Mask, expand, row_starts
from extraction.schema import Schema

_GAP_STEPS = np.array([0, 1, 2, 3, 4, 6, 9, 13, 19, 28, 42, 64, 96, 150])
# Each count stops at this size, and has that many embeddings for either order of head and tail.
_COUNT_SIZES = np.array([len(_GAP_STEPS) + 1, 5, 5, 8, 8, 3])
PAIR_COUNTS = len(_COUNT_SIZES)
PAIR_FEATURES = 2 * int(_COUNT_SIZES.sum())


class Candidates(NamedTuple):
    """The inputs of the assertion and relation heads: three arrays over entities, then five over pairs."""

    firsts: Ints
    lasts: Ints
    types: Ints
    heads: Ints
    tails: Ints
    before_gap: Ints
    last_of_gap: Ints
    features: Ints


def find_candidates(batch: Batch, spans: Spans, schema: Schema) -> Candidates:
    """Every ordered pair within one sentence whose types the schema can relate. Spans are in reading order."""
    sentence = batch.sentence_of(spans.starts)
    counts = np.bincount(sentence, minlength=len(batch.lengths))
    heads, tails = expand(row_starts(counts)[sentence], counts[sentence])
    allowed = np.asarray(schema.may_relate.any(axis=2))[spans.types[heads], spans.types[tails]] & (heads != tails)
    heads, tails = heads[allowed], tails[allowed]

    left, right = np.minimum(heads, tails), np.maximum(heads, tails)
    before_gap = spans.ends[left] - 1
    last_of_gap = np.maximum(before_gap, spans.starts[right] - 1)
    seen = np.cumsum(np.eye(len(schema.entities), dtype=np.int32)[spans.types], axis=0)
    commas, semicolons = np.cumsum(batch.tokens == COMMA), np.cumsum(batch.tokens == SEMICOLON)
    between = np.stack(
        [
            np.searchsorted(_GAP_STEPS, spans.starts[right] - spans.ends[left], side="right"),  # 0 if nested
            seen[right - 1, spans.types[heads]] - seen[left, spans.types[heads]],
            seen[right - 1, spans.types[tails]] - seen[left, spans.types[tails]],
            right - left - 1,
            commas[last_of_gap] - commas[before_gap],
            semicolons[last_of_gap] - semicolons[before_gap],
        ],
        axis=1,
    )
    features = 2 * (np.minimum(between, _COUNT_SIZES - 1) + row_starts(_COUNT_SIZES)) + (heads < tails)[:, None]
    return Candidates(spans.starts, spans.ends - 1, spans.types, heads, tails, before_gap, last_of_gap, features)


def allowed_relations(candidates: Candidates, schema: Schema) -> Mask:
    """[pair, relation]"""
    return schema.may_relate[candidates.types[candidates.heads], candidates.types[candidates.tails]]
