from dataclasses import replace
from random import Random

import pytest
import transformers

from extraction.errors import ExtractionError
from extraction.inference.extractor import Extractor
from extraction.markup import parse_markup
from extraction.models.folder import WEIGHTS, ModelConfig
from extraction.models.vocabulary import Vocabulary
from extraction.scoring import score
from extraction.training.augmentation import NameSwapper, repunctuate
from extraction.training.calibration import calibrate
from extraction.training.examples import labelled_examples
from extraction.training.recipe import Recipe, train_model
from extraction.training.trainer import Schedule

MARKUP = [
    f"诊为{{D1|{disease}}}，予{{M2>1|{drug}}}{{Q>2|5mg}}，无{{S-|{symptom}}}。"
    for disease in ("高血压", "{A|直肠}癌")
    for drug in ("氨氯地平", "顺铂")
    for symptom in ("头痛", "发热")
]


@pytest.fixture(scope="module")
def records(schema):
    return [parse_markup(markup, schema) for markup in MARKUP]


@pytest.fixture(scope="module")
def recipe(schema, records):
    return Recipe(schema, records * 12, records, Schedule(epochs=4, token_budget=128), base=None, layers=1)


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory, records):
    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(records[0]["text"]))]
    transformers.BertTokenizer({token: row for row, token in enumerate(tokens)}).save_pretrained(folder)
    shape = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)
    return str(folder)


def assert_learnt(model, records):
    scores = score(records, Extractor.open(model, "cpu").annotate([record["text"] for record in records]))
    assert (scores["entities"]["f1"], scores["triples"]["f1"], scores["assertions"]["accuracy"]) == (100, 100, 100)


def test_a_stopped_run_resumes_to_the_same_model(recipe, records, tmp_path):
    def stop(epoch):
        if epoch.number == 2:
            raise KeyboardInterrupt

    whole = train_model(recipe, tmp_path / "whole", "cpu")
    with pytest.raises(KeyboardInterrupt):
        train_model(recipe, tmp_path / "stopped", "cpu", on_epoch=stop)
    with pytest.raises(ExtractionError, match="other data or options"):
        train_model(replace(recipe, labelled=records), tmp_path / "stopped", "cpu")
    later = []
    resumed = train_model(recipe, tmp_path / "stopped", "cpu", on_epoch=later.append)

    assert [epoch.number for epoch in later] == [3, 4]
    assert (resumed.path / WEIGHTS).read_bytes() == (whole.path / WEIGHTS).read_bytes()
    assert_learnt(resumed, records)
    with pytest.raises(ExtractionError, match="already holds a model"):
        train_model(recipe, whole.path, "cpu")


def test_a_student_learns_from_a_transformer_what_it_has_no_labels_for(recipe, records, tiny_bert, tmp_path):
    quick = Schedule(epochs=8, pace=8, token_budget=128)
    teacher = train_model(replace(recipe, base=tiny_bert, transformer=True, schedule=quick), tmp_path / "t", "cpu")
    assert_learnt(teacher, records)

    unlabelled = [record["text"] for record in records]
    lessons = {"labelled": records[:1], "teacher": teacher, "unlabelled": unlabelled}
    student = replace(recipe, base=tiny_bert, schedule=Schedule(epochs=15, token_budget=32), **lessons)
    assert_learnt(train_model(student, tmp_path / "s", "cpu"), records)


def test_swapped_names_keep_their_labels_and_gain_nested_ones(schema, records):
    swapper, random = NameSwapper(records, {"Disease": ["直肠息肉"]}, schema), Random(0)
    varied = [swapper.vary(records[0], random) for _ in range(200)]
    swapped = next(record for record in varied if record["text"] == "诊为直肠息肉，予氨氯地平5mg，无头痛。")
    assert swapped == parse_markup("诊为{D1|{A|直肠}息肉}，予{M2>1|氨氯地平}{Q>2|5mg}，无{S-|头痛}。", schema) | {
        "relations": swapped["relations"]
    }
    assert {(r["head"], r["type"], r["tail"]) for r in swapped["relations"]} == {
        (0, "LOCATED_AT", 1),
        (0, "TREATED_WITH", 2),
        (2, "HAS_DOSE", 3),
    }


def test_other_punctuation_keeps_the_entities(schema, records):
    (example,) = labelled_examples(records[0], schema)
    varied = [repunctuate(example, Random(seed)) for seed in range(200)]
    assert len({own.text for own in varied}) > 3
    for own in varied:
        assert [own.text[s:e] for s, e in zip(*own.spans[:2], strict=True)] == ["高血压", "氨氯地平", "5mg", "头痛"]
        assert len(own.boundaries) == len(own.text)


def test_calibration_keeps_unreliable_triples_out_of_the_graph(schema):
    def scored(value):
        record = parse_markup("{D1|胃癌}予{M>1|顺铂}", schema)
        for item in (*record["entities"], *record["relations"]):
            item["score"] = value
        return record

    right, wrong = scored(1), parse_markup("{D|胃癌}予{M|顺铂}", schema)
    labelled = [right] * 95 + [wrong] * 5 + [right] * 60 + [wrong] * 40
    config = calibrate(ModelConfig(schema, {}, Vocabulary("")), labelled, [scored(0.99)] * 100 + [scored(0.9)] * 100)
    assert 0.65 < config.schema.relations["TREATED_WITH"].threshold < 0.96
