"""Which spellings are one concept. The warehouse keeps the hospital's synonyms, so no worker needs their files."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from etl.naming.cells import read_whole_text
from etl.naming.synonyms import Synonyms
from warehouse import codes, vocabularies
from warehouse.database import Warehouse
from warehouse.names import Preferred, regroup
from warehouse.sessions import Session
from warehouse.vocabularies import CODES, SYNONYMS, SynonymFile


class Grouping:
    def __init__(self, synonyms: Synonyms) -> None:
        self._synonyms, self.version, self.listed = synonyms, synonyms.version, synonyms.listed

    def preferred(self, entity_type: str, name: str) -> str:
        """Followed to the end, so that a concept's own name never leads elsewhere."""
        met = set()
        while name not in met:
            met.add(name)
            name = self._synonyms.preferred(entity_type, name)
        return name


def stored_synonyms(session: Session) -> Grouping:
    """The shipped ones, with the hospital's."""
    return _parse(tuple(vocabularies.read_synonym_files(session)))


@lru_cache(maxsize=2)
def _parse(files: tuple[SynonymFile, ...]) -> Grouping:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.txt") for number in range(len(files))]
        for path, file in zip(paths, files, strict=True):
            path.write_text(file.text, encoding="utf-8-sig")
        return Grouping(Synonyms.load(paths))


def settle_synonyms(session: Session) -> Preferred:
    """For a writer. If an upgrade has changed the shipped synonyms, the stored names follow first."""
    grouping = stored_synonyms(session)
    if vocabularies.versions(session, SYNONYMS).get("") != grouping.version:
        _adopt(session, grouping)
    return grouping.preferred


def load_synonyms(warehouse: Warehouse, paths: Sequence[Path]) -> int:
    """Replaces the hospital's synonyms. Returns how many stored names moved to another concept."""
    Synonyms.load(paths)  # a mistake is reported under its file's own name
    files = [SynonymFile(path.name, read_whole_text(path)) for path in paths]
    with warehouse.writing() as session:
        vocabularies.replace_synonym_files(session, files)
        return _adopt(session, stored_synonyms(session))


def _adopt(session: Session, grouping: Grouping) -> int:
    title = " + ".join(["shipped", *(file.name for file in vocabularies.read_synonym_files(session))])
    vocabularies.record_version(session, SYNONYMS, "", grouping.version, title)
    for entity_type in vocabularies.versions(session, CODES):
        codes.reopen(session, entity_type)
    return regroup(session, grouping.preferred)
