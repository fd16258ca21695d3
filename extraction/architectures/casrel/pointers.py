"""CasRel's question: given this subject, does an object start or end at that token?"""

from typing import NamedTuple

import numpy as np

from extraction.models.spans import Spans
from extraction.ragged import Ints

_STEPS = np.array([1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 42, 64, 96, 150])
_SIGNED_STEPS = np.concatenate([1 - _STEPS[::-1], _STEPS])
DISTANCES = len(_SIGNED_STEPS) + 1


class Pointers(NamedTuple):
    """Three arrays over entities, then three over questions."""

    firsts: Ints
    lasts: Ints
    types: Ints
    subjects: Ints
    places: Ints
    distances: Ints


def point(spans: Spans, subjects: Ints, places: Ints) -> Pointers:
    lasts = spans.ends - 1
    offsets = places - np.clip(places, spans.starts[subjects], lasts[subjects])
    return Pointers(spans.starts, lasts, spans.types, subjects, places, _SIGNED_STEPS.searchsorted(offsets, "right"))
