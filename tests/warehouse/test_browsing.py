"""What the pages ask for."""

from collections import Counter
from random import Random

import pytest
import sqlalchemy as sa

from etl.evidence import find_sentences
from etl.reviewing.reviewer import Reviewer
from etl.terms import concept_name, find_concepts
from tests.etl.findings import run_marked
from tests.stores import note
from warehouse.browsing import find_neighbours, find_triple_mentions
from warehouse.review_queues import least_certain, measure_precision, random_sample


@pytest.fixture
def loaded(workspace, schema):
    workspace.settings.load_graph = False
    marked = [
        "精神可。诊为{D1|胃癌}，予{M>1|希罗达}。",
        "{D1|胃癌}，予{M>1|卡培他滨}、{M>1|顺铂}",
        "{D1|胃癌}拟予{M~>1|卡培他滨}",
    ]
    run_marked(workspace, schema, *(note("1", text, f"P{number}") for number, text in enumerate(marked)))
    return workspace


def test_from_a_word_to_its_triples_and_their_sentences(loaded):
    with loaded.warehouse.reading() as session:
        assert concept_name(session, "Drug", " 希羅達") == "卡培他滨"
        assert [concept.name for concept in find_concepts(session, "希罗达")] == ["卡培他滨"]
        assert find_concepts(session, "癌") == find_concepts(session, "%", within_names=True) == []
        (cancer,) = find_concepts(session, "癌", within_names=True)
        first, second = find_neighbours(session, cancer.id, 5)
        assert [(triple["tail"]["name"], triple["patients"]) for triple in (first, second)] == [
            ("卡培他滨", 2),
            ("顺铂", 1),
        ]
        assert find_neighbours(session, first["tail_id"], 5) == [first]
        _, mention = find_triple_mentions(session, first["head_id"], first["tail_id"], first["type"], 5)
        (sentence,) = find_sentences(session, [mention["tail_id"]]).values()
    assert (sentence.start, sentence.text) == (4, "诊为胃癌，予希罗达。")
    assert sentence.text[sentence.entity_start : sentence.entity_end] == "希罗达"


def test_the_queues_offer_only_what_has_no_verdict(loaded):
    with loaded.warehouse.writing() as session:
        session.execute(sa.text("UPDATE entities SET score = 0.9 - id / 100.0"))
    Reviewer(loaded).judge_entity(7, True)
    with loaded.warehouse.reading() as session:
        assert [row["id"] for row in least_certain(session, "entity", 2)] == [6, 5]
        assert [row["id"] for row in least_certain(session, "entity", 2, "Disease")] == [6, 3]
        assert len(least_certain(session, "relation", 9)) == len(random_sample(session, "relation", 9)) == 4
        drawn = Counter(row["id"] for n in range(120) for row in random_sample(session, "entity", 2, random=Random(n)))
    assert sorted(drawn) == [1, 2, 3, 4, 5, 6]
    assert all(25 <= times <= 55 for times in drawn.values())


def test_a_sample_of_a_rare_type_is_still_full(loaded, monkeypatch):
    monkeypatch.setattr("warehouse.review_queues._MOST_IDS_DRAWN", 2)
    with loaded.warehouse.reading() as session:
        assert sorted(row["id"] for row in random_sample(session, "entity", 5, "Disease")) == [1, 3, 6]


def test_precision_rests_on_the_random_sample_alone(loaded):
    reviewer = Reviewer(loaded)
    for entity in (1, 1, 2, 3):
        reviewer.judge_entity(entity, True, "random")
    reviewer.change_entity(4, "random", assertion="absent")
    reviewer.judge_entity(4, True, "random")  # the corrected one: the model was still wrong
    reviewer.judge_entity(5, False, "least_certain")
    reviewer.undo(reviewer.judge_entity(6, False, "random"))
    reviewer.judge_entity(7, False)
    with loaded.warehouse.reading() as session:
        (measured,) = measure_precision(session)
    assert measured[:5] == (loaded.model_version, "entity", 4, 3, 0.75)
    assert measured[5:] == pytest.approx((0.3006, 0.9544), abs=1e-4)
