"""Leads from each spelling to its concept, and moves its mentions when the synonyms change."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from warehouse.changes import account_for
from warehouse.sessions import Session
from warehouse.tables import concept_names, entities, relations

# From a type and a spelling to the concept's name, which must lead to itself.
Preferred = Callable[[str, str], str]
Ids = tuple[int, int]  # a name's own, and its concept's
_NOTES_AT_ONCE = 5000
_BETWEEN = "\0"  # names are cleaned text, which holds no control character


class Name(NamedTuple):
    type: str
    name: str
    sites: str = ""  # as `write_sites` gives them


def write_sites(sites: Iterable[tuple[str, str]]) -> str:
    """Of types and spellings."""
    return json.dumps(sorted(set(sites)), ensure_ascii=False)


def read_sites(sites: str) -> list[tuple[str, str]]:
    return [(kind, name) for kind, name in json.loads(sites or "[]")]


def enter_names(session: Session, mentions: pa.Table, preferred: Preferred) -> tuple[np.ndarray, np.ndarray]:
    """Each mention's name id and concept id."""
    joined = pc.binary_join_element_wise(*(mentions[column] for column in Name._fields), _BETWEEN)
    encoded = joined.combine_chunks().dictionary_encode()
    names = encoded.dictionary.to_pylist()
    keys = [*map(_key, names)]
    ids = _look_up(session, keys)
    if new := {key: name for key, name in zip(keys, names, strict=True) if key not in ids}:
        ids |= _add(session, new, preferred)
    distinct, rows = np.array([ids[key] for key in keys], dtype=np.int64).reshape(-1, 2), encoded.indices.to_numpy()
    return distinct[rows, 0], distinct[rows, 1]


def _key(name: str) -> str:
    """A name with many sites would be too long for an index."""
    return hashlib.sha256(name.encode()).hexdigest()[:24]


def _look_up(session: Session, keys: Collection[str]) -> dict[str, Ids]:
    known = sa.select(*concept_names.c["key", "id", "concept_id"]).where(session.among(concept_names.c.key, keys))
    return {key: (name_id, concept_id) for key, name_id, concept_id in session.execute(known).all()}


def _add(session: Session, new: dict[str, str], preferred: Preferred) -> dict[str, Ids]:
    """Names by their keys. Their concepts are added too, where those are new."""
    concept_of, concepts = {}, {}
    for key, name in new.items():
        kind, spelling, _ = name.split(_BETWEEN)
        concept = _BETWEEN.join((kind, preferred(kind, spelling), ""))
        concept_of[key] = key if concept == name else _key(concept)
        if concept_of[key] not in new:
            concepts[concept_of[key]] = concept
    id_of = {key: name_id for key, (name_id, _) in _look_up(session, concepts).items()}
    new = new | {key: concept for key, concept in concepts.items() if key not in id_of}

    name_ids = session.take_ids("concept", len(new))
    id_of.update(zip(new, name_ids, strict=True))
    concept_ids = [id_of[concept_of.get(key, key)] for key in new]
    parts = pc.split_pattern(list(new.values()), _BETWEEN)
    columns = {column: pc.list_element(parts, place) for place, column in enumerate(Name._fields)}
    columns |= {"id": name_ids, "key": list(new), "concept_id": concept_ids, "coded": pa.repeat(False, len(new))}
    session.copy(concept_names, pa.table(columns))
    return dict(zip(new, zip(name_ids, concept_ids, strict=True), strict=True))


def find_misled(session: Session, preferred: Preferred) -> dict[int, Name]:
    """The names that lead to another concept than they should, with the right one."""
    concepts = concept_names.alias()
    names = sa.select(concept_names.c.id, concept_names.c.type, concept_names.c.name, concepts.c.name)
    return {
        name_id: Name(kind, right)
        for name_id, kind, name, present in session.execute(
            names.outerjoin(concepts, concepts.c.id == concept_names.c.concept_id)
        )
        if (right := preferred(kind, name)) != present
    }


def regroup(session: Session, preferred: Preferred) -> int:
    """Moves mentions and counts to where these synonyms would have put them. Returns how many names moved."""
    if not (misled := find_misled(session, preferred)):
        return 0
    concept_ids, _ = enter_names(session, pa.Table.from_pylist([own._asdict() for own in misled.values()]), preferred)
    moves = [{"own": own, "concept_id": concept} for own, concept in zip(misled, concept_ids.tolist(), strict=True)]
    session.execute(sa.update(concept_names).where(concept_names.c.id == sa.bindparam("own")), moves)
    for note_ids in notes_using(session, session.among(entities.c.name_id, misled)):
        account_for(session, note_ids, -1)
        _follow_names(session, note_ids, misled)
        account_for(session, note_ids, 1)
    return len(misled)


def _follow_names(session: Session, note_ids: Sequence[int], name_ids: Collection[int]) -> None:
    moved = session.among(entities.c.note_id, note_ids) & session.among(entities.c.name_id, name_ids)
    concept = sa.select(concept_names.c.concept_id).where(concept_names.c.id == entities.c.name_id)
    session.execute(sa.update(entities).where(moved).values(concept_id=concept.scalar_subquery()))
    for end in ("head", "tail"):
        stored = relations.c[f"{end}_concept_id"]
        right = sa.select(entities.c.concept_id).where(entities.c.id == relations.c[f"{end}_id"]).scalar_subquery()
        outdated = session.among(relations.c.note_id, note_ids) & (stored != right)
        session.execute(sa.update(relations).where(outdated).values({stored: right}))


def notes_using(session: Session, *mentions: sa.ColumnElement[bool]) -> Iterator[list[int]]:
    """In groups, the ids of the notes with an entity of any of these kinds."""
    found = (session.connection.scalars(sa.select(entities.c.note_id).where(own).distinct()) for own in mentions)
    note_ids = sorted(set().union(*found))
    return (note_ids[first : first + _NOTES_AT_ONCE] for first in range(0, len(note_ids), _NOTES_AT_ONCE))
