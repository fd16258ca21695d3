"""Uses no fixture, so that `pytest --noconftest` runs it on a GPU machine that lacks the stores' libraries."""

import pytest

from benchmarks import model_only
from benchmarks.prompted import PromptedEngine
from extraction.inference.extractor import Extractor
from extraction.models.folder import ModelFolder

NOTES = ["诊为高血压，予氨氯地平5mg口服。否认糖尿病。", "右下腹痛3天，CT提示急性阑尾炎。"]
TINY = {"model_type": "bert", "hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_both_models_are_timed_beside_the_peer(device, tmp_path):
    races = list(model_only.measure(NOTES, tmp_path, device, TINY, characters=100))
    assert [race.what for race in races] == ["Default model", "BERT `joint`"]
    assert all(race.seconds > 0 and race.peer_seconds > 0 for race in races)


def test_a_prompted_network_leaves_decoding_its_true_work():
    trained = Extractor.open(ModelFolder.find("clinical"), "cpu")
    prompted = Extractor(trained.config, PromptedEngine(trained.engine, None))
    assert [prompted.annotate(NOTES) for _ in range(2)] == [trained.annotate(NOTES)] * 2
