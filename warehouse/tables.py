"""The warehouse's tables, for PostgreSQL and SQLite alike. docs/warehouse.md describes them.

A change here needs a migration. There are no foreign keys: one locked writer keeps the ids right, and checking
each row would take longer than copying it.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    func,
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
    Column("extracted_at", DateTime, nullable=False),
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
    Column("score", Double, nullable=False, index=True),
    Column("concept_id", Id, nullable=False, index=True),
    Column("edge", Text),
    Column("date", Date),
    Column("date_precision", Text),
    Column("date_end", Date),
    Column("historical", Boolean, nullable=False),
    Column("number", Double),
    Column("unit", Text),
    Column("comparator", Text),
    Column("reviewed", Boolean, nullable=False),
    Column("name_id", Id, nullable=False, index=True),
)

relations = Table(
    "relations",
    metadata,
    _id("head_id"),
    _id("tail_id"),
    Column("type", Text, primary_key=True),
    Column("score", Double, nullable=False, index=True),
    Column("note_id", Id, nullable=False, index=True),
    Column("confident", Boolean, nullable=False),
    Column("counted", Boolean, nullable=False),
    Column("attribute", Text),
    Column("reviewed", Boolean, nullable=False),
    Column("head_concept_id", Id, nullable=False),
    Column("tail_concept_id", Id, nullable=False),
    Index("ix_relations_triple", "head_concept_id", "tail_concept_id", "head_id"),
)

# Each spelling, once more for each set of sites it is found at. A concept is a row that is its own `concept_id`.
# The view `concepts` shows those still in use. The rest stay so that the graph can be told to drop them.
concept_names = Table(
    "concept_names",
    metadata,
    _id(),
    Column("key", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("name", Text, nullable=False, index=True),
    Column("sites", Text, nullable=False),
    Column("concept_id", Id, nullable=False),
    Column("coded", Boolean, nullable=False),
    Column("code", Text, index=True),
    Column("term", Text),
    Column("code_score", Double),
    UniqueConstraint("key", name="uq_concept_names"),
    Index("ix_concept_names_coded", "type", "coded"),
)

models = Table(
    "models",
    metadata,
    Column("version", Text, primary_key=True),
    Column("schema_name", Text, nullable=False),
    Column("schema", JSON, nullable=False),
    Column("graph_schema", JSON, nullable=False),
)

# The synonyms (with an empty type) and each type's code table, as a paper should cite them.
vocabularies = Table(
    "vocabularies",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("type", Text, primary_key=True),
    Column("version", Text, nullable=False),
    Column("title", Text, nullable=False),
)

# The hospital's own, kept here so that every worker has the same.
synonym_files = Table(
    "synonym_files", metadata, _id("position"), *(Column(name, Text, nullable=False) for name in ("name", "text"))
)

codes = Table(
    "codes",
    metadata,
    Column("type", Text, primary_key=True),
    _id("position"),
    Column("code", Text, nullable=False, index=True),
    Column("term", Text, nullable=False),
)

code_pairs = Table(
    "code_pairs",
    metadata,
    Column("type", Text, primary_key=True),
    _id("position"),
    *(Column(name, Text, nullable=False) for name in ("name", "term")),
)

# Each code is its own ancestor too.
code_ancestors = Table(
    "code_ancestors",
    metadata,
    Column("code", Text, primary_key=True),
    Column("type", Text, primary_key=True),
    Column("ancestor", Text, primary_key=True, index=True),
    Column("parent", Boolean, nullable=False),
)

VIEWS = ("concepts", "spellings", "entity_codes", "quantities", "note", "note_nlp")  # the migrations define them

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
    Index("ix_triple_counts_tail_id", "tail_id"),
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

TEXT_HASH_LENGTH = 20  # a content hash starts with that of the text alone
text_hash = func.substr(note_origins.c.content_hash, 1, TEXT_HASH_LENGTH)

forgotten = Table("forgotten", metadata, Column("key", Text, primary_key=True))

# A verdict is on one text of one document, and gives its finding by offsets, so it outlives the ids of both.
reviews = Table(
    "reviews",
    metadata,
    _id(),
    Column("document_id", Id, nullable=False, index=True),
    Column("text_hash", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("seen", JSON, nullable=False),
    Column("wanted", JSON),
    Column("finding", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("queue", Text),
    Column("reviewer", Text, nullable=False),
    Column("reviewed_at", DateTime, nullable=False),
)

# What the model found in a reviewed note, so that a verdict can be undone without the model.
model_findings = Table("model_findings", metadata, _id("note_id"), Column("findings", JSON, nullable=False))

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
