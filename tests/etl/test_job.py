"""The whole job, on both pairs of stores."""

from datetime import date

import pytest

from etl import stages
from etl.job import run_job
from tests.stores import SAMPLES, cypher, dump, graph_facts, note, run, sql, texts, warehouse_facts

TREATED = "诊为高血压，予氨氯地平5mg口服。"


def test_the_samples_give_the_same_facts_whatever_the_stores_and_shards(workspace, new_workspace):
    counts = run(workspace, SAMPLES)
    assert counts["notes_loaded"] == 30
    assert [(counts["entities"],)] == sql(workspace, "SELECT count(*) FROM entities")
    misplaced = """SELECT e.id FROM entities e JOIN notes n ON n.id = e.note_id
                   WHERE substr(n.text, start_char + 1, end_char - start_char) <> e.text"""
    assert sql(workspace, misplaced) == []

    other = new_workspace(shard_characters=700)
    run(other, SAMPLES)
    assert warehouse_facts(workspace) == warehouse_facts(other)
    assert graph_facts(workspace) == graph_facts(other)


def test_the_obvious_query_is_the_true_one(workspace, tmp_path):
    rows = [
        note("1", TREATED, "treated", visit_id="V1", noted_at="2026-03-05", sex="男", age="61岁", department="心内科"),
        note("2", "既往史：高血压5年。", "treated", visit_id="V1", noted_at="2026-03-04", department="急诊科"),
        note("3", "否认高血压病史。", "treated", visit_id="V1"),
        note("1", "否认高血压病史。", "denies"),
        note("1", "否认糖尿病病史。出院诊断：2型糖尿病。", "corrected"),
        note("1", "否认高血压病。否认结核。结核抗体阴性。考虑高血压可能。", "suspected"),
        note("1", "父亲患高血压，口服氨氯地平。", "son"),
        note("1", "对青霉素、头孢曲松过敏。", "allergic"),
        note("1", "家族史：否认高血压。", "healthy family"),
        note("1", TREATED, "signed a form", note_type="知情同意书"),
        note("1", TREATED, None),
    ]
    run(workspace, dump(tmp_path / "notes.jsonl", *rows))
    who = dict(sql(workspace, "SELECT id, hospital_id FROM crosswalk WHERE kind = 'patient'"))

    def patients(edge, name="高血压"):
        query = f"MATCH (p:Patient)-[:HAD_VISIT]->(:Visit)-[:{edge}]->(:Disease {{name: '{name}'}}) RETURN p.id"
        return [who[patient] for (patient,) in cypher(workspace, query)]

    assert patients("HAS_DISEASE") == ["treated"]
    assert patients("DENIES") == ["denies"]
    assert patients("DENIES", "糖尿病") == []
    assert patients("FAMILY_HISTORY_OF") == ["son"]
    assert patients("SUSPECTS") == patients("DENIES", "结核病") == ["suspected"]
    assert cypher(workspace, "MATCH (:Disease)-[t:TREATED_WITH]->(:Drug) RETURN t.patients, t.mentions") == [(1, 2)]

    ((patient, visit, edge),) = cypher(
        workspace, "MATCH (p:Patient)-[:HAD_VISIT]->(v)-[t:TOOK_DRUG]->() RETURN p, v, t"
    )
    assert (patient["sex"], visit["date"], visit["age"], visit["department"]) == ("M", date(2026, 3, 4), 61, "急诊科")
    (evidence,) = edge.pop("entities")
    assert (edge["noted"], edge["doses"], edge["routes"]) == (date(2026, 3, 5), ["5mg"], ["口服"])
    assert sql(workspace, f"SELECT text FROM entities WHERE id = {evidence}") == [("氨氯地平",)]


def test_a_rerun_changes_nothing(workspace, tmp_path):
    rows = note("1", TREATED), note("2", "头痛。"), note("3", "")
    first = dump(tmp_path / "in" / "a.jsonl", *rows)
    run(workspace, first)

    def everything():
        return [
            sql(workspace, f"SELECT * FROM {table}") for table in ("notes", "entities", "relations", "triple_counts")
        ]

    before, mark = everything(), workspace.graph.mark()
    again = {"notes_read": 3, "notes_unchanged": 2, "notes_rejected": 1}
    assert run(workspace, first) == again
    assert run(workspace, first.rename(tmp_path / "in" / "renamed.jsonl")) == again
    assert run(workspace, dump(tmp_path / "reordered.jsonl", *reversed(rows))) == again
    assert (everything(), workspace.graph.mark()) == (before, mark)


def test_text_is_stored_as_it_came(workspace, tmp_path):
    awkward = ["\"头痛\", '发热'\n\\.\n\\N\t%s :x", "NULL。", "𠮷\x00头痛\ud800"]
    run(workspace, dump(tmp_path / "notes.jsonl", *(note(str(n), text) for n, text in enumerate(awkward))))
    assert texts(workspace) == sorted([*awkward[:2], "𠮷\ufffd头痛\ufffd"])


def test_a_run_that_dies_is_finished_by_the_next(new_workspace, monkeypatch):
    workspace, undisturbed = new_workspace(shard_characters=2000), new_workspace()
    load = stages.LOADING["load_warehouse"]

    def die_on_the_third(workspace, shard):
        if shard.name.endswith("2"):
            raise KeyboardInterrupt
        load(workspace, shard)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setitem(stages.LOADING, "load_warehouse", die_on_the_third)
        run_job(workspace, [SAMPLES])
    finished = len(texts(workspace))
    assert run(workspace, SAMPLES)["notes_unchanged"] == finished > 0
    run(undisturbed, SAMPLES)
    assert graph_facts(workspace) == graph_facts(undisturbed)
