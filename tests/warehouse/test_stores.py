import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from neo4j.exceptions import ConstraintError

from etl.job import run_job
from etl.verification import verify
from tests.services import neo4j
from tests.services.server import free_port
from tests.stores import cypher, dump, note, run
from warehouse.database import Warehouse
from warehouse.errors import StoreError, StoreUnavailableError
from warehouse.graph.store import update_graph
from warehouse.migrations import VERSION_TABLE
from warehouse.tables import metadata


@pytest.fixture
def notes(tmp_path):
    return dump(tmp_path / "notes.jsonl", note("1", "诊为高血压，予氨氯地平。"))


def failure_of(workspace, path):
    (failure,) = run_job(workspace, [path]).failures
    return failure.message


def test_the_migrations_build_the_declared_tables(workspace):
    with workspace.warehouse.reading() as session:
        context = MigrationContext.configure(session.connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, metadata) == []


def test_a_newer_warehouse_is_refused(workspace, new_workspace):
    with workspace.warehouse.writing() as session:
        session.execute(sa.text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer emrkb"):
        _ = new_workspace(**dict(workspace.settings)).warehouse


def test_an_open_embedded_graph_sees_what_another_process_swaps_in(new_workspace, notes, tmp_path):
    reader = new_workspace()
    run(reader, notes)
    with reader.graph.ask("MATCH (v:Visit) RETURN v.id") as earlier:
        run(new_workspace(home=reader.settings.home), dump(tmp_path / "more.jsonl", note("2", "头痛。")))
        assert cypher(reader, "MATCH (v:Visit) RETURN count(v)") == [(2,)]
        assert list(earlier.rows) == [[1]]


def test_a_store_that_is_down_is_a_passing_fault_and_keeps_its_password(new_workspace):
    with pytest.raises(StoreUnavailableError) as raised:
        Warehouse(f"postgresql://user:secret@127.0.0.1:{free_port()}/emrkb")
    assert "secret" not in str(raised.value)
    with pytest.raises(StoreUnavailableError) as raised:
        new_workspace(graph_url=f"neo4j://user:secret@127.0.0.1:{free_port()}").graph.mark()
    assert "secret" not in str(raised.value)


def test_the_graph_catches_up_with_a_load_that_it_missed(new_workspace, notes, neo4j_url):
    cut_off = new_workspace(graph_url=f"neo4j://127.0.0.1:{free_port()}")
    assert "the graph is behind" in failure_of(cut_off, notes)
    workspace = new_workspace(home=cut_off.settings.home, graph_url=neo4j_url)
    assert run(workspace, notes) == {"notes_read": 1, "notes_unchanged": 1}
    assert cypher(workspace, "MATCH (d:Disease) RETURN d.name") == [("高血压",)]


@pytest.mark.parametrize("most_to_fill", [0, 10])
def test_a_first_load_that_is_cut_short_is_finished_by_the_next(
    new_workspace, neo4j_url, tmp_path, monkeypatch, most_to_fill
):
    def stop_midway(share):
        if share > 0.5:
            raise InterruptedError

    monkeypatch.setattr("warehouse.graph.projection.VISITS_PER_PATCH", 1)
    monkeypatch.setattr("warehouse.graph.neo4j_store.MOST_VISITS_TO_FILL", most_to_fill)
    workspace = new_workspace(graph_url=neo4j_url, load_graph=False)
    run(workspace, dump(tmp_path / "a.jsonl", *(note(n, "诊为高血压，予氨氯地平。", visit_id=f"V{n}") for n in "123")))
    with pytest.raises(InterruptedError):
        update_graph(workspace.graph, workspace.warehouse, stop_midway)
    assert cypher(workspace, "MATCH (:Visit)-[e]->(d:Disease) RETURN count(e), count(DISTINCT d)") == [(2, 1)]
    assert "behind" in verify(workspace)[0]
    update_graph(workspace.graph, workspace.warehouse)
    assert verify(workspace) == []


def test_a_first_load_leaves_the_keys_unique(new_workspace, notes, neo4j_url):
    with neo4j.connect(neo4j_url) as driver:
        for constraint in driver.execute_query("SHOW CONSTRAINTS WHERE 'Drug' IN labelsOrTypes").records:
            driver.execute_query(f"DROP CONSTRAINT {constraint['name']}")
        run(new_workspace(graph_url=neo4j_url), notes)
        with pytest.raises(ConstraintError):
            driver.execute_query("CREATE (:Drug {name: '氨氯地平'})")


def test_another_warehouses_graph_is_refused_until_rebuilt(new_workspace, notes, neo4j_url, tmp_path):
    run(new_workspace(graph_url=neo4j_url), notes)
    with neo4j.connect(neo4j_url) as driver:
        driver.execute_query("CREATE (:Bookmark)")
    other = new_workspace(graph_url=neo4j_url)
    assert "another warehouse" in failure_of(other, dump(tmp_path / "other.jsonl", note("1", "诊为肺炎。")))
    update_graph(other.graph, other.warehouse, rebuild=True)
    assert cypher(other, "MATCH (d:Disease) RETURN d.name") == [("肺炎",)]
    assert cypher(other, "MATCH (b:Bookmark) RETURN count(b)") == [(1,)]


def test_a_graph_that_someone_else_filled_is_left_alone(new_workspace, notes, neo4j_url):
    with neo4j.connect(neo4j_url) as driver:
        driver.execute_query("CREATE (:Disease {name: '高血压', source: 'textbook'})")
    workspace = new_workspace(graph_url=neo4j_url)
    assert "did not write" in failure_of(workspace, notes)
    with pytest.raises(StoreError, match="did not write"):
        update_graph(workspace.graph, workspace.warehouse, rebuild=True)
    assert cypher(workspace, "MATCH (n) RETURN n.source") == [("textbook",)]
