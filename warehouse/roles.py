"""A PostgreSQL role that reads what researchers may, and nothing else."""

import secrets
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from warehouse.database import Warehouse
from warehouse.errors import StoreError
from warehouse.migrations import VERSION_TABLE
from warehouse.sessions import Session, SqliteSession
from warehouse.tables import VIEWS, metadata

# What is not named here stays closed, so a new table is closed until someone decides otherwise.
_OPEN = {
    *VIEWS,
    *("notes", "entities", "relations", "triple_counts", "models", "counters", VERSION_TABLE),
    *("vocabularies", "synonym_files", "codes", "code_ancestors"),
}
# Entities' own words count too: laid at their offsets, they spell much of a note.
_NOTE_TEXT = {
    "notes": ["text"],
    "entities": ["text"],
    "note": ["note_text"],
    "note_nlp": ["snippet", "lexical_variant"],
}
_MAX_NAME_BYTES = 63


def admit_researcher(warehouse: Warehouse, role: str, with_text: bool) -> str | None:
    """Returns the URL of a new role, with its password. One that exists only gets its rights set."""
    if warehouse.embedded:
        raise StoreError("SQLite has no roles: whoever can open the file can read it all. Set EMRKB_WAREHOUSE_URL.")
    if not 0 < len(role.encode()) <= _MAX_NAME_BYTES or not role.isprintable():
        raise StoreError(f"Give the role a name of 1 to {_MAX_NAME_BYTES} bytes.")
    with warehouse.writing() as session:
        exists = _ask(session, "SELECT count(*) FROM pg_roles WHERE rolname = :role", role=role)
        password = None if exists else _create(session, role)
        owner = "(SELECT relowner FROM pg_class WHERE oid = 'crosswalk'::regclass)"
        if _ask(session, f"SELECT pg_has_role(:role, {owner}, 'MEMBER')", role=role):
            raise StoreError(f"The role {role} has the rights of the warehouse's owner. Name another.")
        _grant(session, role, with_text)
        if excess := next(_excess_rights(session, role, with_text), None):
            raise StoreError(
                f"Nothing was changed: {role} could {excess}, through PUBLIC, another role or another's grant. "
                "Have that right revoked."
            )
    url = warehouse.url.set("postgresql", role, password).difference_update_query(["user", "password"])
    return password and url.render_as_string(hide_password=False)


def may_read_text(session: Session) -> bool:
    return isinstance(session, SqliteSession) or _ask(session, "SELECT has_column_privilege('notes', 'text', 'SELECT')")


def _create(session: Session, role: str) -> str:
    from psycopg2.extensions import encrypt_password

    if not _ask(session, "SELECT rolsuper OR rolcreaterole FROM pg_roles WHERE rolname = current_user"):
        raise StoreError(
            f"The warehouse's user may not create roles. Have an administrator run `createuser --pwprompt {role}`, "
            "then repeat this command."
        )
    password = secrets.token_urlsafe(24)
    # Hashed here, so that it reaches no server log.
    hashed = encrypt_password(password, role, session.connection.connection.driver_connection, "scram-sha-256")
    _tell(session, f"CREATE ROLE {{role}} LOGIN PASSWORD '{hashed}'", role=[role])
    _tell(session, "ALTER ROLE {role} SET default_transaction_read_only = on", role=[role])
    return password


def _grant(session: Session, role: str, with_text: bool) -> None:
    names: dict[str, Any] = {"role": [role]}
    _tell(
        session, "GRANT CONNECT ON DATABASE {own} TO {role}", own=[_ask(session, "SELECT current_database()")], **names
    )
    _tell(session, "GRANT USAGE ON SCHEMA {own} TO {role}", own=[_ask(session, "SELECT current_schema()")], **names)
    _tell(session, "REVOKE ALL ON {tables} FROM {role}", tables=[*_OPEN.union(metadata.tables)], **names)
    withheld = {} if with_text else _NOTE_TEXT
    _tell(session, "GRANT SELECT ON {tables} TO {role}", tables=[*_OPEN - withheld.keys()], **names)
    for table, hidden in withheld.items():
        shown = [c["name"] for c in sa.inspect(session.connection).get_columns(table) if c["name"] not in hidden]
        _tell(session, "GRANT SELECT ({shown}) ON {table} TO {role}", shown=shown, table=[table], **names)


def _excess_rights(session: Session, role: str, with_text: bool) -> Iterator[str]:
    def has(test: str, **names: str) -> bool:
        """Through any role that it can switch to."""
        roles = "FROM pg_roles WHERE pg_has_role(:role, oid, 'MEMBER')"
        return _ask(session, f"SELECT bool_or({test}) {roles}", role=role, **names)

    for table in metadata.tables:
        if has("has_table_privilege(oid, :table, 'INSERT, UPDATE, DELETE, TRUNCATE')", table=table):
            yield f"change {table}"
        if table not in _OPEN and has("has_any_column_privilege(oid, :table, 'SELECT')", table=table):
            yield f"read {table}"
    for table, hidden in () if with_text else _NOTE_TEXT.items():
        test = "has_column_privilege(oid, :table, :column, 'SELECT')"
        yield from (f"read {table}.{column}" for column in hidden if has(test, table=table, column=column))


def _ask(session: Session, query: str, **values: str) -> Any:
    return session.connection.scalar(sa.text(query), values)


def _tell(session: Session, statement: str, **names: list[str]) -> None:
    """Each placeholder takes a list of names, which cannot be parameters."""
    from psycopg2 import sql

    quoted = {place: sql.SQL(", ").join(map(sql.Identifier, own)) for place, own in names.items()}
    cursor: Any = session.connection.connection.cursor()
    cursor.execute(sql.SQL(statement).format(**quoted))
