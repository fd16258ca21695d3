"""Training examples: a window of cleaned text and the probabilities to learn for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from extraction.models.pairs import allowed_relations, find_candidates
from extraction.models.spans import Spans, encode_spans
from extraction.models.targets import Targets
from extraction.models.vocabulary import Vocabulary
from extraction.ragged import Floats, expand, row_starts
from extraction.records import Record
from extraction.schema import ASSERTIONS, Schema
from extraction.text.cleaning import clean
from extraction.text.sentences import find_windows

HINT_WIDTH = 192


@dataclass(frozen=True)
class Example:
    """Labels give ones and zeros; a teacher gives its doubts as well."""

    text: str
    boundaries: Floats  # [character, boundary, type]
    spans: Spans
    assertions: Floats  # [entity, assertion], all zero where there is none to learn
    relations: Floats  # [head, tail, relation]
    hints: Floats | None = None  # [character, width]: a teacher's own states, reduced


def labelled_examples(record: Record, schema: Schema) -> Iterator[Example]:
    cleaned, entities = clean(record["text"]), record["entities"]
    types, relation_types = list(schema.entities), list(schema.relations)
    spans = Spans(
        np.searchsorted(cleaned.starts, [entity["start"] for entity in entities]),
        np.searchsorted(cleaned.starts, [entity["end"] for entity in entities]),
        np.array([types.index(entity["type"]) for entity in entities], dtype=np.int64),
        np.ones(len(entities)),
    )
    assertions = np.array([[e.get("assertion") == name for name in ASSERTIONS] for e in entities], dtype=np.float16)
    order = spans.reading_order()
    for start, end, _, _ in find_windows(cleaned.text):
        inside = order[((start <= spans.starts) & (spans.starts < spans.ends) & (spans.ends <= end))[order]]
        own = spans._replace(starts=spans.starts - start, ends=spans.ends - start).take(inside)
        place = {entity: row for row, entity in enumerate(inside.tolist())}
        relations = np.zeros((len(inside), len(inside), len(relation_types)), dtype=np.float16)
        for relation in record["relations"]:
            if relation["head"] in place and relation["tail"] in place:
                relations[place[relation["head"]], place[relation["tail"]], relation_types.index(relation["type"])] = 1
        boundaries = encode_spans(own, end - start, schema)
        yield Example(
            cleaned.text[start:end], boundaries, own, assertions.reshape(-1, len(ASSERTIONS))[inside], relations
        )


def gather(examples: Sequence[Example], vocabulary: Vocabulary, schema: Schema) -> Targets:
    batch = vocabulary.encode([example.text for example in examples])
    counts = np.array([len(example.assertions) for example in examples])
    shift = np.repeat(batch.starts + 1, counts)
    starts, ends, types, scores = map(np.concatenate, zip(*(example.spans for example in examples), strict=True))
    spans = Spans(starts + shift, ends + shift, types, scores)
    candidates = find_candidates(batch, spans, schema)

    heads, tails = candidates.heads, candidates.tails
    sentence = batch.sentence_of(candidates.firsts[heads])
    first = row_starts(counts)[sentence]
    cell = row_starts(counts**2)[sentence] + (heads - first) * counts[sentence] + (tails - first)
    cells = [e.relations.reshape(n * n, len(schema.relations)) for e, n in zip(examples, counts, strict=True)]
    mark = np.zeros((1, *examples[0].boundaries.shape[1:]), dtype=np.float16)
    taught = np.array([example.hints is not None for example in examples])
    return Targets(
        batch,
        spans,
        candidates,
        np.concatenate([rows for example in examples for rows in (mark, example.boundaries, mark)]),
        np.concatenate([example.assertions for example in examples]) * schema.asserted[types, None],
        np.concatenate(cells)[cell],
        allowed_relations(candidates, schema).astype(np.float32),
        expand(batch.starts[taught] + 1, batch.lengths[taught] - 2)[1],
        np.concatenate([np.zeros((0, HINT_WIDTH)), *(e.hints for e in examples if e.hints is not None)]),
    )
