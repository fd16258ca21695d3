"""Sentences in; entities and relations out, at their places in the source."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extraction.architectures import ARCHITECTURES
from extraction.errors import ExtractionError
from extraction.inference.batching import plan_batches
from extraction.inference.engines import Engine, open_engine
from extraction.inference.findings import Findings, Found, place_findings
from extraction.inference.lender import AssertionLender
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
    def __init__(self, config: ModelConfig, engine: Engine, lender: AssertionLender | None = None) -> None:
        self.config = config
        self.engine = engine
        self._lender = lender
        self._predict = ARCHITECTURES[config.architecture].module("decoding").predict

    @classmethod
    def open(cls, folder: ModelFolder, device: str = "auto") -> Self:
        return cls(
            folder.config, open_engine(folder, device), AssertionLender(device) if folder.config.borrows else None
        )

    def extract(self, sentences: pa.Table, notes: Sequence[str]) -> Findings:
        """`sentences` is what `split_notes` made of `notes`."""
        texts = sentences["text"].to_pylist()
        lengths = np.array([len(text) for text in texts], dtype=np.int64)
        everything = _Texts(texts, row_starts(lengths), pc.list_flatten(sentences["sections"]).to_numpy())
        batches = plan_batches(lengths + 2, self.engine.token_budget)
        with ThreadPoolExecutor(self.engine.workers) as pool:
            found = list(pool.map(lambda rows: self._fit_in_memory(everything, rows), batches))
        return place_findings(Found.join(found), sentences, notes, self.config)

    def annotate(self, texts: Sequence[str]) -> list[Record]:
        return to_records(texts, *self.extract(split_notes(texts), texts))

    def _fit_in_memory(self, everything: _Texts, rows: Ints) -> Found:
        tokens = len(rows) * (len(everything.texts[rows[0]]) + 2)
        if len(rows) == 1 or tokens <= self.engine.token_budget:
            try:
                return self._find(everything, rows)
            except MemoryError:
                if len(rows) == 1:
                    raise ExtractionError(f"One sentence does not fit in the memory of {self.engine.device}.") from None
                self.engine.token_budget = tokens // 2
        return Found.join([self._fit_in_memory(everything, half) for half in np.array_split(rows, 2)])

    def _find(self, everything: _Texts, rows: Ints) -> Found:
        texts = [everything.texts[row] for row in rows]
        batch = self.config.vocabulary.encode(texts)
        spans, heads, tails, relations, chances = self._predict(self.engine, batch, self.config)
        sentence = batch.sentence_of(spans.starts)
        shift = (everything.firsts[rows] - batch.starts - 1)[sentence]
        assertions = np.zeros_like(spans.types) if chances is None else chances.argmax(axis=1)
        if self._lender:
            borrowed = np.isin([*self.config.schema.entities], self.config.borrows)[spans.types]
            sections = everything.sections[spans.starts + shift]
            assertions[borrowed] = self._lender.judge(texts, spans.take(borrowed), sections[borrowed])
        pair, relation = np.nonzero(relations > RELATION_THRESHOLD)
        return Found(
            rows[sentence],
            spans.starts + shift,
            spans.ends + shift,
            spans.types,
            spans.scores,
            assertions,
            heads[pair],
            tails[pair],
            relation,
            relations[pair, relation],
        )
