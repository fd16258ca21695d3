"""Notices when a run departs from those before it: an export that broke quietly still loads without an error."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median

Counts = Mapping[str, int]

MIN_HISTORY = 3
VOLUME_FACTOR, DENSITY_FACTOR = 3.0, 1.3
REJECT_MARGIN = 0.02
# Below this, a few unusual notes move the entities per character.
MIN_CHARACTERS = 10_000


def find_drift(run: Counts, recent: Sequence[Counts], regular: bool) -> Iterator[str]:
    """Only `regular` runs are expected to be alike in size. An empty run is no departure."""
    if not run["notes_read"] or len(recent) < MIN_HISTORY:
        return
    usual = median(other["notes_read"] for other in recent)
    if regular and not _within(run["notes_read"], usual, VOLUME_FACTOR):
        yield f"This run read {run['notes_read']:,} rows, where recent ones read about {usual:,.0f}."

    usual = median(map(_reject_share, recent))
    if _reject_share(run) > 2 * usual + REJECT_MARGIN:
        yield f"This run rejected {_reject_share(run):.1%} of its rows, where recent ones rejected about {usual:.1%}."

    densities = [_density(other) for other in recent if other["characters"] >= MIN_CHARACTERS]
    if run["characters"] >= MIN_CHARACTERS and len(densities) >= MIN_HISTORY:
        own, usual = _density(run), median(densities)
        if not _within(own, usual, DENSITY_FACTOR):
            yield f"This run found {own:.0f} entities in 1,000 characters, where recent ones found about {usual:.0f}."


def _within(value: float, usual: float, factor: float) -> bool:
    return usual / factor <= value <= usual * factor


def _reject_share(run: Counts) -> float:
    return run["notes_rejected"] / run["notes_read"]


def _density(run: Counts) -> float:
    return 1000 * run["entities"] / run["characters"]
