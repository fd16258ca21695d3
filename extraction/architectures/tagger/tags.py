"""BIO tags: 0 is O, and each type has a B and, one higher, an I."""

import numpy as np

from extraction.models.spans import Spans
from extraction.ragged import Floats, Ints, Mask, expand

OUTSIDE = 0


def count_tags(types: int) -> int:
    return 1 + 2 * types


def keep_flat(spans: Spans) -> Mask:
    """Of two spans that overlap, the longer."""
    taken = np.zeros(spans.ends.max(initial=0), dtype=bool)
    kept = np.zeros(len(spans.starts), dtype=bool)
    for span in np.lexsort((spans.starts, spans.starts - spans.ends)):
        characters = taken[spans.starts[span] : spans.ends[span]]
        if not characters.any():
            kept[span] = characters[:] = True
    return kept


def encode_tags(spans: Spans, length: int) -> Ints:
    flat = spans.take(keep_flat(spans))
    span, inside = expand(flat.starts, flat.ends - flat.starts)
    tags = np.full(length, OUTSIDE)
    tags[inside] = 2 * flat.types[span] + 2
    tags[flat.starts] -= 1
    return tags


def decode_tags(tags: Ints, confidence: Floats) -> Spans:
    """A stray or mismatched I starts a new entity. A span scores as its least certain tag."""
    types = (tags - 1) // 2  # -1 outside
    runs = np.flatnonzero((tags % 2 == 1) | (np.diff(types, prepend=-2) != 0))
    spans = Spans(runs, np.append(runs[1:], len(tags)), types[runs], np.minimum.reduceat(confidence, runs))
    return spans.take(spans.types >= 0)


def may_follow(tags: int) -> Mask:
    """[tag, next tag]"""
    previous, following = np.indices((tags, tags))
    return (following % 2 == 1) | (following == OUTSIDE) | ((previous - 1) // 2 == (following - 1) // 2)
