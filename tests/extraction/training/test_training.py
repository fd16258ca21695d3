from dataclasses import replace
from random import Random
from unittest.mock import patch

import pytest
import torch

from extraction.errors import ExtractionError
from extraction.markup import parse_markup
from extraction.models.folder import WEIGHTS, ModelConfig, ModelFolder
from extraction.models.storage import load_network
from extraction.models.vocabulary import Vocabulary
from extraction.scoring import score
from extraction.training.augmentation import NameSwapper, repunctuate
from extraction.training.calibration import calibrate
from extraction.training.examples import labelled_examples
from extraction.training.making import make_model
from extraction.training.recipe import Recipe
from extraction.training.starting import start_network
from extraction.training.trainer import Trainer
from tests.extraction.tiny import RECORDS, TEXTS, annotate


@pytest.fixture(scope="module")
def recipe(schema):
    return Recipe("joint", schema, RECORDS * 12, RECORDS, {"epochs": 4, "batch_tokens": 128}, base=None, layers=1)


def assert_learnt(model):
    scores = score(RECORDS, annotate(model))
    assert (scores["entities"]["f1"], scores["triples"]["f1"], scores["assertions"]["accuracy"]) == (100, 100, 100)


def test_a_stopped_run_resumes_to_the_same_model(recipe, tmp_path):
    def stop(epoch):
        if epoch.number == 2:
            raise KeyboardInterrupt

    whole = make_model(recipe, tmp_path / "whole", "cpu")
    with pytest.raises(KeyboardInterrupt):
        make_model(recipe, tmp_path / "stopped", "cpu", on_epoch=stop)
    with pytest.raises(ExtractionError, match="other data or options"):
        make_model(replace(recipe, labelled=RECORDS), tmp_path / "stopped", "cpu")
    later = []
    resumed = make_model(recipe, tmp_path / "stopped", "cpu", on_epoch=later.append)

    assert [epoch.number for epoch in later] == [3, 4]
    assert (resumed.path / WEIGHTS).read_bytes() == (whole.path / WEIGHTS).read_bytes()
    assert_learnt(resumed)
    with pytest.raises(ExtractionError, match="already holds a model"):
        make_model(recipe, whole.path, "cpu")


def test_training_stops_when_dev_no_longer_improves_and_keeps_the_best_epoch(schema, tmp_path):
    history = []
    merits = iter([50, 70, 60, 65, 99])
    recipe = Recipe("crf", schema, RECORDS, RECORDS, {"epochs": 9, "patience": 2, "reach": 0})
    with patch.object(Trainer, "_score_on_dev", lambda _: (next(merits), None, None)):
        model = make_model(recipe, tmp_path, "cpu", on_epoch=history.append)
    assert [epoch.number for epoch in history] == [1, 2, 3, 4]
    assert "Kept epoch 2 of 4" in (model.path / "card.md").read_text()


def test_a_student_learns_from_a_transformer_what_it_has_no_labels_for(recipe, tiny_bert, tmp_path):
    quick = {"epochs": 8, "rate": 8e-4, "head_rate": 8e-3, "batch_tokens": 128}
    teacher = make_model(replace(recipe, base=tiny_bert, encoder="transformer", changes=quick), tmp_path / "t", "cpu")
    assert_learnt(teacher)

    lessons = {"labelled": RECORDS[:1], "teacher": teacher, "unlabelled": [*TEXTS, TEXTS[-1]]}
    student = replace(recipe, base=tiny_bert, changes={"epochs": 15, "patience": 15, "batch_tokens": 32}, **lessons)
    assert_learnt(make_model(student, tmp_path / "s", "cpu"))


