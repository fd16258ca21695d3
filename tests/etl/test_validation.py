import pytest

from etl.validation import validate
from tests.etl.findings import as_tables, findings

MARKUP = "{D1|{A|直肠}癌}予{M>1|顺铂}"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"end": 99}, "does not lie in the note"),
        ({"start": 6}, "does not lie in the note"),
        ({"text": "卡铂"}, "not the note's"),
        ({"type": "Herb"}, "no such entity type"),
        ({"assertion": None}, "assertion does not fit"),
        ({"score": float("nan")}, "not a probability"),
        ({}, "duplicate"),
        ({"start": 5, "text": "铂", "type": "Anatomy", "assertion": None, "score": 0.5}, "overlaps"),
        ({"start": 2, "end": 4, "text": "癌予", "score": 0.5}, "overlaps"),
    ],
)
def test_a_bad_entity_is_rejected_with_its_triples_and_the_rest_stay(schema, change, reason):
    text, entities, relations = findings(MARKUP, schema)
    bad_relation = {"head": 0, "tail": 3, "type": "TREATED_WITH", "score": 0.9}
    valid = validate([text], *as_tables([*entities, entities[2] | change], [*relations, bad_relation]), schema)
    assert (valid.entities, valid.relations) == as_tables(entities, relations)
    first, second = valid.rejects["reason"].to_pylist()
    assert reason in first
    assert second == "an end of the triple was rejected"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"head": 2, "tail": 0}, "no such relation"),
        ({"type": "CAUSES"}, "no such relation"),
        ({"tail": 0}, "not two entities"),
        ({}, "duplicate"),
    ],
)
def test_a_bad_triple_is_rejected(schema, change, reason):
    text, entities, relations = findings(MARKUP, schema)
    valid = validate([text], *as_tables(entities, [*relations, relations[1] | change]), schema)
    assert valid.relations.to_pylist() == relations
    assert reason in valid.rejects["reason"][0].as_py()


def test_triples_follow_their_entities_when_an_earlier_one_goes(schema):
    text, entities, relations = findings("{S|痛}" + MARKUP, schema)
    entities[0]["text"] = "疼"
    valid = validate([text], *as_tables(entities, relations), schema)
    assert valid.relations.select(["head", "tail"]).to_pylist() == [{"head": 0, "tail": 1}, {"head": 0, "tail": 2}]
    assert valid.rejects["place"].to_pylist() == ["characters 0-1"]
