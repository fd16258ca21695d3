from extraction.markup import parse_markup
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


def test_the_interval_narrows_with_more_notes(schema):
    right, missed = parse_markup("{S|头痛}", schema), parse_markup("头痛", schema)
    few, many = (score([right, right] * n, [right, missed] * n)["entities"]["f1_interval"] for n in (5, 200))
    assert few[0] < many[0] < 66.67 < many[1] < few[1]


def test_nothing_to_score(schema):
    empty = parse_markup("精神可", schema)
    assert score([empty], [empty])["entities"]["f1"] == 0
