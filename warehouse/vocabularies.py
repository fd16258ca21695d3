"""The hospital's synonyms, and the versions of everything that shapes a result."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from warehouse.sessions import Session
from warehouse.tables import models, notes, synonym_files, vocabularies

SYNONYMS, CODES, MATCHING = "synonyms", "codes", "code matching"


class SynonymFile(NamedTuple):
    name: str
    text: str


def versions(session: Session, kind: str) -> dict[str, str]:
    """By entity type, which is empty for the synonyms and for the rules of matching."""
    rows = session.execute(sa.select(vocabularies).where(vocabularies.c.kind == kind))
    return {row.type: row.version for row in rows}


def record_version(session: Session, kind: str, entity_type: str, version: str, title: str) -> None:
    session.upsert(vocabularies, [{"kind": kind, "type": entity_type, "version": version, "title": title}])
    session.take_ids("revision", 1)


def read_synonym_files(session: Session) -> list[SynonymFile]:
    rows = session.execute(sa.select(synonym_files).order_by(synonym_files.c.position))
    return [SynonymFile(row.name, row.text) for row in rows]


def replace_synonym_files(session: Session, files: Sequence[SynonymFile]) -> None:
    session.execute(sa.delete(synonym_files))
    session.upsert(synonym_files, [{"position": number, **file._asdict()} for number, file in enumerate(files, 1)])


def citation(session: Session) -> dict[str, Any]:
    """What a paper must cite of this state of the warehouse. A researcher's role can read it all."""
    used = sa.select(models.c.version).where(models.c.version.in_(sa.select(notes.c.model).distinct()))
    tables = sa.select(vocabularies).where(vocabularies.c.kind == CODES).order_by(vocabularies.c.type)
    return {
        "warehouse": session.counter("warehouse"),
        "revision": session.counter("revision"),
        "last_loaded": session.connection.scalar(sa.select(sa.func.max(notes.c.extracted_at))),
        "models": sorted(session.connection.scalars(used)),
        "synonyms": versions(session, SYNONYMS).get(""),
        "code_tables": {row.type: f"{row.title} ({row.version})" for row in session.execute(tables)},
        "code_matching": versions(session, MATCHING).get(""),
    }
