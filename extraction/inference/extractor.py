"""Sentences in; entities and relations out, at their places in the source."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extraction.architectures import ARCHITECTURES
from extraction.errors import ExtractionError
from extraction.inference.batching import plan_batches
from extraction.inference.engines import Engine, open_engine
from extraction.inference.findings import Findings, place_findings
from extraction.inference.found import Found
from extraction.inference.lender import AssertionLender
from extraction.inference.threads import SHARDS_AHEAD
from extraction.models.folder import ModelConfig, ModelFolder
from extraction.ragged import Ints, row_starts
from extraction.records import Record, to_records
from extraction.text.sentences import split_notes

RELATION_THRESHOLD = 0.4


class _Texts(NamedTuple):
    texts: list[str]
    firsts: Ints  # where each starts, were they written end to end
    sections: Ints  # of each character


class Extractor:
    """Any number of threads may share one."""

    def __init__(
        self, config: ModelConfig, engine: Engine, lender: AssertionLender | None = None, reuse_repeats: bool = True
    ) -> None:
        self.config = config
        self.engine = engine
        self._lender = lender
        self._reuse_repeats = reuse_repeats
        self._predict = ARCHITECTURES[config.architecture].module("decoding").predict

    @classmethod
    def open(cls, folder: ModelFolder, device: str = "auto", reuse_repeats: bool = True) -> Self:
        lender = AssertionLender(device) if folder.config.borrows else None
        return cls(folder.config, open_engine(folder, device), lender, reuse_repeats)

    def extract(self, sentences: pa.Table, notes: Sequence[str]) -> Findings:
        """`sentences` is what `split_notes` made of `notes`."""
        lengths = pc.list_value_length(sentences["sections"]).to_numpy()
        sections = pc.list_flatten(sentences["sections"]).to_numpy()
        everything = _Texts(sentences["text"].to_pylist(), row_starts(lengths), sections)
        originals = self._originals(sentences)
        (distinct,) = np.nonzero(originals == np.arange(len(originals)))
        batches = plan_batches(lengths[distinct] + 2, self.engine.token_budget, self.engine.overhead)
        found = Found.join(self.engine.workers.map(lambda own: self._fit_in_memory(everything, distinct[own]), batches))
        return place_findings(found.copied(originals), sentences, notes, self.config)

    @property
    def shards_at_once(self) -> int:
        """How many keep the engine busy. A GPU waits for each shard's reading and placing, which take a core."""
        return SHARDS_AHEAD if self.engine.device == "cpu" else max(SHARDS_AHEAD, self.engine.workers.count)

    def annotate(self, texts: Sequence[str]) -> list[Record]:
        return to_records(texts, *self.extract(split_notes(texts), texts))

    def _originals(self, sentences: pa.Table) -> Ints:
        """For each sentence, the first that reads the same."""
        keys = sentences["text"]
        if not self._reuse_repeats:
            return np.arange(len(keys))
        if self._lender:  # it also looks at the sections
            sections = pc.binary_join(sentences["sections"].cast(pa.list_(pa.string())), ",")
            keys = pc.binary_join_element_wise(keys, sections, "\n")
        return pc.index_in(keys, keys).to_numpy()

    def _fit_in_memory(self, everything: _Texts, rows: Ints) -> Found:
        tokens = len(rows) * (len(everything.texts[rows[0]]) + 2)
        if len(rows) == 1 or tokens <= self.engine.token_budget:
            try:
                return self._find(everything, rows)
            except MemoryError:
                if len(rows) == 1:
                    raise ExtractionError(f"One sentence does not fit in the memory of {self.engine.device}.") from None
                if 2 * tokens > self.engine.token_budget:  # a small batch failed for what the other workers hold
                    self.engine.token_budget = min(self.engine.token_budget, tokens // 2)
        return Found.join([self._fit_in_memory(everything, half) for half in np.array_split(rows, 2)])

    def _find(self, everything: _Texts, rows: Ints) -> Found:
        texts = [everything.texts[row] for row in rows]
        batch = self.config.vocabulary.encode(texts)
        spans, heads, tails, relations, chances = self._predict(self.engine, batch, self.config)
        sentence = batch.sentence_of(spans.starts)
        starts, ends = (place - batch.starts[sentence] - 1 for place in (spans.starts, spans.ends))
        assertions = np.zeros_like(spans.types) if chances is None else chances.argmax(axis=1)
        if self._lender:
            borrowed = np.isin([*self.config.schema.entities], self.config.borrows)[spans.types]
            sections = everything.sections[everything.firsts[rows[sentence]] + starts]
            assertions[borrowed] = self._lender.judge(texts, spans.take(borrowed), sections[borrowed])
        pair, relation = np.nonzero(relations > RELATION_THRESHOLD)
        return Found(
            rows[sentence],
            starts,
            ends,
            spans.types,
            spans.scores,
            assertions,
            heads[pair],
            tails[pair],
            relation,
            relations[pair, relation],
        )
