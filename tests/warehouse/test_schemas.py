"""Models with other schemas, alone and side by side."""

import pytest

from etl.facts import graph_schema
from etl.verification import verify
from extraction.schema import Schema
from tests.etl.findings import run_marked
from tests.stores import cypher, graph_facts, note, warehouse_facts
from tests.warehouse.schemas import AWKWARD, AWKWARD_NOTE, TYPES, WORDS
from warehouse.errors import StoreError
from warehouse.graph.schema import quoted
from warehouse.graph.store import update_graph

BARE = Schema.from_dict({"name": "bare", "entities": {"草药": {"mark": "H"}}})
TCM = Schema.load("tcm")


def test_any_name_can_be_loaded_and_asked_for(workspace):
    run_marked(workspace, AWKWARD, AWKWARD_NOTE)
    assert verify(workspace) == []
    for name, word in zip(TYPES, WORDS, strict=True):
        assert cypher(workspace, f"MATCH (n:{quoted(name)}) RETURN n.name") == [(word,)]
        assert cypher(workspace, f"MATCH (:Visit)-[:{quoted(f'HAS_{name}')}]->(n) RETURN n.name") == [(word,)]
    assert cypher(workspace, "MATCH (:疾病和诊断)-[t:预后]->(n:预后) RETURN n.name, t.patients, ':预后'") == [
        ("戊", 1, ":预后")
    ]
    assert cypher(workspace, "MATCH ()-[:HAS_DOSE|has_dose]->(n:test) RETURN n.name") == [("己",)]
    assert cypher(workspace, "MATCH ()-[:has_dose]->(n) RETURN n.name") == [("庚",)]
    assert cypher(workspace, "MATCH (:Visit)-[t]->(:`Lab Test`) RETURN t.values") == [(["乙"],)]


def test_schemas_share_a_base_in_any_order(workspace, new_workspace, schema):
    loads = [
        (BARE, note("bare", "{H|柴胡}", visit_id="V1")),
        (AWKWARD, AWKWARD_NOTE),
        (TCM, note("tcm", "{S|头痛}，证属{Z|肝郁}，治以{P|疏肝}。\n家族史：{Z|阴虚}。", visit_id="V1")),
        (schema, note("clinical", "{S|头痛}，{D|贫血}，予{M1|顺铂}{Q>1|40mg}", visit_id="V1")),
    ]
    other = new_workspace()
    for own, turned in zip(loads, reversed(loads), strict=True):
        run_marked(workspace, *own)
        assert verify(workspace) == []
        run_marked(other, *turned)
    assert warehouse_facts(workspace) == warehouse_facts(other)
    assert cypher(workspace, "MATCH (:Visit)-[h:HAS_SYMPTOM]->(:Symptom) RETURN size(h.entities)") == [(2,)]
    assert cypher(workspace, "MATCH (:Visit)-[:HAS_SYNDROME]->(s) RETURN s.name") == [("肝郁",)]
    assert cypher(workspace, "MATCH (a:Disease), (b:disease) RETURN a.name, b.name") == [("贫血", "辛")]
    assert cypher(workspace, "MATCH (:Visit)-[e]->(n) WHERE e.doses IS NOT NULL RETURN n.name") == [("顺铂",)]
    incremental = graph_facts(workspace)
    update_graph(workspace.graph, workspace.warehouse, rebuild=True)
    assert graph_facts(workspace) == incremental


@pytest.mark.parametrize(
    "parts",
    [
        {"entities": {"A": {"edge": "HAS_CODE"}}},
        {"entities": {"a\\u0060": {}}},
        {"entities": {"A": {}}, "relations": {"ON": {"heads": ["A"], "tails": ["A"], "attribute": "date"}}},
    ],
)
def test_a_name_that_the_graph_cannot_take_is_refused(parts):
    with pytest.raises((ValueError, StoreError), match="choose another"):
        graph_schema(Schema.from_dict({"name": "own", **parts}))
