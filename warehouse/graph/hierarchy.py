"""The codes that visits use, and everything above them."""

from collections.abc import Collection, Iterator

import sqlalchemy as sa

from warehouse.graph.visits import Properties
from warehouse.sessions import Session
from warehouse.tables import code_ancestors, codes

TypedCode = tuple[str, str]  # C01 is one thing among diseases and another among drugs


def code_key(entity_type: str, code: str) -> str:
    return f"{entity_type} {code}"


def describe_codes(session: Session, used: Collection[TypedCode]) -> Iterator[tuple[Properties, list[str]]]:
    """Each code's node, and the keys of its parents. A class that the table does not list has no term."""

    def rows_of(table: sa.Table, wanted: Collection[TypedCode], order: str) -> list[sa.Row]:
        query = sa.select(table).where(session.among(table.c.code, {code for _, code in wanted}))
        return [row for row in session.execute(query.order_by(table.c[order].desc())) if (row.type, row.code) in wanted]

    if not used:
        return
    parents: dict[TypedCode, list[str]] = {(r.type, r.ancestor): [] for r in rows_of(code_ancestors, used, "ancestor")}
    for row in rows_of(code_ancestors, parents, "ancestor"):
        if row.parent:
            parents[row.type, row.code].append(code_key(row.type, row.ancestor))
    first_terms = {(row.type, row.code): row.term for row in rows_of(codes, parents, "position")}
    for (kind, code), own in parents.items():
        yield {"key": code_key(kind, code), "type": kind, "code": code, "term": first_terms.get((kind, code))}, own
