"""A verdict reaches both stores, and stays with its text."""

import json

import pytest
import sqlalchemy as sa

from etl.errors import GoneError, ReviewError
from etl.forgetting import forget_patient
from etl.job import reprocess
from etl.reviewing.export import reviewed_records
from etl.reviewing.reviewer import Reviewer
from etl.verification import verify
from extraction.corpora.reading import read_corpus
from tests.etl.findings import run_marked, script_model
from tests.stores import cypher, dump, graph_facts, note, run, sql, warehouse_facts

MARKED = "诊为{D1|贫血}，予{M2>1|顺铂}{Q>2|40mg}，伴{S|头痛}加重。"
TREATED = "MATCH (d)-[t:TREATED_WITH]->(m) RETURN d.name, m.name, t.patients"


@pytest.fixture
def reviewer(workspace, schema):
    run_marked(workspace, schema, note("1", MARKED, updated_at="2026-03-01"))
    return Reviewer(workspace, "tester")


@pytest.fixture
def alone(new_workspace, schema):
    """For what does not depend on the stores."""
    workspace = new_workspace(load_graph=False)
    run_marked(workspace, schema, note("1", MARKED))
    return Reviewer(workspace)


def id_of(reviewer, text):
    return sql(reviewer.workspace, "SELECT min(id) FROM entities WHERE text = :text", text=text)[0][0]


def shown(workspace):
    return sql(workspace, "SELECT text, edge FROM entities WHERE edge IS NOT NULL ORDER BY note_id, start_char")


def test_each_verdict_reaches_both_stores_and_can_be_undone(reviewer, schema):
    workspace = reviewer.workspace
    run_marked(workspace, schema, note("1", MARKED, "P2"))
    before = warehouse_facts(workspace), graph_facts(workspace), sql(workspace, "SELECT * FROM entities ORDER BY id")
    disease, drug, symptom = (id_of(reviewer, text) for text in ("贫血", "顺铂", "头痛"))

    given = [reviewer.judge_relation(disease, drug, "TREATED_WITH", False)]
    assert cypher(workspace, TREATED) == [("贫血", "顺铂", 1)]  # the other patient's, whose text is the same
    given.append(reviewer.change_entity(drug, assertion="hypothetical"))
    assert cypher(workspace, "MATCH ()-[p:PLANS]->(m) RETURN m.name, p.doses, p.entities") == [
        ("顺铂", ["40mg"], [drug])
    ]
    given.append(reviewer.change_entity(symptom, type="Disease", end=18))
    given.append(reviewer.judge_entity(disease, False))
    diseases = "MATCH (:Visit)-[:HAS_DISEASE]->(d) RETURN d.name, count(*) AS n ORDER BY d.name"
    assert cypher(workspace, diseases) == [("头痛加重", 1), ("贫血", 1)]
    assert verify(workspace) == []

    for review_id in given:
        reviewer.undo(review_id)
    after = warehouse_facts(workspace), graph_facts(workspace), sql(workspace, "SELECT * FROM entities ORDER BY id")
    assert after == before
    assert sql(workspace, "SELECT note_id FROM model_findings") == verify(workspace) == []


def test_verdicts_survive_another_model(reviewer, schema):
    workspace = reviewer.workspace
    reviewer.judge_relation(id_of(reviewer, "贫血"), id_of(reviewer, "顺铂"), "TREATED_WITH", True)
    reviewer.judge_entity(id_of(reviewer, "顺铂"), True)
    rejection = reviewer.judge_entity(id_of(reviewer, "头痛"), False)

    script_model(workspace, schema, "诊为贫血，{M-1|予顺铂}{Q>1|40mg}，伴{S-|头痛}{S|加重}。")
    assert reprocess(workspace).counts["notes_loaded"] == 1
    assert shown(workspace) == [("贫血", "HAS_DISEASE"), ("顺铂", "TOOK_DRUG"), ("加重", "HAS_SYMPTOM")]
    assert cypher(workspace, TREATED) == [("贫血", "顺铂", 1)]
    assert cypher(workspace, "MATCH ()-[t:TOOK_DRUG]->() RETURN t.doses") == [(["40mg"],)]
    put_in = id_of(reviewer, "贫血")
    reviewer.undo(rejection)
    assert ("头痛", "DENIES") in shown(workspace)
    assert (id_of(reviewer, "贫血"), verify(workspace)) == (put_in, [])


def test_a_verdict_stays_with_its_text_and_leaves_an_edited_one_alone(reviewer, schema):
    workspace = reviewer.workspace
    reviewer.judge_entity(id_of(reviewer, "贫血"), False)

    def send(day, text, **fields):
        assert run_marked(workspace, schema, note("1", text, updated_at=f"2026-04-0{day}", **fields))["notes_loaded"]
        assert verify(workspace) == []
        return id_of(reviewer, "贫血")

    assert not send(1, MARKED, department="内科")
    assert send(2, MARKED.replace("加重", "减轻"))
    assert not send(3, MARKED)


