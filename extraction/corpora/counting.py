"""Counts entities by type and split, and charts them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from extraction.records import Record


def count_entities(splits: Sequence[Sequence[Record]]) -> dict[str, list[int]]:
    """For each type, commonest first, its count in each split."""
    counts = [Counter(entity["type"] for record in split for entity in record["entities"]) for split in splits]
    return {kind: [own[kind] for own in counts] for kind, _ in sum(counts, Counter()).most_common()}


def draw_counts(counts: Mapping[str, Sequence[int]], splits: Sequence[str], path: Path) -> None:
    """As SVG, whose viewer brings the Chinese font that a server seldom has."""
    import warnings

    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"svg.fonttype": "none", "text.parse_math": False}), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(8, 1.2 + 0.22 * len(counts) * len(splits)), layout="constrained")
        axes, rows, height = figure.subplots(), np.arange(len(counts)), 0.8 / len(splits)
        bars = [
            axes.barh(rows + split * height, [own[split] for own in counts.values()], height)
            for split in range(len(splits))
        ]
        for own in bars:
            axes.bar_label(own, fmt="{:,.0f}", padding=2, fontsize="small")
        axes.set_yticks(rows + 0.4 - height / 2, list(counts))
        axes.set(xlabel="entities", xmargin=0.1)
        axes.invert_yaxis()
        axes.legend(bars, splits)
        figure.savefig(path, format="svg")
