"""Each architecture learns a tiny corpus, saves, loads and predicts the same."""

import shutil

import pytest

from extraction.architectures import ARCHITECTURES
from extraction.inference.extractor import Extractor
from extraction.inference.torch_engine import TorchEngine
from extraction.models.folder import ModelFolder
from extraction.models.storage import load_network
from extraction.scoring import score
from extraction.training.making import make_model
from extraction.training.recipe import Recipe
from tests.extraction.tiny import RECORDS, TEXTS, annotate

SMALL = {"hidden": 32, "dropout": 0}
BRISK = {"rate": 1e-3, "head_rate": 1e-2}
CASES = {
    "hmm": {"epochs": 1},
    "crf": {"epochs": 2},
    "bilstm": SMALL | {"rate": 1e-2},
    "bilstm-crf": SMALL | {"rate": 1e-2},
    "bert": BRISK,
    "bert-bilstm": SMALL | {"rate": 1e-2},
    "bert-bilstm-crf": SMALL | BRISK,
    "ecrp": SMALL | {"rate": 1e-2},
    "ecrp with a plain mean": SMALL | {"rate": 1e-2, "end_character": False, "epochs": 14, "patience": 14},
    "ecrp without label embeddings": SMALL | {"rate": 1e-2, "label_embedding": False},
    "ecrp with attention": SMALL | {"rate": 1e-2, "attention": True},
    "ecrp without domain vectors": SMALL | {"rate": 1e-2, "domain_vectors": False},
    "pipeline": BRISK,
    "casrel": BRISK | {"epochs": 8},
    "joint": {"epochs": 4},
}


def test_every_architecture_has_a_case():
    assert CASES.keys() >= ARCHITECTURES.keys()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
@pytest.mark.parametrize("case", CASES)
def test_learns_saves_loads_and_predicts_the_same(case, device, schema, tiny_bert, tmp_path):
    changes = {"epochs": 6, "batch_tokens": 128, "augment": False, "patience": 8} | CASES[case]
    recipe = Recipe(case.split()[0], schema, RECORDS * 12, RECORDS, changes, base=tiny_bert)
    trained = make_model(recipe, tmp_path / "trained", device)
    model = ModelFolder.find(str(shutil.move(trained.path, tmp_path / "moved")))

    predicted = annotate(model)
    scores = score(RECORDS, predicted)
    missed = {kind for kind, own in scores["entities"]["types"].items() if own["f1"] < 100}
    assert missed == ({"Anatomy"} if model.config.family == "tagger" else set())  # flat: the longer span stays
    assert scores["triples"]["f1"] == (100 if model.config.finds_relations else 0)
    assert scores["assertions"]["accuracy"] == 100

    halved = TorchEngine.for_inference(load_network(model), device, workers=2)
    in_pytorch = score(predicted, Extractor(model.config, halved).annotate(TEXTS))
    assert (in_pytorch["entities"]["f1"], in_pytorch["triples"]["f1"]) == (100, scores["triples"]["f1"])

    varied = [*TEXTS[:2], "", "好", "顺铂", "无头痛，" * 120]
    assert annotate(model, varied) == [annotate(model, [text])[0] for text in varied]
    assert {path.suffix for path in model.path.iterdir()} == {".json", ".md", ".onnx", ".png", ".safetensors"}
