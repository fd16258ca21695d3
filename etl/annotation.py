"""Extraction for its own sake: records out, with nothing masked or stored."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from etl.masking import mask
from etl.settings import Settings
from etl.sources import Note, SourceError, discover
from etl.validation import validate
from extraction.inference.extractor import Extractor
from extraction.records import Record, to_records
from extraction.text.sentences import split_notes

_CHARACTERS_AT_ONCE = 250_000


def annotate(extractor: Extractor, texts: Iterable[str]) -> Iterator[Record]:
    """One record a text, in order, holding what a run would store."""
    waiting: list[str] = []
    characters = 0
    for text in texts:
        waiting.append(text)
        characters += len(text)
        if characters >= _CHARACTERS_AT_ONCE:
            yield from _annotate(extractor, waiting)
            waiting, characters = [], 0
    yield from _annotate(extractor, waiting)


def _annotate(extractor: Extractor, texts: list[str]) -> Sequence[Record]:
    valid = validate(texts, *extractor.extract(split_notes(texts), texts), extractor.config.schema)
    return to_records(texts, valid.entities, valid.relations)


def read_texts(paths: Iterable[Path], settings: Settings) -> list[str]:
    """The notes in some dumps, masked as a run would mask them: a model should not learn from names."""
    texts = []
    for source in discover(paths, exclude=settings.home).sources:
        try:
            notes = (item for item in source.read(settings.read_options) if isinstance(item, Note))
            texts += [mask(note.text, note.identifiers) for note in notes]
        except SourceError as error:
            raise SourceError(str(error), source.path) from None
    return texts
