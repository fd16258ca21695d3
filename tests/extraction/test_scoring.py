import numpy as np
import pytest
from seqeval.metrics import classification_report

from extraction.architectures.tagger.tags import decode_tags
from extraction.markup import parse_markup
from extraction.mistakes import find_mistakes
from extraction.scoring import score


def test_scores_strictly_and_by_overlap(schema):
    labelled = parse_markup("诊为{D1|原发性高血压}，予{M2>1|氨氯地平}{Q>2|5mg}，无{S-|头痛}", schema)
    predicted = parse_markup("诊为原发性{D1|高血压}，予{M2>1|氨氯地平}{Q>2|5mg}，{A|无}{S|头痛}", schema)
    scores = score([labelled], [predicted])
    entities, triples = scores["entities"], scores["triples"]
    assert (entities["precision"], entities["recall"], entities["f1"]) == (60, 75, 66.67)
    assert (entities["relaxed_f1"], entities["macro_f1"]) == (88.89, 60)
    assert (triples["f1"], triples["relaxed_f1"], triples["types"]["TREATED_WITH"]["f1"]) == (50, 100, 0)
    assert scores["assertions"] == {"accuracy": 50, "present_precision": 50, "support": 2}


def test_spans_overlap_wherever_they_lie_in_a_long_text(schema):
    labelled = parse_markup("仍有{S|持续性头痛}，{S|咳}嗽。" * 200, schema)
    predicted = parse_markup("仍有持续性头{S|痛}，咳{S|嗽}。" * 200, schema)
    entities = score([labelled], [predicted])["entities"]
    assert (entities["f1"], entities["relaxed_precision"], entities["relaxed_f1"]) == (0, 50, 50)


def test_the_interval_narrows_with_more_notes(schema):
    right, missed = parse_markup("{S|头痛}", schema), parse_markup("头痛", schema)
    few, many = (score([right, right] * n, [right, missed] * n)["entities"]["f1_interval"] for n in (5, 200))
    assert few[0] < many[0] < 66.67 < many[1] < few[1]


def test_nothing_to_score(schema):
    empty = parse_markup("精神可", schema)
    assert score([empty], [empty])["entities"]["f1"] == 0


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_seqeval_on_flat_tags_stray_ones_included(seed):
    names, random = np.array(["O", "B-a", "I-a", "B-b", "I-b", "B-c", "I-c"]), np.random.default_rng(seed)
    true = random.choice(len(names), (30, 20), p=[0.4, 0.1, 0.2, 0.1, 0.1, 0.05, 0.05])
    said = np.where(random.random(true.shape) < 0.2, random.integers(len(names), size=true.shape), true)

    def to_record(tags):
        spans = zip(*decode_tags(tags, np.ones(len(tags)))[:3], strict=True)
        entities = [{"start": start, "end": end, "type": "abc"[kind]} for start, end, kind in spans]
        return {"text": "字" * len(tags), "entities": entities, "relations": []}

    own = score([*map(to_record, true)], [*map(to_record, said)])["entities"]
    theirs = classification_report(names[true].tolist(), names[said].tolist(), output_dict=True)
    assert own["macro_f1"] == pytest.approx(100 * theirs["macro avg"]["f1-score"], abs=0.011)
    for name, figures in {**own["types"], "micro avg": own}.items():
        expected = [100 * theirs[name][figure] for figure in ("precision", "recall", "f1-score")]
        assert [figures["precision"], figures["recall"], figures["f1"]] == pytest.approx(expected, abs=0.006)
        assert figures["support"] == theirs[name]["support"]


def test_nested_and_coordinated_spans_are_also_scored_on_their_own(schema):
    labelled = parse_markup("{S|{A|肝}、{A|脾}肿大}，{S|发热}", schema)
    scores = score([labelled], [parse_markup("{A|肝}、{S|{A|脾}肿大}，{S|发热}", schema)])
    assert scores["nested_entities"] == {"precision": 50, "recall": 66.67, "f1": 57.14, "support": 3}
    assert scores["coordinated_entities"] == {"precision": 0, "recall": 0, "f1": 0, "support": 1}


def test_each_mistake_is_listed_once_with_its_sentence(schema):
    labelled = parse_markup(
        "精神可。{D1|原发性高血压}予{M>1|氨氯地平}。无{S-|头痛}、{S-|咳嗽}。{D|贫血}，食欲可", schema
    )
    predicted = parse_markup("精神可。原发性{D|高血压}予{M|氨氯地平}。无{S|头痛}、咳嗽。{S|贫血}，{S|食欲}可", schema)
    assert [(m.kind, m.labelled, m.predicted, m.sentence) for m in find_mistakes([labelled], [predicted])] == [
        ("boundary", "原发性高血压 (Disease)", "高血压 (Disease)", "原发性高血压予氨氯地平"),
        ("missed triple", "原发性高血压 → 氨氯地平 (TREATED_WITH)", None, "原发性高血压予氨氯地平"),
        ("assertion", "头痛 (Symptom, absent)", "头痛 (Symptom, present)", "无头痛、咳嗽"),
        ("missed", "咳嗽 (Symptom)", None, "无头痛、咳嗽"),
        ("type", "贫血 (Disease)", "贫血 (Symptom)", "贫血，食欲可"),
        ("spurious", None, "食欲 (Symptom)", "贫血，食欲可"),
    ]