def test_fine_tuning_the_default_model_learns_a_local_habit_and_keeps_the_rest(schema, tmp_path):
    local = [parse_markup(f"予{{M|{name}}}治疗，无{{S-|发热}}。", schema) for name in ("鿏一号", "鿏二号")]
    recipe = Recipe("joint", schema, local * 8, local, {"epochs": 2}, init=ModelFolder.find("clinical"))
    model = make_model(recipe, tmp_path, "cpu")
    learnt, kept = annotate(model, [local[0]["text"], "否认高血压病史。"])
    assert "鿏" in model.config.vocabulary.characters
    assert score(local[:1], [learnt])["entities"]["f1"] == 100
    assert [(e["text"], e["type"], e["assertion"]) for e in kept["entities"]] == [("高血压", "Disease", "absent")]


def test_other_types_or_another_architecture_start_from_the_encoder(schema, tmp_path):
    default = ModelFolder.find("clinical")
    network = start_network(Recipe("pipeline", schema, RECORDS, RECORDS, init=default))
    own = load_network(default).get_parameter("reader.encoder.convolution.weight")
    assert all(network.get_parameter(f"{part}.encoder.convolution.weight").equal(own) for part in network.READERS)


def test_word2vec_goes_on_from_a_file_of_vectors(schema, tmp_path):
    (tmp_path / "vectors.txt").write_text("3 2\n高 1 0\n癌 0 1\n龘 1 1\n", encoding="utf-8")

    def vector(character, **changes):
        recipe = Recipe("ecrp", schema, RECORDS * 20, RECORDS, changes, base=str(tmp_path / "vectors.txt"))
        torch.manual_seed(0)
        network = start_network(recipe)
        return network.reader.encoder.embedding.weight[network.config.vocabulary.characters.index(character)]

    assert vector("龘").equal(vector("龘", domain_vectors=False))
    assert not vector("高").equal(vector("高", domain_vectors=False))


@pytest.mark.parametrize(
    ("architecture", "fields", "cause"),
    [
        ("bert", {"encoder": "compact"}, "--encoder gives it compact"),
        ("bert", {"init": ModelFolder.find("clinical")}, "--init gives it compact"),
        ("bilstm", {"changes": {"alpha": 0.5}}, "no setting alpha. It has epochs"),
        ("bilstm", {"changes": {"dropout": 1}}, "less than 1"),
        ("bilstm", {"changes": {"hidden": 1.5}}, "whole number"),
        ("ecrp", {"changes": {"attention": "yes"}}, "true or false"),
        ("crf", {"unlabelled": ["头痛"]}, "read only by"),
        ("crf", {"teacher": ModelFolder.find("clinical")}, "must be joint"),
        ("bilstm", {"layers": 3}, "no encoder whose --layers"),
        ("hmm", {"dev": [{"text": "头痛", "entities": [], "relations": []}]}, "--dev hold no entity"),
        ("casrel", {"labelled": [RECORDS[0] | {"relations": []}]}, "the labels hold none"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused_at_once(schema, architecture, fields, cause):
    with pytest.raises(ExtractionError, match=cause):
        Recipe(architecture, schema, **{"labelled": RECORDS, "dev": RECORDS} | fields)


def test_swapped_names_keep_their_labels_and_gain_nested_ones(schema):
    swapper, random = NameSwapper(RECORDS, {"Disease": ["直肠息肉"]}, schema), Random(0)
    varied = [swapper.vary(RECORDS[0], random) for _ in range(200)]
    swapped = next(record for record in varied if record["text"] == "诊为直肠息肉，予氨氯地平5mg，无头痛。")
    assert swapped == parse_markup("诊为{D1|{A|直肠}息肉}，予{M2>1|氨氯地平}{Q>2|5mg}，无{S-|头痛}。", schema) | {
        "relations": swapped["relations"]
    }
    assert {(r["head"], r["type"], r["tail"]) for r in swapped["relations"]} == {
        (0, "LOCATED_AT", 1),
        (0, "TREATED_WITH", 2),
        (2, "HAS_DOSE", 3),
    }


def test_other_punctuation_keeps_the_entities(schema):
    (example,) = labelled_examples(RECORDS[0], schema)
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
