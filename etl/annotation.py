"""Extraction for its own sake: records out, with nothing masked or stored."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from etl.validation import validate
from extraction.inference.extractor import Extractor
from extraction.inference.threads import map_ahead
from extraction.records import Record, to_records
from extraction.text.sentences import split_notes

_CHARACTERS_AT_ONCE = 250_000


def annotate(extractor: Extractor, texts: Iterable[str]) -> Iterator[Record]:
    """One record a text, in order, holding what a run would store."""
    for records in map_ahead(partial(_annotate, extractor), _in_groups(texts)):
        yield from records


def _in_groups(texts: Iterable[str]) -> Iterator[list[str]]:
    waiting: list[str] = []
    characters = 0
    for text in texts:
        waiting.append(text)
        characters += len(text)
        if characters >= _CHARACTERS_AT_ONCE:
            yield waiting
            waiting, characters = [], 0
    yield waiting


def _annotate(extractor: Extractor, texts: list[str]) -> Sequence[Record]:
    valid = validate(texts, *extractor.extract(split_notes(texts), texts), extractor.config.schema)
    return to_records(texts, valid.entities, valid.relations)
