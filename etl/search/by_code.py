"""Finds the mentions under a code, or under a range of codes."""

import re
from collections.abc import Collection

import sqlalchemy as sa

from etl.errors import QuestionError
from etl.naming.folding import fold
from etl.search.matches import Coded, Match
from etl.terms import Concept
from warehouse.sessions import Session
from warehouse.tables import code_ancestors, entities
from warehouse.views import concepts, entity_codes

_RANGE = re.compile(r"([A-Z]?\d\d(?:\.\d+)?)[-~–—]([A-Z]?\d\d(?:\.\d+)?)")
_ICD = re.compile(r"[A-Z]\d\d(?:\.\w+)?|\d\d\.\w+")

TypedCodes = tuple[str, list[str]]


def looks_like_a_code(text: str) -> bool:
    return bool(_ICD.fullmatch(fold(text)) or _RANGE.fullmatch(fold(text)))


def find_codes(session: Session, text: str, types: Collection[str]) -> TypedCodes | None:
    """The type whose table has the code, and the code as the table writes it; for a range, each code in it."""
    ancestor, typed = code_ancestors.c.ancestor, fold(text)
    if span := _RANGE.fullmatch(typed):
        _check_range(text, *span.groups())
        wanted = sa.and_(ancestor.between(span[1], span[2]), sa.func.length(ancestor) == len(span[1]))
    else:
        wanted = ancestor.in_([text, typed, typed[:1] + typed[1:].lower()])  # C16.000x001
    query = sa.select(code_ancestors.c.type, ancestor).where(wanted, code_ancestors.c.type.in_(types))
    rows = session.execute(query.distinct()).all()
    if len(tables := sorted({entity_type for entity_type, _ in rows})) > 1:
        raise QuestionError(
            f"{text} is in more than one code table. Write {' or '.join(f'{t}:{text}' for t in tables)}."
        )
    return (tables[0], sorted(code for _, code in rows)) if rows else None


def _check_range(text: str, first: str, last: str) -> None:
    if (len(first), first[0].isalpha()) != (len(last), last[0].isalpha()):
        raise QuestionError(
            f"The ends of {text} differ in form. Write them alike, as in C15-C16 or C15.0-C16.0, "
            "or list the parts, as in C15,C16.0."
        )
    if first > last:
        raise QuestionError(f"The range {text} runs backwards. Write {last}-{first}.")


def unknown_code(text: str) -> QuestionError:
    return QuestionError(
        f"No loaded code table has {text}. `emrkb status` lists them, and `emrkb codes load` adds one."
    )


def match_codes(session: Session, entity_type: str, codes: Collection[str]) -> Match:
    below = sa.select(code_ancestors.c.code).where(
        code_ancestors.c.type == entity_type, session.among(code_ancestors.c.ancestor, codes)
    )
    used = sa.select(entities.c.concept_id, entity_codes.c.code).where(
        entities.c.id == entity_codes.c.entity_id,
        entity_codes.c.type == entity_type,
        session.among(entity_codes.c.code, session.connection.scalars(below)),
    )
    pairs = session.execute(used.distinct()).all()
    named = sa.select(concepts).where(session.among(concepts.c.id, {concept_id for concept_id, _ in pairs}))
    by_id = {row.id: Concept(*row) for row in session.execute(named)}
    return Match(coded={Coded(by_id[concept_id], code) for concept_id, code in pairs}, deniable={*by_id.values()})
