"""Groups sentences of like length, so that little work goes to padding."""

import math

import numpy as np

from extraction.ragged import Ints


def plan_batches(lengths: Ints, token_budget: int, overhead: float = math.inf) -> list[Ints]:
    """Indices of sentences, longest first. Padded, no batch of several exceeds the budget.

    A batch costs as much as if it had `overhead` more sentences. It ends early where that saves more in padding.
    """
    order = np.argsort(-lengths, kind="stable")
    batches: list[Ints] = []
    start = 0
    while start < len(order):
        own = lengths[order[start : start + max(1, token_budget // int(lengths[order[start]]))]]
        while (savings := np.arange(len(own), 0, -1) * (own[0] - own) - overhead * own).max() > 0:
            own = own[: savings.argmax()]
        batches.append(order[start : start + len(own)])
        start += len(own)
    return batches
