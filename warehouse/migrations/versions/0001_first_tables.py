"""The first tables."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "concept_names",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("code", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name", "type", name="uq_concept_names"),
    )
    op.create_table(
        "counters",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "crosswalk",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("id", Id, nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("patient", sa.Text(), nullable=True),
        sa.Column("hospital_id", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("ix_crosswalk_id", "crosswalk", ["kind", "id"], unique=True)
    op.create_table(
        "entities",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("note_id", Id, nullable=False),
        sa.Column("start_char", sa.Integer(), nullable=False),
        sa.Column("end_char", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("assertion", sa.Text(), nullable=True),
        sa.Column("section", sa.Text(), nullable=True),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("concept_id", Id, nullable=False),
        sa.Column("edge", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_entities_concept_id", "entities", ["concept_id"])
    op.create_index("ix_entities_note_id", "entities", ["note_id"])
    op.create_table("forgotten", sa.Column("key", sa.Text(), nullable=False), sa.PrimaryKeyConstraint("key"))
    op.create_table(
        "ledger",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("by_command", sa.Boolean(), nullable=False),
        sa.Column("location", sa.Text(), nullable=False),
        sa.Column("dumped_at", sa.DateTime(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("rows_read", sa.Integer(), nullable=False),
        sa.Column("rows_rejected", sa.Integer(), nullable=False),
        sa.Column("watermark", sa.DateTime(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("fingerprint", "settings", name="uq_ledger"),
    )
    op.create_index("ix_ledger_state", "ledger", ["state"])
    op.create_table(
        "models",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("schema_name", sa.Text(), nullable=False),
        sa.Column("graph_schema", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("version"),
    )
    op.create_table(
        "note_origins",
        sa.Column("note_id", Id, autoincrement=False, nullable=False),
        sa.Column("document_id", Id, nullable=False),
        sa.Column("content_hash", sa.Text(), nullable=False),
        sa.Column("source_id", Id, nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("note_id"),
    )
    op.create_index("ix_note_origins_document_id", "note_origins", ["document_id"])
    op.create_index("ix_note_origins_source_id", "note_origins", ["source_id"])
    op.create_table(
        "note_versions",
        sa.Column("document_id", Id, autoincrement=False, nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("source_id", Id, nullable=False),
        sa.PrimaryKeyConstraint("document_id"),
    )
    op.create_index("ix_note_versions_source_id", "note_versions", ["source_id"])
    op.create_table(
        "notes",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("patient_id", Id, nullable=True),
        sa.Column("visit_id", Id, nullable=False),
        sa.Column("note_type", sa.Text(), nullable=True),
        sa.Column("noted_at", sa.DateTime(), nullable=True),
        sa.Column("department", sa.Text(), nullable=True),
        sa.Column("sex", sa.Text(), nullable=True),
        sa.Column("age", sa.Double(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("masking", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_notes_patient_id", "notes", ["patient_id"])
    op.create_index("ix_notes_visit_id", "notes", ["visit_id"])
    op.create_table(
        "rejects",
        sa.Column("source_id", Id, autoincrement=False, nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("source_id", "position", "reason"),
    )
    op.create_table(
        "relations",
        sa.Column("head_id", Id, autoincrement=False, nullable=False),
        sa.Column("tail_id", Id, autoincrement=False, nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("note_id", Id, nullable=False),
        sa.Column("confident", sa.Boolean(), nullable=False),
        sa.Column("counted", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("head_id", "tail_id", "type"),
    )
    op.create_index("ix_relations_note_id", "relations", ["note_id"])
    op.create_table(
        "runs",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=False),
        sa.Column("notes_read", sa.BigInteger(), nullable=False),
        sa.Column("notes_loaded", sa.BigInteger(), nullable=False),
        sa.Column("notes_unchanged", sa.BigInteger(), nullable=False),
        sa.Column("notes_skipped", sa.BigInteger(), nullable=False),
        sa.Column("notes_rejected", sa.BigInteger(), nullable=False),
        sa.Column("characters", sa.BigInteger(), nullable=False),
        sa.Column("entities", sa.BigInteger(), nullable=False),
        sa.Column("relations", sa.BigInteger(), nullable=False),
        sa.Column("findings_rejected", sa.BigInteger(), nullable=False),
        sa.Column("warnings", sa.Text(), nullable=True),
        sa.Column("failures", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "triple_counts",
        sa.Column("head_id", Id, autoincrement=False, nullable=False),
        sa.Column("tail_id", Id, autoincrement=False, nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("patients", sa.Integer(), nullable=False),
        sa.Column("mentions", sa.Integer(), nullable=False),
        sa.Column("revision", Id, nullable=False),
        sa.PrimaryKeyConstraint("head_id", "tail_id", "type"),
    )
    op.create_index("ix_triple_counts_revision", "triple_counts", ["revision"])
    op.create_table(
        "triple_patients",
        sa.Column("patient_id", Id, autoincrement=False, nullable=False),
        sa.Column("head_id", Id, autoincrement=False, nullable=False),
        sa.Column("tail_id", Id, autoincrement=False, nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("mentions", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("patient_id", "head_id", "tail_id", "type"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "visit_changes",
        sa.Column("visit_id", Id, autoincrement=False, nullable=False),
        sa.Column("patient_id", Id, nullable=True),
        sa.Column("revision", Id, nullable=False),
        sa.PrimaryKeyConstraint("visit_id"),
    )
    op.create_index("ix_visit_changes_revision", "visit_changes", ["revision"])

    op.execute(
        "CREATE VIEW concepts AS SELECT id, type, name, code FROM concept_names "
        "WHERE EXISTS (SELECT 1 FROM entities WHERE entities.concept_id = concept_names.id)"
    )
    # By this number a graph knows which warehouse it shows.
    op.execute(f"INSERT INTO counters VALUES ('warehouse', {secrets.randbits(48)})")
