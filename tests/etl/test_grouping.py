"""Synonyms, whenever they are loaded."""

import pytest

from etl import grouping
from etl.forgetting import forget_patient
from etl.grouping import load_synonyms
from etl.sources import SourceError
from etl.stages import load_graph
from etl.verification import verify
from tests.etl.findings import run_marked
from tests.etl.sources.forms import write
from tests.stores import cypher, graph_facts, note, sql, warehouse_facts

OWN = "[Drug]\n甲药 = 乙药, 丙药\n[Anatomy]\n甲部 = 乙部\n"
NOTES = [
    note("1", "{D1|胃癌}予{M>1|甲药}，后予{M>1|乙药}、{M>1|希罗达}。", "P1"),
    note("1", "{A1|乙部}见{D2>1|胃癌}，予{M>2|丙药}、{M>2|卡培他滨}。", "P2"),
]
TREATED = "MATCH ()-[t:TREATED_WITH]->(m) RETURN m.name, t.patients, t.mentions"


def facts(workspace):
    load_graph(workspace)
    assert verify(workspace) == []
    return warehouse_facts(workspace), graph_facts(workspace)


def test_it_is_all_one_whether_synonyms_come_before_or_after_the_notes(workspace, new_workspace, schema, tmp_path):
    own, before = write(tmp_path / "own.txt", OWN.encode("gb18030")), new_workspace()
    load_synonyms(before.warehouse, [own])
    run_marked(workspace, schema, *NOTES)
    shipped_alone, versions = facts(workspace), sql(workspace, "SELECT version, title FROM vocabularies")

    assert load_synonyms(workspace.warehouse, [own]) == 3
    own.unlink()  # as on a worker that never had it
    run_marked(before, schema, *NOTES)
    assert facts(workspace) == facts(before)
    assert sorted(cypher(workspace, TREATED)) == [("卡培他滨", 2, 2), ("甲药", 2, 3)]
    assert cypher(workspace, "MATCH ()-[h:HAS_DISEASE]->() WHERE h.sites IS NOT NULL RETURN h.sites") == [(["甲部"],)]
    assert sql(workspace, "SELECT title FROM vocabularies WHERE version <> :old", old=versions[0][0]) == [
        ("shipped + own.txt",)
    ]

    load_synonyms(workspace.warehouse, [])
    assert (facts(workspace), sql(workspace, "SELECT version, title FROM vocabularies")) == (shipped_alone, versions)


def test_a_run_brings_in_the_synonyms_of_an_upgrade(new_workspace, schema, tmp_path, monkeypatch, request):
    workspace = new_workspace()
    run_marked(workspace, schema, *NOTES)
    monkeypatch.setattr("etl.naming.synonyms.SHIPPED", write(tmp_path / "newer.txt", OWN))
    grouping._parse.cache_clear()
    request.addfinalizer(grouping._parse.cache_clear)
    assert "synonyms" in verify(workspace)[0]
    assert run_marked(workspace, schema, *NOTES)["notes_unchanged"] == 2
    assert ("甲药", 2, 3) in cypher(workspace, TREATED)
    assert verify(workspace) == []


def test_a_synonym_does_not_hide_that_a_denial_is_contradicted(new_workspace, schema, tmp_path):
    workspace = new_workspace()
    load_synonyms(workspace.warehouse, [write(tmp_path / "own.txt", "[Disease]\n某种肝炎 = 某肝")])
    run_marked(workspace, schema, note("1", "否认{D-|某肝}。诊为{D|慢性某肝}。"), note("2", "否认{D-|某肝}。", "P2"))
    assert cypher(workspace, "MATCH ()-[:DENIES]->(d) RETURN d.name") == [("某种肝炎",)]


def test_forgetting_takes_a_patients_spellings_and_leaves_the_concept_to_others(new_workspace, schema):
    workspace = new_workspace()
    run_marked(workspace, schema, *NOTES)
    forget_patient(workspace, "P2")
    assert ("卡培他滨", 1, 1) in cypher(workspace, TREATED)
    assert "乙部" not in repr(sql(workspace, "SELECT * FROM concept_names"))
    assert verify(workspace) == []


def test_a_bad_file_is_named_and_changes_nothing(new_workspace, tmp_path):
    workspace, bad = new_workspace(), write(tmp_path / "bad.txt", "甲药, 乙药")
    load_synonyms(workspace.warehouse, [write(tmp_path / "own.txt", OWN)])
    with pytest.raises(SourceError, match="line 1") as raised:
        load_synonyms(workspace.warehouse, [bad])
    assert raised.value.path == bad
    assert sql(workspace, "SELECT name FROM synonym_files") == [("own.txt",)]
