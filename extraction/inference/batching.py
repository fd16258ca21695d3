"""Groups sentences of like length, so that little work goes to padding."""

import numpy as np

from extraction.ragged import Ints


def plan_batches(lengths: Ints, token_budget: int) -> list[Ints]:
    """Indices of sentences, longest first. Padded, no batch of several exceeds the budget."""
    order = np.argsort(-lengths, kind="stable")
    batches: list[Ints] = []
    start = 0
    while start < len(order):
        size = max(1, token_budget // int(lengths[order[start]]))
        batches.append(order[start : start + size])
        start += size
    return batches