def test_a_verdict_follows_its_row_when_the_patient_ids_are_corrected(new_workspace, schema, tmp_path):
    workspace = new_workspace(load_graph=False)
    script_model(workspace, schema, "{D|贫血}")
    path = dump(tmp_path / "a.jsonl", note("1", "贫血", 唯一号="A"), note("2", "贫血", 唯一号="B"))
    run(workspace, path)
    Reviewer(workspace).judge_entity(2, False)
    workspace.settings.columns = {"patient_id": "唯一号"}
    run(workspace, path)
    ill = "SELECT hospital_id FROM entities e JOIN notes n ON n.id = e.note_id JOIN crosswalk c ON c.id = patient_id"
    assert sql(workspace, f"{ill} WHERE kind = 'patient'") == [("A",)]


def test_forgetting_erases_the_verdicts_and_the_names_they_made(reviewer, schema):
    workspace = reviewer.workspace
    reviewer.change_entity(id_of(reviewer, "头痛"), end=18)
    run_marked(workspace, schema, note("1", "{S|发热}", updated_at="2026-04-01"))
    reviewer.judge_entity(id_of(reviewer, "发热"), True)
    forget_patient(workspace, "P1")
    left = [sql(workspace, f"SELECT * FROM {table}") for table in ("reviews", "model_findings", "concept_names")]
    assert left == [[], [], []]


def test_verify_finds_a_verdict_that_is_not_shown(alone):
    alone.judge_entity(id_of(alone, "头痛"), False)
    with alone.workspace.warehouse.writing() as session:
        session.execute(sa.text("UPDATE reviews SET verdict = 'accept'"))
    assert "1 notes do not show what their reviewers said." in verify(alone.workspace)


def test_a_wider_span_swallows_its_neighbour_and_another_type_loses_its_relations(alone):
    drug = id_of(alone, "顺铂")
    alone.change_entity(drug, end=12)
    assert sql(alone.workspace, "SELECT type FROM relations") == [("TREATED_WITH",)]
    assert id_of(alone, "40mg") is None
    alone.change_entity(drug, type="Anatomy")
    assert sql(alone.workspace, "SELECT type FROM relations") == []
    assert sql(alone.workspace, f"SELECT text, assertion FROM entities WHERE id = {drug}") == [("顺铂40mg", None)]


def test_a_reviewer_overrules_a_heading(alone, schema):
    run_marked(alone.workspace, schema, note("2", "过敏史：无，{M-|青霉素}"))
    alone.change_entity(id_of(alone, "青霉素"), assertion="present")
    assert ("青霉素", "TOOK_DRUG") in shown(alone.workspace)


def test_a_mistake_is_refused_and_changes_nothing(alone):
    dose = id_of(alone, "40mg")
    for change in (
        {"type": "Colour"},
        {"assertion": "absent"},
        {"start": -1},
        {"end": 99},
        {"start": 12},
        {"queue": "x"},
    ):
        with pytest.raises(ReviewError):
            alone.change_entity(dose, **change)
    for stale in (
        lambda: alone.judge_entity(99, True),
        lambda: alone.judge_relation(dose, 1, "HAS_DOSE", True),
        lambda: alone.add_entity(99, 0, 1, "Drug"),
        lambda: alone.undo(99),
    ):
        with pytest.raises(GoneError):
            stale()
    assert sql(alone.workspace, "SELECT id FROM reviews") == []


def test_reviewed_notes_are_training_data(alone, schema, tmp_path):
    workspace = alone.workspace
    run_marked(workspace, schema, note("2", "{S|发热}"), note("3", "无{S|咳嗽}乏力"))
    alone.judge_entity(id_of(alone, "贫血"), False)
    alone.change_entity(id_of(alone, "咳嗽"), assertion="absent")
    alone.add_entity(3, 3, 5, "Symptom", "absent")

    first, second = reviewed_records(workspace.warehouse, "clinical")
    assert [entity["text"] for entity in first["entities"]] == ["顺铂", "40mg", "头痛"]
    assert first["relations"] == [{"head": 0, "tail": 1, "type": "HAS_DOSE"}]
    assert [(entity["text"], entity["assertion"]) for entity in second["entities"]] == [
        ("咳嗽", "absent"),
        ("乏力", "absent"),
    ]
    assert len(read_corpus([dump(tmp_path / "labels.jsonl", first, second)], schema)) == 2
    assert list(reviewed_records(workspace.warehouse, "clinical", complete=True)) == [second]
    assert list(reviewed_records(workspace.warehouse, "tcm")) == []
    assert "咳嗽" not in json.dumps(sql(workspace, "SELECT * FROM reviews"), ensure_ascii=False)
