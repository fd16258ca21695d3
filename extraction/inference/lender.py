"""Has the default model judge the spans of a model that has learnt no assertions, so that 否认高血压 stays denied."""

from collections.abc import Sequence

import numpy as np

from extraction.inference.engines import open_engine
from extraction.inference.findings import assertions_by_section
from extraction.models.folder import DEFAULT_MODEL, ModelFolder
from extraction.models.pairs import PAIR_COUNTS, Candidates
from extraction.models.prediction import NO_PAIRS
from extraction.models.spans import BOUNDARIES, ENDS, STARTS, Spans
from extraction.ragged import Ints


class AssertionLender:
    def __init__(self, device: str) -> None:
        folder = ModelFolder(DEFAULT_MODEL)
        self._config, self._engine = folder.config, open_engine(folder, device)
        self._by_section = assertions_by_section(folder.config.schema)

    def judge(self, texts: Sequence[str], spans: Spans, sections: Ints) -> Ints:
        """The assertion of each span. Any vocabulary gives the texts the same positions."""
        states, logits = self._engine.read(self._config.vocabulary.encode(texts))
        boundaries, lasts = logits.reshape(len(logits), len(BOUNDARIES), -1), spans.ends - 1
        # The other model's types mean nothing here: each span is judged as what it looks most like.
        likeness = boundaries[spans.starts, STARTS] + boundaries[lasts, ENDS]
        types = np.where(self._config.schema.asserted, likeness, -np.inf).argmax(axis=1)
        no_features = NO_PAIRS.reshape(0, PAIR_COUNTS)
        entities = Candidates(spans.starts, lasts, types, NO_PAIRS, NO_PAIRS, NO_PAIRS, NO_PAIRS, no_features)
        return self._by_section[sections, types, self._engine.judge(states, entities)[0].argmax(axis=1)]
