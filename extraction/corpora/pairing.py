"""Lines up two labellings of the same texts."""

from collections import defaultdict, deque
from collections.abc import Sequence

from extraction.errors import ExtractionError
from extraction.records import Record


def pair_by_text(first: Sequence[Record], second: Sequence[Record]) -> tuple[list[Record], list[Record]]:
    """The records whose text is on both sides. A text that is repeated is paired in order."""
    waiting: dict[str, deque[Record]] = defaultdict(deque)
    for record in first:
        waiting[record["text"]].append(record)
    pairs = [(waiting[record["text"]].popleft(), record) for record in second if waiting[record["text"]]]
    if not pairs:
        raise ExtractionError("The two labellings have no text in common. Their texts must be exactly the same.")
    return [own for own, _ in pairs], [other for _, other in pairs]
