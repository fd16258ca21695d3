"""Finds the concepts that a researcher means by a word."""

from typing import NamedTuple

import sqlalchemy as sa

from etl.grouping import stored_synonyms
from etl.naming.folding import spell_as_concepts
from warehouse.graph.schema import stored_schema
from warehouse.sessions import Session
from warehouse.views import concepts, spellings


class Concept(NamedTuple):
    id: int
    type: str
    name: str
    code: str | None


def concept_name(session: Session, entity_type: str, word: str) -> str:
    """As the graph has it: 卡培他滨 for 希罗达, and CEA or its synonym for cea."""
    return stored_synonyms(session).preferred(entity_type, *spell_as_concepts([entity_type], [word.strip()]))


def find_concepts(session: Session, word: str, within_names: bool = False, limit: int | None = None) -> list[Concept]:
    """Those in use that the word names, then, if asked, those with it inside a spelling: shortest first."""
    types, preferred = stored_schema(session).labels, stored_synonyms(session).preferred
    if not (types and word.strip()):
        return []
    spelt = spell_as_concepts(types, [word.strip()] * len(types))
    names = {(kind, preferred(kind, name)) for kind, name in zip(types, spelt, strict=True)}
    every = sa.select(*concepts.c[Concept._fields]).order_by(sa.func.length(concepts.c.name), *concepts.c)
    named = session.execute(every.where(concepts.c.name.in_({name for _, name in names})))
    found = [Concept(*row) for row in named if (row.type, row.name) in names]
    if within_names:
        parts = {*spelt, *(name for _, name in names)} - {""}
        inside = sa.or_(sa.false(), *(spellings.c.name.contains(part, autoescape=True) for part in parts))
        longer = every.where(concepts.c.id.in_(sa.select(spellings.c.concept_id).where(inside)))
        found += (Concept(*row) for row in session.execute(longer.limit(limit)))
    return list(dict.fromkeys(found))[:limit]
