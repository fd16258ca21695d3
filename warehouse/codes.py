"""Code tables, and the code of each name. The matching is done elsewhere, outside the lock."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from warehouse.changes import account_for
from warehouse.names import Name, notes_using
from warehouse.sessions import Session
from warehouse.tables import code_ancestors, code_pairs, codes, concept_names, entities, vocabularies
from warehouse.vocabularies import CODES, record_version

Coding = tuple[str | None, str | None, float | None]  # code, term, score


@dataclass(frozen=True)
class CodeTable:
    terms: Sequence[tuple[str, str]]  # code, term
    pairs: Sequence[tuple[str, str]]  # name, term


def replace_table(
    session: Session,
    entity_type: str,
    table: CodeTable,
    ancestry: Iterable[tuple[str, str, bool]],
    version: str,
    title: str,
) -> None:
    """`ancestry` gives each code, an ancestor, and whether that is a parent. Every name then waits to be coded."""
    remove_table(session, entity_type)
    _fill(session, codes, ((entity_type, number, *term) for number, term in enumerate(table.terms, 1)))
    _fill(session, code_pairs, ((entity_type, number, *pair) for number, pair in enumerate(table.pairs, 1)))
    _fill(session, code_ancestors, ((code, entity_type, *above) for code, *above in ancestry))
    record_version(session, CODES, entity_type, version, title)


def remove_table(session: Session, entity_type: str) -> bool:
    """Returns whether there was one."""
    own = concept_names.c.type == entity_type
    had_codes = sa.select(concept_names.c.id).where(own, concept_names.c.code.is_not(None))
    _show_again(session, session.connection.scalars(had_codes).all())
    session.execute(sa.update(concept_names).where(own).values(coded=False, code=None, term=None, code_score=None))
    for table in (codes, code_pairs, code_ancestors):
        session.execute(sa.delete(table).where(table.c.type == entity_type))
    recorded = (vocabularies.c.kind == CODES) & (vocabularies.c.type == entity_type)
    return bool(session.execute(sa.delete(vocabularies).where(recorded)).rowcount)


def _fill(session: Session, table: sa.Table, rows: Iterable[Sequence[Any]]) -> None:
    if columns := list(zip(*rows, strict=True)):
        session.copy(table, pa.table(dict(zip(table.c.keys(), map(list, columns), strict=True))))


def read_table(session: Session, entity_type: str) -> CodeTable:
    def read(table: sa.Table) -> list[tuple[str, str]]:
        rows = session.execute(sa.select(table).where(table.c.type == entity_type).order_by(table.c.position))
        return [(first, term) for _, _, first, term in rows]

    return CodeTable(read(codes), read(code_pairs))


def count_coded(session: Session, entity_type: str) -> tuple[int, int]:
    """The concepts of the type that have a code, and all of them."""
    query = sa.text("SELECT count(code), count(*) FROM concepts WHERE type = :type")
    coded, total = session.execute(query, {"type": entity_type}).one()
    return coded, total


def find_uncoded(session: Session, entity_type: str) -> dict[int, Name]:
    waiting = sa.select(concept_names).where(concept_names.c.type == entity_type, concept_names.c.coded == sa.false())
    return {row.id: Name(row.type, row.name, row.sites) for row in session.execute(waiting)}


def reopen(session: Session, entity_type: str) -> None:
    """Every name of the type waits to be coded again, and keeps its code meanwhile."""
    coded = (concept_names.c.type == entity_type) & concept_names.c.coded
    session.execute(sa.update(concept_names).where(coded).values(coded=False))


def record_codes(session: Session, codings: Mapping[int, Coding]) -> None:
    stored = sa.select(*concept_names.c["id", "code"]).where(session.among(concept_names.c.id, codings))
    changed = [name_id for name_id, code in session.execute(stored) if code != codings[name_id][0]]
    rows = [
        {"own": name_id, "coded": True, "code": code, "term": term, "code_score": score if code else None}
        for name_id, (code, term, score) in codings.items()
    ]
    session.execute(sa.update(concept_names).where(concept_names.c.id == sa.bindparam("own")), rows)
    _show_again(session, changed)


def _show_again(session: Session, name_ids: Sequence[int]) -> None:
    """Puts whatever shows these names' codes on the graph's to-do list."""
    uses = (session.among(column, name_ids) for column in (entities.c.name_id, entities.c.concept_id))
    for note_ids in notes_using(session, *uses):
        account_for(session, note_ids, 0)
