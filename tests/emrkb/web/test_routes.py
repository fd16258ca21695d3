"""The data calls, on both pairs of stores."""

import time

from etl.forgetting import forget_patient
from etl.job import run_job
from tests.emrkb.web.calls import MARKED, TREATED, call, get, id_of
from tests.etl.findings import run_marked
from tests.stores import cypher, dump, note, sql


def wait_for_graph(server, state):
    deadline = time.monotonic() + 30
    while (graph := get(server, "/api/graph"))["state"] != state:
        assert time.monotonic() < deadline, graph
        time.sleep(0.02)
    return graph


def test_browsing_and_verdicts_beside_a_load(workspace, serve, schema, tmp_path):
    run_marked(workspace, schema, note("1", f"𠮷。{MARKED}"), note("2", "无{D-|贫血}。", "P2"))
    run_job(workspace, [dump(tmp_path / "empty.jsonl", *(note(f"e{number}", "") for number in range(3)))])
    server = serve(workspace)

    with workspace.warehouse.writing():  # as a load holds it
        (concept,) = get(server, "/api/concepts?word=贫")
        (triple,) = get(server, f"/api/concepts/{concept['id']}")["triples"]
        path = "/api/triples/sentences?head={head_id}&tail={tail_id}&type={type}".format(**triple)
        (sentence,) = get(server, path)
        assert [sentence["text"][start:end] for start, end in sentence["spans"]] == ["贫血", "顺铂"]
        mentions = get(server, f"/api/concepts/{concept['id']}/sentences")
        assert sorted(own["finding"]["assertion"] for own in mentions) == ["absent", "present"]
        shown = get(server, f"/api/notes/{sentence['note_id']}")
        assert [own["id"] for own in get(server, f"/api/notes?patient={shown['patient_id']}")] == [shown["id"]]
        assert len(get(server, "/api/notes?skip=1")) == len(get(server, "/api/failed-sources")) == 1
        assert sorted(run["notes_rejected"] for run in get(server, "/api/runs")) == [0, 3]
        assert [len(get(server, f"/api/rejects?count=2&skip={skip}")) for skip in (0, 2)] == [2, 1]
        assert len(get(server, "/api/queue?queue=random&count=9")) == 5

    verdict = f"/api/entities/{id_of(workspace, '顺铂')}/verdict", {"accept": False, "queue": "random"}
    with workspace.warehouse.graph_lock():  # as a run holds it
        review = call(server, "POST", *verdict).data["review_id"]
        assert id_of(workspace, "顺铂") is None
        assert (get(server, "/api/graph")["state"], cypher(workspace, TREATED)) == ("updating", [("贫血", "顺铂")])
    wait_for_graph(server, "idle")
    assert cypher(workspace, TREATED) == []
    assert [(own["judged"], own["correct"]) for own in get(server, "/api/precision")] == [(1, 0)]
    assert call(server, "POST", *verdict).status == 409
    assert [call(server, "DELETE", f"/api/reviews/{review}").status for _ in range(2)] == [200, 409]
    wait_for_graph(server, "idle")
    assert cypher(workspace, TREATED) == [("贫血", "顺铂")]

    added = {"start": 0, "end": 1, "type": "Drug"}
    for wrong in ({"end": 999}, {"type": "Herb"}, {"reviewer": "\0"}, {"reviewer": "\ud800"}, {"\ud800": 1}):
        assert call(server, "POST", f"/api/notes/{shown['id']}/entities", added | wrong).status == 422
    assert get(server, "/api/concepts?word=%25") == []
    assert call(server, "GET", f"/api/notes/{10**30}").status == 422
    forget_patient(workspace, "P1")
    for stale in (f"notes/{shown['id']}", f"concepts/{triple['tail_id']}", f"concepts/{10**12}"):
        assert call(server, "GET", f"/api/{stale}").status == 404


def test_a_graph_that_fails_is_tried_again(new_workspace, serve, schema, capfd):
    workspace = new_workspace(load_graph=False)
    run_marked(workspace, schema, note("1", MARKED))
    workspace.settings.load_graph = True
    obstacle = workspace.settings.home / "graph"
    obstacle.touch()
    server = serve(workspace)
    assert get(server, "/api/graph")["state"] == "idle"  # no verdict yet, so the graph is left alone

    call(server, "POST", f"/api/entities/{id_of(workspace, '头痛')}/verdict", {"accept": True, "reviewer": "王"})
    assert "graph" in wait_for_graph(server, "failed")["problem"]
    assert sql(workspace, "SELECT reviewer FROM reviews") == [("王",)]
    obstacle.unlink()
    wait_for_graph(server, "idle")
    assert cypher(workspace, TREATED) == [("贫血", "顺铂")]
    assert capfd.readouterr().err.count("the graph is behind") == 1
