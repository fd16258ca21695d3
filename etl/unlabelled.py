"""Notes for a teacher model to read."""

from collections.abc import Iterable
from pathlib import Path

from etl.masking import mask
from etl.settings import Settings
from etl.sources import Note, SourceError, discover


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
