"""Gives the stored names their codes, from the tables that the warehouse keeps."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from etl.errors import SettingsError
from etl.grouping import stored_synonyms
from etl.naming import RULES_VERSION
from warehouse import codes
from warehouse.codes import CodeTable
from warehouse.database import Warehouse
from warehouse.sessions import Session
from warehouse.vocabularies import CODES, MATCHING, SYNONYMS, record_version, versions

# The matcher is slow to import, and a run without a code table never needs it.
if TYPE_CHECKING:
    from etl.coder import Coder

_coders: dict[str, tuple[object, Coder]] = {}  # by entity type, with what each was built from


class _Basis(NamedTuple):
    """Versions."""

    table: str | None
    synonyms: str | None


def load_code_table(warehouse: Warehouse, entity_type: str, path: Path, pair_paths: Sequence[Path] = ()) -> CodeTable:
    """Replaces that type's table, and codes every stored name of the type."""
    from etl.naming.tables import read_code_table, read_pairs

    table = CodeTable(read_code_table(path), [pair for own in pair_paths for pair in read_pairs(own)])
    version = hashlib.sha256(json.dumps([table.terms, table.pairs]).encode()).hexdigest()[:12]
    ancestry, title = list(_ancestry(table)), " + ".join(own.name for own in (path, *pair_paths))
    with warehouse.writing() as session:
        if versions(session, CODES).get(entity_type) != version:
            codes.replace_table(session, entity_type, table, ancestry, version, title)
    code_new_names(warehouse)
    return table


def _ancestry(table: CodeTable) -> Iterator[tuple[str, str, bool]]:
    from etl.naming.hierarchy import ancestors

    above: dict[str, list[str]] = {}
    waiting = [code for code, _ in table.terms]
    while waiting:
        if (code := waiting.pop()) not in above:
            above[code] = ancestors(code)
            waiting += above[code]
    for code, own in above.items():
        remote = {higher for ancestor in own for higher in above[ancestor]}
        yield code, code, False
        yield from ((code, ancestor, ancestor not in remote) for ancestor in own)


def code_new_names(warehouse: Warehouse) -> None:
    with warehouse.reading() as session:
        coded_types, rules = versions(session, CODES), versions(session, MATCHING).get("")
    if coded_types and rules != str(RULES_VERSION):
        _adopt_rules(warehouse)
    for entity_type in coded_types:
        while not _code_names(warehouse, entity_type):
            pass


def _adopt_rules(warehouse: Warehouse) -> None:
    with warehouse.writing() as session:
        record_version(session, MATCHING, "", str(RULES_VERSION), "rules")
        for entity_type in versions(session, CODES):
            codes.reopen(session, entity_type)


def _code_names(warehouse: Warehouse, entity_type: str) -> bool:
    """Matching takes long, so it holds no lock. Returns False if the table or the synonyms changed meanwhile."""
    with warehouse.reading() as session:
        session.freeze()
        basis, waiting = _basis(session, entity_type), codes.find_uncoded(session, entity_type)
        if not (waiting and basis.table):
            return True
        coder = open_coder(session, entity_type)
    matches = coder.code(list(waiting.values()))
    with warehouse.writing() as session:
        if unchanged := _basis(session, entity_type) == basis:
            codes.record_codes(session, dict(zip(waiting, matches, strict=True)))
    return unchanged


def open_coder(session: Session, entity_type: str) -> Coder:
    """It takes seconds to build, so a process keeps it."""
    from etl.coder import Coder

    basis, grouping = _basis(session, entity_type), stored_synonyms(session)
    if not basis.table:
        raise SettingsError(
            f"No code table is loaded for {entity_type}: `emrkb codes load TABLE --type {entity_type}`."
        )
    if _coders.get(entity_type, (None,))[0] != (key := (basis.table, grouping.version)):
        _coders[entity_type] = key, Coder(entity_type, codes.read_table(session, entity_type), grouping.preferred)
    return _coders[entity_type][1]


def _basis(session: Session, entity_type: str) -> _Basis:
    return _Basis(versions(session, CODES).get(entity_type), versions(session, SYNONYMS).get(""))
