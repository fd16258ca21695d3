"""Forgetting, reprocessing, verifying, and building Neo4j offline."""

import shutil
from dataclasses import replace
from random import Random

import pytest
import sqlalchemy as sa

from etl.coding import load_code_table
from etl.forgetting import forget_patient
from etl.job import reprocess
from etl.verification import verify
from extraction.models.folder import ModelFolder
from tests.etl.findings import run_marked
from tests.etl.sources.forms import write
from tests.services import neo4j
from tests.stores import SAMPLES, cypher, dump, graph_facts, note, run, sql, texts, warehouse_facts
from tests.warehouse.dumps import random_dumps
from tests.warehouse.schemas import AWKWARD, AWKWARD_NOTE
from warehouse.graph.neo4j_import import ARGUMENTS, write_import
from warehouse.graph.store import update_graph
from warehouse.tables import metadata

TREATED = "诊为高血压，予氨氯地平。"


def test_a_forgotten_patient_leaves_no_trace_and_does_not_come_back(workspace, tmp_path):
    theirs = [
        note("DOC777", TREATED, "MRN777", visit_id="VIS777"),
        note(None, "诊为马凡综合征，予普萘洛尔。", "MRN777"),
    ]
    run(workspace, dump(tmp_path / "a.jsonl", *theirs, note("1", TREATED)))
    assert forget_patient(workspace, " ＭＲＮ７７７") == 2
    backfill = dump(tmp_path / "b.jsonl", *theirs, note("new", "头痛。", "MRN777"))
    assert run(workspace, backfill) == {"notes_read": 3, "notes_skipped": 3}

    assert cypher(workspace, "MATCH ()-[t:TREATED_WITH]->() RETURN t.patients, t.mentions") == [(1, 1)]
    assert verify(workspace) == []
    stored = repr([sql(workspace, f"SELECT * FROM {table}") for table in metadata.tables]).encode()
    files = b"".join(path.read_bytes() for path in workspace.settings.home.rglob("*") if path.is_file())
    assert [
        word for word in ("MRN777", "VIS777", "DOC777", "马凡", "普萘洛尔") if word.encode() in stored + files
    ] == []


@pytest.mark.parametrize("seed", range(2))
def test_loads_edits_deletes_and_forgets_keep_the_graph_equal_to_a_rebuilt_one(workspace, tmp_path, seed):
    random = Random(seed)
    steps = [*random_dumps(tmp_path / "in", 100 + seed), "P1", "P3"]
    for step in [steps[0], *random.sample(steps, len(steps))]:
        if isinstance(step, str):
            forget_patient(workspace, step)
        else:
            workspace.settings.load_graph = random.random() < 0.7  # now and then the graph misses a load
            run(workspace, step)
    update_graph(workspace.graph, workspace.warehouse)
    assert verify(workspace) == []
    incremental = graph_facts(workspace)
    update_graph(workspace.graph, workspace.warehouse, rebuild=True)
    assert incremental == graph_facts(workspace)
    assert sql(workspace, "SELECT DISTINCT hospital_id FROM crosswalk WHERE kind = 'patient'") == [("P2",)]


def variant(tmp_path, **schema_changes):
    """The shipped model, as another version."""
    folder = shutil.copytree(ModelFolder.find("clinical").path, tmp_path / str(len(list(tmp_path.iterdir()))))
    config = ModelFolder(folder).config
    replace(config, schema=replace(config.schema, **schema_changes)).save(folder)
    return str(folder)


def test_reprocessing_redoes_just_the_outdated_notes(workspace, new_workspace, tmp_path):
    def load(name, text, **settings):
        path = dump(tmp_path / f"{name}.jsonl", note(name, text))
        run(new_workspace(**dict(workspace.settings) | settings), path)
        return path

    paths = [
        load("old-model", "家族史：高血压。", model=variant(tmp_path, sections={})),
        load("unmasked", f"电话13812345678。{TREATED}", mask=False),
        load("current", TREATED),
    ]
    other = variant(tmp_path, name="other")
    foreign = load("other-schema", "头痛。", model=other)
    ids = sql(workspace, "SELECT id FROM notes ORDER BY id")

    assert reprocess(workspace).counts["notes_loaded"] == 2
    assert reprocess(workspace).counts["notes_read"] == 0
    assert sql(workspace, "SELECT id FROM notes ORDER BY id") == ids
    assert f"电话***********。{TREATED}" in texts(workspace)
    fresh = new_workspace()
    run(fresh, *paths, foreign)
    assert (warehouse_facts(workspace), graph_facts(workspace)) == (warehouse_facts(fresh), graph_facts(fresh))


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE entities SET start_char = start_char + 1", "not their note's text"),
        ("DELETE FROM entities WHERE type = 'Drug'", "lack an end"),
        ("UPDATE entities SET concept_id = (SELECT min(id) FROM concepts)", "not that of their name"),
        ("UPDATE relations SET head_concept_id = tail_concept_id", "other concepts"),
        ("UPDATE concept_names SET code = 'I10'", "not in their table"),
        ("UPDATE concept_names SET name = '希罗达' WHERE type = 'Drug'", "that the synonyms give"),
        ("UPDATE entities SET date_precision = 'day'", "half a date"),
        ("UPDATE triple_counts SET patients = 7", "counted wrongly"),
        ("UPDATE relations SET counted = false", "rest on no such mentions"),
        ("UPDATE notes SET sex = 'F'", "Patient differs"),
        ("UPDATE counters SET value = value + 1 WHERE name = 'revision'", "is behind"),
    ],
)
def test_verify_finds_damage(workspace, tmp_path, damage, fault):
    run(workspace, dump(tmp_path / "a.jsonl", note("1", TREATED)))
    with workspace.warehouse.writing() as session:
        session.execute(sa.text(damage))
    assert fault in "".join(verify(workspace))


def test_neo4js_offline_import_gives_the_same_graph_and_later_loads_add_to_it(new_workspace, neo4j_server, tmp_path):
    embedded = new_workspace()
    run(embedded, SAMPLES, dump(tmp_path / "odd.jsonl", note("1", "予顺铂40mg d1;d8", department='"内,科";')))
    load_code_table(embedded.warehouse, "Disease", write(tmp_path / "icd.csv", "编码,名称\nC16.900,胃恶性肿瘤\n"))
    run_marked(new_workspace(home=embedded.settings.home), AWKWARD, AWKWARD_NOTE)
    write_import(embedded.warehouse, tmp_path / "import")
    server = neo4j.start(imported_from=tmp_path / "import" / ARGUMENTS)
    try:
        imported = new_workspace(home=embedded.settings.home, graph_url=server.url)
        assert verify(imported) == []
        assert cypher(imported, "MATCH (:Code)-[:UNDER]->(c:Code {code: 'C16'}) RETURN c.key") == [("Disease C16",)]
        run(imported, dump(tmp_path / "more.jsonl", note("2", TREATED)))
        assert verify(imported) == []
    finally:
        server.stop()
