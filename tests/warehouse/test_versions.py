"""Which version of a note the stores keep."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from tests.etl.sources import forms
from tests.stores import cypher, dump, graph_facts, note, run, sql, texts, warehouse_facts
from tests.warehouse.dumps import TEXTS, random_dumps


def test_an_edit_and_a_deletion_leave_both_stores(workspace, tmp_path):
    run(workspace, dump(tmp_path / "2026-03-01" / "a.jsonl", note("1", TEXTS[0]), note("2", TEXTS[0], "P2")))
    run(workspace, dump(tmp_path / "2026-03-02" / "a.jsonl", note("1", TEXTS[2])))
    treated = "MATCH (d)-[t:TREATED_WITH]->() RETURN d.name, t.patients ORDER BY d.name"
    assert cypher(workspace, treated) == [("糖尿病", 1), ("高血压", 1)]

    deletion = dump(tmp_path / "2026-03-03" / "a.jsonl", note("2", "", "P2", deleted=True))
    assert run(workspace, deletion) == {"notes_read": 1, "notes_skipped": 1}
    assert cypher(workspace, "MATCH (d:Disease) RETURN d.name") == [("糖尿病",)]
    assert cypher(workspace, "MATCH (p:Patient) RETURN count(p)") == [(1,)]
    assert sorted(sql(workspace, "SELECT name FROM concepts")) == [("二甲双胍",), ("糖尿病",)]

    late = dump(tmp_path / "2026-02-01" / "a.jsonl", note("2", TEXTS[3], "P2"))
    assert run(workspace, late) == {"notes_read": 1, "notes_skipped": 1}


def test_two_exports_that_number_from_one_keep_each_others_notes(new_workspace, tmp_path):
    workspace = new_workspace()
    rows = note("1", TEXTS[0], "P1"), note("1", TEXTS[1], "P2"), note("1", TEXTS[2], None), note("1", TEXTS[3], None)
    run(workspace, *(dump(tmp_path / f"{number}.jsonl", row) for number, row in enumerate(rows)))
    run(new_workspace(home=workspace.settings.home, system="PACS"), dump(tmp_path / "x.jsonl", note("1", TEXTS[4])))
    assert texts(workspace) == sorted(TEXTS)


def test_parts_under_one_id_are_all_kept_even_across_shards(new_workspace, tmp_path):
    workspace = new_workspace(shard_characters=1)
    run(workspace, dump(tmp_path / "2026-03-01" / "a.jsonl", *(note("1", text) for text in TEXTS[:3])))
    assert texts(workspace) == sorted(TEXTS[:3])
    run(workspace, dump(tmp_path / "2026-03-02" / "a.jsonl", *(note("1", text) for text in TEXTS[1:4])))
    assert texts(workspace) == sorted(TEXTS[1:4])


def test_a_replaced_document_stays_replaced(new_workspace, tmp_path):
    workspace, (old, *_) = new_workspace(), forms.ROWS
    replaces = f'<relatedDocument typeCode="RPLC"><parentDocument><id extension="{old["note_id"]}"/>'
    new = forms.cda_document(
        old | {"note_id": "D9", "text": "主诉：头痛"}, f"{replaces}</parentDocument></relatedDocument>"
    )
    assert run(workspace, forms.write(tmp_path / "new.xml", new))["notes_loaded"] == 1
    assert run(workspace, forms.write(tmp_path / "old.xml", forms.cda_document(old)))["notes_skipped"] == 1
    assert texts(workspace) == ["主诉：头痛"]


@pytest.mark.parametrize("seed", range(3))
def test_the_facts_do_not_depend_on_the_order_of_loads(workspace, new_workspace, tmp_path, seed, monkeypatch):
    dumps = random_dumps(tmp_path / "in", seed)
    at_once = new_workspace()
    run(at_once, tmp_path / "in")

    monkeypatch.setattr("warehouse.graph.projection.VISITS_PER_PATCH", 2)
    workspace.settings.shard_characters = 30
    for path in Random(seed).sample(dumps, len(dumps)):
        run(workspace, path)
    assert warehouse_facts(workspace) == warehouse_facts(at_once)
    assert graph_facts(workspace) == graph_facts(at_once)


def test_nor_on_loads_running_side_by_side(workspace, new_workspace, tmp_path):
    dumps = random_dumps(tmp_path / "in", seed=9)
    serial = new_workspace()
    run(serial, tmp_path / "in")

    workers = [new_workspace(**dict(workspace.settings)) for _ in dumps]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, workers, dumps))
    assert graph_facts(workspace) == graph_facts(serial)


def test_an_edit_beats_an_original_with_an_empty_update_time(new_workspace, tmp_path):
    workspace = new_workspace(load_graph=False)
    run(workspace, dump(tmp_path / "2026-03-02" / "a.jsonl", note("1", TEXTS[1], updated_at="2026-03-02 09:00")))
    run(workspace, dump(tmp_path / "copied-today.jsonl", note("1", TEXTS[0], updated_at=None)))
    assert texts(workspace) == [TEXTS[1]]
    run(workspace, dump(tmp_path / "2026-03-02" / "deleted.jsonl", note("1", "", deleted=True)))
    assert texts(workspace) == []


def test_numbers_that_only_look_alike_are_not_one_patient(new_workspace, tmp_path):
    ids = [{"住院号": "10001"}, {"门诊号": "10001"}, {"住院号": "0"}, {"住院号": "0"}]
    workspace = new_workspace(load_graph=False)
    run(workspace, *(dump(tmp_path / f"{n}.jsonl", {"id": "1", "text": TEXTS[n], **own}) for n, own in enumerate(ids)))
    assert sql(workspace, "SELECT count(*), count(DISTINCT patient_id) FROM notes") == [(4, 2)]
