"""What every architecture learns from in one step."""

from dataclasses import dataclass

from extraction.models.pairs import Candidates
from extraction.models.spans import Spans
from extraction.models.vocabulary import Batch
from extraction.ragged import Floats, Ints


@dataclass(frozen=True)
class Targets:
    batch: Batch
    spans: Spans
    candidates: Candidates
    boundaries: Floats  # [token, boundary, type]
    assertions: Floats  # [entity, assertion]
    relations: Floats  # [pair, relation]
    allowed: Floats  # [pair, relation]
    hinted: Ints  # the positions that `hints` describe
    hints: Floats
