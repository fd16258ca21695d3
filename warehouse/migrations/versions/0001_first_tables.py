"""The first tables and views."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

VIEWS = {
    "concepts": """
        SELECT id, type, name, code, term, code_score FROM concept_names
        WHERE EXISTS (SELECT 1 FROM entities WHERE entities.concept_id = concept_names.id)
    """,
    "spellings": """
        SELECT DISTINCT concept_id, type, name FROM concept_names
        WHERE EXISTS (SELECT 1 FROM entities WHERE entities.name_id = concept_names.id)
    """,
    "entity_codes": """
        SELECT e.id AS entity_id, e.note_id, n.type, n.code, n.term, n.code_score
        FROM entities e JOIN concept_names n ON n.id = e.name_id WHERE n.code IS NOT NULL
    """,
    "quantities": """
        SELECT h.id AS entity_id, h.note_id, h.concept_id, c.type, c.name, r.attribute, t.number, t.unit, t.comparator,
            h.date, h.date_precision, h.date_end, h.historical
        FROM relations r JOIN entities h ON h.id = r.head_id JOIN entities t ON t.id = r.tail_id
            JOIN concept_names c ON c.id = r.head_concept_id
        WHERE r.counted AND r.attribute IS NOT NULL AND t.number IS NOT NULL
    """,
    # OMOP CDM 5.4, in which a note must have a person and a date. 32831 is "EHR note" and 32678 "UTF-8".
    "note": """
        SELECT id AS note_id, patient_id AS person_id, date(noted_at) AS note_date, noted_at AS note_datetime,
            32831 AS note_type_concept_id, 0 AS note_class_concept_id, substr(note_type, 1, 250) AS note_title,
            text AS note_text, 32678 AS encoding_concept_id, 0 AS language_concept_id,
            CAST(NULL AS integer) AS provider_id, visit_id AS visit_occurrence_id,
            CAST(NULL AS integer) AS visit_detail_id, substr(note_type, 1, 50) AS note_source_value,
            CAST(NULL AS bigint) AS note_event_id, CAST(NULL AS integer) AS note_event_field_concept_id
        FROM notes WHERE patient_id IS NOT NULL AND noted_at IS NOT NULL
    """,
    "note_nlp": """
        SELECT e.id AS note_nlp_id, e.note_id, 0 AS section_concept_id,
            substr(n.text, CASE WHEN e.start_char > 30 THEN e.start_char - 29 ELSE 1 END, 100) AS snippet,
            CAST(e.start_char AS text) AS "offset", substr(e.text, 1, 250) AS lexical_variant,
            0 AS note_nlp_concept_id, 0 AS note_nlp_source_concept_id, 'emrkb ' || n.model AS nlp_system,
            date(n.extracted_at) AS nlp_date, n.extracted_at AS nlp_datetime,
            CASE WHEN e.edge IN ('DENIES', 'SUSPECTS', 'PLANS', 'FAMILY_HISTORY_OF') THEN 'N'
                WHEN e.edge IS NOT NULL THEN 'Y' WHEN e.assertion IS NOT NULL THEN 'N' END AS term_exists,
            CASE WHEN e.historical OR e.date_end < date(n.noted_at) THEN 'past'
                WHEN e.date <= date(n.noted_at) THEN 'present' END AS term_temporal,
            'type=' || e.type || coalesce(',assertion=' || e.assertion, '') || coalesce(',section=' || e.section, '')
                || coalesce(',date=' || e.date || ',date_precision=' || e.date_precision, '')
                || coalesce(',code=' || c.code, '') AS term_modifiers
        FROM entities e JOIN notes n ON n.id = e.note_id JOIN concept_names c ON c.id = e.name_id
        WHERE n.patient_id IS NOT NULL AND n.noted_at IS NOT NULL
    """,
}


def upgrade() -> None:
    op.create_table(
        "code_ancestors",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("ancestor", sa.Text(), nullable=False),
        sa.Column("parent", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("code", "type", "ancestor"),
    )
    op.create_index("ix_code_ancestors_ancestor", "code_ancestors", ["ancestor"])
    op.create_table(
        "code_pairs",
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("position", Id, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("term", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("type", "position"),
    )
    op.create_table(
        "codes",
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("position", Id, autoincrement=False, nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("term", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("type", "position"),
    )
    op.create_index("ix_codes_code", "codes", ["code"])
    op.create_table(
        "concept_names",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("sites", sa.Text(), nullable=False),
        sa.Column("concept_id", Id, nullable=False),
        sa.Column("coded", sa.Boolean(), nullable=False),
        sa.Column("code", sa.Text(), nullable=True),
        sa.Column("term", sa.Text(), nullable=True),
        sa.Column("code_score", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key", name="uq_concept_names"),
    )
    op.create_index("ix_concept_names_code", "concept_names", ["code"])
    op.create_index("ix_concept_names_coded", "concept_names", ["type", "coded"])
    op.create_index("ix_concept_names_name", "concept_names", ["name"])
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
        sa.Column("date", sa.Date(), nullable=True),
        sa.Column("date_precision", sa.Text(), nullable=True),
        sa.Column("date_end", sa.Date(), nullable=True),
        sa.Column("historical", sa.Boolean(), nullable=False),
        sa.Column("number", sa.Double(), nullable=True),
        sa.Column("unit", sa.Text(), nullable=True),
        sa.Column("comparator", sa.Text(), nullable=True),
        sa.Column("reviewed", sa.Boolean(), nullable=False),
        sa.Column("name_id", Id, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_entities_concept_id", "entities", ["concept_id"])
    op.create_index("ix_entities_name_id", "entities", ["name_id"])
    op.create_index("ix_entities_note_id", "entities", ["note_id"])
    op.create_index("ix_entities_score", "entities", ["score"])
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
        "model_findings",
        sa.Column("note_id", Id, autoincrement=False, nullable=False),
        sa.Column("findings", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("note_id"),
    )
    op.create_table(
        "models",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("schema_name", sa.Text(), nullable=False),
        sa.Column("schema", sa.JSON(), nullable=False),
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
        sa.Column("extracted_at", sa.DateTime(), nullable=False),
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
        sa.Column("attribute", sa.Text(), nullable=True),
        sa.Column("reviewed", sa.Boolean(), nullable=False),
        sa.Column("head_concept_id", Id, nullable=False),
        sa.Column("tail_concept_id", Id, nullable=False),
        sa.PrimaryKeyConstraint("head_id", "tail_id", "type"),
    )
    op.create_index("ix_relations_note_id", "relations", ["note_id"])
    op.create_index("ix_relations_score", "relations", ["score"])
    op.create_index("ix_relations_triple", "relations", ["head_concept_id", "tail_concept_id", "head_id"])
    op.create_table(
        "reviews",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("document_id", Id, nullable=False),
        sa.Column("text_hash", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("seen", sa.JSON(), nullable=False),
        sa.Column("wanted", sa.JSON(), nullable=True),
        sa.Column("finding", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("queue", sa.Text(), nullable=True),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("reviewed_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_reviews_document_id", "reviews", ["document_id"])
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
        "synonym_files",
        sa.Column("position", Id, autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("position"),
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
    op.create_index("ix_triple_counts_tail_id", "triple_counts", ["tail_id"])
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
    op.create_table(
        "vocabularies",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "type"),
    )

    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
    # By this number a graph knows which warehouse it shows.
    op.execute(f"INSERT INTO counters VALUES ('warehouse', {secrets.randbits(48)})")
