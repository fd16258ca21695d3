"""Copying rows in bulk, into either warehouse."""

import sqlite3
from datetime import datetime

import pyarrow as pa
import pytest
import sqlalchemy as sa

from warehouse.errors import StoreError
from warehouse.tables import notes

TEXTS = ["头痛", "", "nan", "NULL", 'it\'s "2",\n?', "\\."]
ROWS = [
    {
        "id": 2**60 + number,
        "patient_id": 2**60 + number if number % 2 else None,
        "visit_id": number,
        "note_type": None,
        "noted_at": datetime(2026, 3, 4, 7, number % 60) if number % 3 else None,
        "department": TEXTS[number % 6] if number % 5 else None,
        "sex": None,
        "age": number / 7 if number % 4 else None,
        "text": TEXTS[number % 6],
        "model": "m",
        "masking": 0,
        "extracted_at": datetime(2026, 3, 5),
    }
    for number in range(600)
]


@pytest.fixture(params=["embedded", "servers"])
def warehouse(request, new_workspace):
    url = request.getfixturevalue("postgres_url") if request.param == "servers" else ""
    return new_workspace(warehouse_url=url).warehouse


def stored(warehouse):
    with warehouse.reading() as session:
        return [row._asdict() for row in session.execute(sa.select(notes).order_by(notes.c.id))]


def test_every_value_comes_back_as_it_was_copied(warehouse):
    with warehouse.writing() as session:
        if warehouse.embedded:  # as in SQLite before 3.32
            session.connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
        session.copy(notes, pa.Table.from_pylist(ROWS)[:0])
        session.copy(notes, pa.Table.from_pylist(ROWS))
    assert stored(warehouse) == ROWS


def test_a_copy_that_fails_leaves_no_row(warehouse):
    with pytest.raises(StoreError, match=r"(?i)not.null"), warehouse.writing() as session:
        session.copy(notes, pa.Table.from_pylist([*ROWS[:-1], ROWS[-1] | {"text": None}]))
    assert stored(warehouse) == []
