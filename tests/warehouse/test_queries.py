"""People's own queries, the researchers' role, and the OMOP views."""

import secrets
import time
from contextlib import closing
from datetime import date

import pytest
import sqlalchemy as sa

from etl import asking
from etl.terms import find_concepts
from tests.etl.findings import run_marked
from tests.stores import cypher, graph_facts, note, sql, texts
from warehouse.database import Warehouse
from warehouse.errors import QueryTimeoutError, StoreError
from warehouse.queries import ask_sql
from warehouse.roles import admit_researcher
from warehouse.tables import VIEWS, metadata
from warehouse.vocabularies import citation

TREATED = note("1", "今晨独自来院，诊为{D1|高血壓}，予{M>1|氨氯地平}。否认{D-|糖尿病}。", noted_at="2026-03-04 07:30")


@pytest.fixture
def loaded(workspace, schema):
    run_marked(workspace, schema, TREATED)
    return workspace


def test_queries_cannot_write(loaded, tmp_path):
    before = texts(loaded), graph_facts(loaded)
    for query in [
        "DELETE FROM notes",
        "DELETE FROM notes RETURNING id",
        "DROP TABLE notes",
        "SELECT 1; COMMIT; DELETE FROM notes",
        "WITH gone AS (DELETE FROM notes RETURNING id) SELECT * FROM gone",
        "EXPLAIN ANALYZE DELETE FROM notes",
        "SELECT * INTO copied FROM notes",
        f"VACUUM INTO '{tmp_path}/copy'",
    ]:
        with pytest.raises(StoreError):
            sql(loaded, query)
    for query in [
        "MATCH (n) DETACH DELETE n",
        "MATCH (n:Disease) SET n.name = 'x' RETURN n",
        "CREATE INDEX own FOR (n:Visit) ON (n.age)",
        f"RETURN 1; COPY (MATCH (n:Disease) RETURN n.name) TO '{tmp_path}/copy.csv'",
        f"PROFILE COPY (MATCH (n:Disease) RETURN n.name) TO '{tmp_path}/copy.csv'",
    ]:
        with pytest.raises(StoreError):
            cypher(loaded, query)
    assert (texts(loaded), graph_facts(loaded)) == before
    assert list(tmp_path.glob("copy*")) == []
    assert sql(loaded, "SELECT count(*) FROM notes WHERE text LIKE '%;:x%';") == [(0,)]
    assert cypher(loaded, "// a comment\nRETURN 'a; DELETE';") == [("a; DELETE",)]


def test_parameters_are_values_and_never_code(loaded):
    hostile = "x'); DELETE FROM notes; -- %s :b \\"
    assert sql(loaded, "SELECT :a, ':a', 1-:b /* :c */", a=hostile, b=-1) == [(hostile, ":a", 2)]
    named = "SELECT count(*) FROM concepts WHERE name IN :names AND id NOT IN :none AND name LIKE '%'"
    assert sql(loaded, named, names=["高血压", hostile], none=[]) == [(1,)]
    assert sql(loaded, "SELECT count(*) FROM notes WHERE noted_at >= :day", day=date(2026, 3, 4)) == [(1,)]
    with pytest.raises(StoreError, match="value for :b"):
        sql(loaded, "SELECT :a, :b", a=1)
    with pytest.raises(StoreError, match="IN :a"):
        sql(loaded, "SELECT :a", a=[1])

    asked = "MATCH (v:Visit)-[:HAS_DISEASE]->(d) WHERE d.name IN $names AND v.date = $day RETURN d.name, $own"
    assert cypher(loaded, asked, names=["高血压"], day=date(2026, 3, 4), own=hostile) == [("高血压", hostile)]


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


@pytest.mark.parametrize(
    ("ask", "query"),
    [
        (asking.sql, ENDLESS.format("count(*)")),
        (asking.sql, ENDLESS.format("i")),  # no single fetch is slow
        (
            asking.cypher,
            "UNWIND range(1, 50000) AS a UNWIND range(1, 50000) AS b RETURN max(a * b)",
        ),
    ],
)
def test_a_query_is_stopped_at_the_time_limit(loaded, ask, query):
    loaded.settings.query_seconds, started = 0.2, time.monotonic()
    with pytest.raises(QueryTimeoutError, match=r"0\.2 s"), ask(loaded, query) as answer:
        sum(1 for _ in answer.rows)
    assert time.monotonic() - started < 15  # Neo4j looks at the clock every two seconds
    assert len(sql(loaded, f"{ENDLESS.format('i')} LIMIT 4000")) == 4000


