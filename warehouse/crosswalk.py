"""Gives the hospital's patients, visits and documents the surrogate ids that everything else uses."""

import hashlib
import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

import pyarrow as pa
import sqlalchemy as sa

from warehouse.sessions import Session
from warehouse.tables import crosswalk


class Identity(NamedTuple):
    system: str
    patient: str | None
    hospital_id: str | None
    stand_in: str | None = None  # tells apart what the hospital's ids do not


def key_of(kind: str, identity: Identity) -> str:
    return hashlib.sha256(json.dumps([kind, *identity]).encode()).hexdigest()[:32]


def surrogates(
    session: Session, kind: Literal["patient", "visit", "document"], identities: Sequence[Identity]
) -> list[int]:
    keys = [key_of(kind, identity) for identity in identities]
    known = sa.select(crosswalk.c.key, crosswalk.c.id).where(session.among(crosswalk.c.key, keys))
    ids = {row.key: row.id for row in session.execute(known)}
    if new := {key: identity for key, identity in zip(keys, identities, strict=True) if key not in ids}:
        ids.update(zip(new, session.take_ids(kind, len(new)), strict=True))
        rows = [
            {"key": key, "kind": kind, "id": ids[key], "system": system, "patient": patient, "hospital_id": own}
            for key, (system, patient, own, _) in new.items()
        ]
        session.copy(crosswalk, pa.Table.from_pylist(rows))
    return [ids[key] for key in keys]
