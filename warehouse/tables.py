"""The warehouse's tables, for PostgreSQL and SQLite alike. docs/warehouse.md describes them.

A change here needs a migration. There are no foreign keys: one locked writer keeps the ids right, and checking
each row would take longer than copying it.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()
Id = BigInteger().with_variant(Integer, "sqlite")  # only an INTEGER key is SQLite's own row id


def _id(name: str = "id") -> Column[int]:
    return Column(name, Id, primary_key=True, autoincrement=False)


# What researchers read.

notes = Table(
    "notes",
    metadata,
    _id(),
    Column("patient_id", Id, index=True),
    Column("visit_id", Id, nullable=False, index=True),
    Column("note_type", Text),
    Column("noted_at", DateTime),
    Column("department", Text),
    Column("sex", Text),
    Column("age", Double),
    Column("text", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("masking", Integer, nullable=False),
)

entities = Table(
    "entities",
    metadata,
    _id(),
    Column("note_id", Id, nullable=False, index=True),
    Column("start_char", Integer, nullable=False),
    Column("end_char", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("assertion", Text),
    Column("section", Text),
    Column("score", Double, nullable=False),
    Column("concept_id", Id, nullable=False, index=True),
    Column("edge", Text),
)

relations = Table(
    "relations",
    metadata,
    _id("head_id"),
    _id("tail_id"),
    Column("type", Text, primary_key=True),
    Column("score", Double, nullable=False),
    Column("note_id", Id, nullable=False, index=True),
    Column("confident", Boolean, nullable=False),
    Column("counted", Boolean, nullable=False),
)

# The view `concepts` shows the names still in use. The rest stay so that the graph can be told to drop them.
concept_names = Table(
    "concept_names",
    metadata,
    _id(),
    Column("type", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("code", Text),
    UniqueConstraint("name", "type", name="uq_concept_names"),
)

models = Table(
    "models",
    metadata,
    Column("version", Text, primary_key=True),
    Column("schema_name", Text, nullable=False),
    Column("graph_schema", JSON, nullable=False),
)

# What keeps the graph up to date. Its to-do list is every row whose revision it has not reached.

triple_counts = Table(
    "triple_counts",
    metadata,
    _id("head_id"),
    _id("tail_id"),
    Column("type", Text, primary_key=True),
    Column("patients", Integer, nullable=False),
    Column("mentions", Integer, nullable=False),
    Column("revision", Id, nullable=False, index=True),
)

triple_patients = Table(
    "triple_patients",
    metadata,
    _id("patient_id"),
    _id("head_id"),
    _id("tail_id"),
    Column("type", Text, primary_key=True),
    Column("mentions", Integer, nullable=False),
    sqlite_with_rowid=False,
)

visit_changes = Table(
    "visit_changes",
    metadata,
    _id("visit_id"),
    Column("patient_id", Id),
    Column("revision", Id, nullable=False, index=True),
)

counters = Table(
    "counters", metadata, Column("name", Text, primary_key=True), Column("value", BigInteger, nullable=False)
)

# The operator's: file names, the hospital's identifiers, and hashes that could be guessed back to them.

crosswalk = Table(
    "crosswalk",
    metadata,
    Column("key", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("id", Id, nullable=False),
    Column("system", Text, nullable=False),
    Column("patient", Text),
    Column("hospital_id", Text),
    Index("ix_crosswalk_id", "kind", "id", unique=True),
)

note_versions = Table(
    "note_versions",
    metadata,
    _id("document_id"),
    Column("version", Text, nullable=False),
    Column("deleted", Boolean, nullable=False),
    Column("source_id", Id, nullable=False, index=True),
)

note_origins = Table(
    "note_origins",
    metadata,
    _id("note_id"),
    Column("document_id", Id, nullable=False, index=True),
    Column("content_hash", Text, nullable=False),
    Column("source_id", Id, nullable=False, index=True),
    Column("position", Text, nullable=False),
)

forgotten = Table("forgotten", metadata, Column("key", Text, primary_key=True))

RUN_COUNTS = (
    *(f"notes_{fate}" for fate in ("read", "loaded", "unchanged", "skipped", "rejected")),
    *("characters", "entities", "relations", "findings_rejected"),
)
runs = Table(
    "runs",
    metadata,
    Column("name", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("finished_at", DateTime, nullable=False),
    *(Column(name, BigInteger, nullable=False) for name in RUN_COUNTS),
    Column("warnings", Text),
    Column("failures", Text),
)

ledger = Table(
    "ledger",
    metadata,
    _id(),
    Column("fingerprint", Text, nullable=False),
    Column("settings", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("by_command", Boolean, nullable=False),
    Column("location", Text, nullable=False),
    Column("dumped_at", DateTime, nullable=False),
    Column("state", Text, nullable=False, index=True),
    Column("rows_read", Integer, nullable=False),
    Column("rows_rejected", Integer, nullable=False),
    Column("watermark", DateTime),
    Column("error", Text),
    UniqueConstraint("fingerprint", "settings", name="uq_ledger"),
)

rejects = Table(
    "rejects",
    metadata,
    _id("source_id"),
    Column("source", Text, nullable=False),
    Column("position", Text, primary_key=True),
    Column("reason", Text, primary_key=True),
)