def test_the_omop_views(loaded, schema):
    form = note("2", "{D|肺栓塞}", note_type="知情同意书", noted_at="2026-03-04")
    run_marked(loaded, schema, form, note("3", "{S|头痛}"), note("4", "{S|头痛}", None, noted_at="2026-03-04"))
    with ask_sql(loaded.warehouse, "SELECT * FROM note") as answer:
        assert (
            answer.columns
            == (
                "note_id person_id note_date note_datetime note_type_concept_id note_class_concept_id note_title "
                "note_text encoding_concept_id language_concept_id provider_id visit_occurrence_id visit_detail_id "
                "note_source_value note_event_id note_event_field_concept_id"
            ).split()
        )
        assert [str(row[2]) for row in answer.rows] == ["2026-03-04"] * 2
    with ask_sql(loaded.warehouse, "SELECT * FROM note_nlp ORDER BY 1") as answer:
        assert (
            answer.columns
            == (
                "note_nlp_id note_id section_concept_id snippet offset lexical_variant note_nlp_concept_id "
                "note_nlp_source_concept_id nlp_system nlp_date nlp_datetime term_exists term_temporal term_modifiers"
            ).split()
        )
        rows = [dict(zip(answer.columns, row, strict=True)) for row in answer.rows]
    assert [(row["lexical_variant"], row["offset"], row["term_exists"]) for row in rows] == [
        ("高血壓", "9", "Y"),
        ("氨氯地平", "14", "Y"),
        ("糖尿病", "21", "N"),
        ("肺栓塞", "0", "N"),
    ]
    assert all(row["lexical_variant"] in row["snippet"] and row["nlp_date"] for row in rows)
    assert rows[0]["term_modifiers"] == "type=Disease,assertion=present,date=2026-03-04,date_precision=day"


@pytest.fixture
def owner(new_workspace, postgres_url, schema):
    workspace = new_workspace(warehouse_url=postgres_url, load_graph=False)
    run_marked(workspace, schema, TREATED)
    return workspace


def readable(workspace):
    """Each column that can be read, with its values."""
    found = {}
    every = "SELECT c.relname, a.attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0"
    for table, column in sql(workspace, f"{every} WHERE c.relname IN :names", names=[*metadata.tables, *VIEWS]):
        try:
            found[table, column] = repr(sql(workspace, f'SELECT "{column}" FROM {table}'))
        except StoreError as error:
            assert "permission denied" in str(error)
    return found


def test_a_researcher_sees_note_text_only_if_asked_and_never_the_operators_tables(owner, new_workspace):
    role = f'研究 "{secrets.token_hex(4)}%s'
    researcher = new_workspace(warehouse_url=admit_researcher(owner.warehouse, role, with_text=False))
    closed = {"crosswalk", "ledger", "rejects", "runs", "note_origins", "forgotten", "reviews"}

    seen = readable(researcher)
    assert not closed & {table for table, _ in seen}
    assert [column for column, values in seen.items() if "独自" in values or "高血壓" in values or "P1" in values] == []
    assert "高血压" in seen["concepts", "name"]
    with researcher.warehouse.reading() as session:
        assert citation(session)["models"] == [owner.model_version]
        assert [concept.name for concept in find_concepts(session, "血壓", within_names=True)] == ["高血压"]
    with pytest.raises(StoreError, match="permission denied"), researcher.warehouse.reading() as session:
        session.execute(sa.text("SET TRANSACTION READ WRITE; DELETE FROM relations"))

    assert admit_researcher(owner.warehouse, role, with_text=True) is None
    assert "独自" in readable(researcher)["note", "note_text"]
    assert not closed & {table for table, _ in readable(researcher)}
    admit_researcher(owner.warehouse, role, with_text=False)
    assert readable(researcher) == seen


def test_a_role_that_could_read_more_is_refused(owner, tmp_path):
    with pytest.raises(StoreError, match="rights of the warehouse's owner"):
        admit_researcher(owner.warehouse, owner.warehouse.url.username, with_text=True)
    with owner.warehouse.writing() as session:
        session.execute(sa.text("GRANT SELECT ON crosswalk TO PUBLIC"))
    with pytest.raises(StoreError, match="could read crosswalk"):
        admit_researcher(owner.warehouse, "refused", with_text=True)
    assert sql(owner, "SELECT rolname FROM pg_roles WHERE rolname = 'refused'") == []
    with pytest.raises(StoreError, match="SQLite has no roles"):
        admit_researcher(Warehouse(tmp_path / "emrkb.sqlite"), "anyone", with_text=False)


def test_an_owner_who_may_not_create_roles_can_admit_one_that_exists(postgres_url):
    server, suffix = sa.make_url(postgres_url).set("postgresql+psycopg2"), secrets.token_hex(4)
    keeper, reader = f"keeper_{suffix}", f"reader_{suffix}"
    with sa.create_engine(server, poolclass=sa.NullPool).begin() as administrator:
        administrator.exec_driver_sql(f"CREATE ROLE {keeper} LOGIN PASSWORD '{suffix}'; CREATE ROLE {reader}")
        administrator.exec_driver_sql(f"ALTER DATABASE {server.database} OWNER TO {keeper}")
    with closing(Warehouse(server.set(username=keeper, password=suffix).render_as_string(False))) as warehouse:
        with pytest.raises(StoreError, match="createuser"):
            admit_researcher(warehouse, "newcomer", with_text=False)
        assert admit_researcher(warehouse, reader, with_text=False) is None
        with ask_sql(warehouse, "SELECT has_table_privilege(:role, 'concepts', 'SELECT')", {"role": reader}) as answer:
            assert list(answer.rows) == [(True,)]
