import csv
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.errors import ExtractionError
from extraction.inference.batching import plan_batches
from extraction.inference.extractor import Extractor
from extraction.inference.threads import map_ahead
from extraction.inference.torch_engine import TorchEngine
from extraction.models.folder import ModelFolder
from extraction.models.storage import load_network
from extraction.scoring import score
from extraction.text.cleaning import clean
from extraction.text.sentences import split_notes
from tests.stores import SAMPLES

SHIPPED = ModelFolder.find("clinical")
with (SAMPLES / "notes.csv").open(encoding="utf-8") as file:
    NOTES = [row["text"] for row in csv.DictReader(file)]

ODD = [
    "\u200b",
    "\x04",
    "\ufeff",
    "𠮷",
    "👩‍⚕️",
    "e\u0301",
    "Ⅲ",
    "㎎",
    "İ",
    "ﷺ",
    "&gt;",
    "<br>",
    "<b>",
    "  ",
    "\r\n",
    "。",
]
MEDICAL = ["诊为高血压", "予氨氯地平５ｍｇ口服", "無發熱", "右下", "腹痛", "，"]


def found(record):
    return {(entity["text"], entity["type"], entity.get("assertion")) for entity in record["entities"]}


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(ODD + MEDICAL) | st.text(max_size=2), max_size=12), max_size=3))
def test_offsets_are_the_sources(extractor, notes):
    texts = ["".join(parts) for parts in notes]
    for entity in extractor.extract(split_notes(texts), texts).entities.to_pylist():
        assert texts[entity["note"]][entity["start"] : entity["end"]] == entity["text"]
        assert entity["name"] in clean(entity["text"]).text  # what the model saw is what the offsets point at


def test_odd_characters_before_and_inside_an_entity_do_not_move_it(extractor):
    (record,) = extractor.annotate(["𠮷👩‍⚕️Ⅲ&gt;。<p>诊为高\u200b血壓，予氨氯地平５ｍｇ口服</p>"])
    assert found(record) >= {("高\u200b血壓", "Disease", "present"), ("５ｍｇ", "Dose", None)}


@pytest.mark.parametrize("filler", ["患者精神可，饮食睡眠可，", "患者精神可饮食睡眠可"])
def test_a_diagnosis_at_the_end_of_a_run_on_note_is_found(extractor, filler):
    text = (filler * 2000)[:20_000] + "诊断为急性胰腺炎"
    (record,) = extractor.annotate([text])
    assert [(e["text"], e["end"]) for e in record["entities"] if e["type"] == "Disease"] == [("急性胰腺炎", len(text))]


def test_windows_find_each_entity_and_relation_once(extractor):
    (record,) = extractor.annotate(["予氨氯地平5mg口服，" * 150])
    assert [entity["text"] for entity in record["entities"]] == ["氨氯地平", "5mg", "口服"] * 150
    doses = {(r["head"], r["tail"]) for r in record["relations"] if r["type"] == "HAS_DOSE"}
    assert doses >= {(drug, drug + 1) for drug in range(0, 450, 3)}
    assert len({(r["head"], r["tail"]) for r in record["relations"]}) == len(record["relations"])


@pytest.mark.parametrize("lead", range(20, 36, 3))
def test_a_cue_keeps_its_scope_across_a_window(extractor, lead):
    denied = "高血压、糖尿病、冠心病、脑梗死、慢性肾炎、肺结核、乙型肝炎、支气管哮喘、类风湿关节炎、癫痫、痛风"
    filler = "患者精神可饮食睡眠可"
    (record,) = extractor.annotate([f"{filler * lead}否认{denied}病史{filler * 20}"])
    assert {(name, "Disease", "absent") for name in denied.split("、")[-3:]} <= found(record)
    assert {entity["assertion"] for entity in record["entities"] if entity["type"] == "Disease"} == {"absent"}


def test_a_result_does_not_depend_on_its_batch(extractor):
    assert extractor.annotate(NOTES) == [extractor.annotate([text])[0] for text in NOTES]


@pytest.mark.parametrize("token_budget", [1, 700])
def test_not_a_bit_of_a_sentences_logits_depends_on_its_batch(extractor, token_budget):
    def logits(texts):
        return extractor.engine.read(SHIPPED.config.vocabulary.encode(texts))[1]

    texts = sorted(split_notes(NOTES)["text"].to_pylist()[::5], key=len, reverse=True)
    batches = plan_batches(np.array([len(text) + 2 for text in texts]), token_budget)
    assert np.array_equal(logits(texts), np.concatenate([logits([texts[row] for row in rows]) for rows in batches]))


def test_a_repeated_sentence_is_read_once_and_still_answers_to_its_section(extractor, monkeypatch):
    texts = [
        "现病史：\n有高血压，予氨氯地平5mg。头痛。",
        "家族史：\n有高血压，予氨氯地平5mg。",
        "头痛。头痛。",
        *NOTES[:3] * 2,
    ]
    each_time = Extractor(SHIPPED.config, extractor.engine, reuse_repeats=False).annotate(texts)
    read, batches = extractor.engine.read, []
    monkeypatch.setattr(extractor.engine, "read", lambda batch: batches.append(batch) or read(batch))
    assert extractor.annotate(texts) == each_time
    assert sum(len(batch.lengths) for batch in batches) == len(set(split_notes(texts)["text"].to_pylist()))
    assert [record["entities"][0]["assertion"] for record in each_time[:2]] == ["present", "family"]


def test_threads_can_share_an_extractor(extractor):
    assert [record for (record,) in map_ahead(extractor.annotate, zip(NOTES), 4)] == extractor.annotate(NOTES)


def test_nothing_in_nothing_out(extractor):
    assert extractor.annotate([]) == []
    assert [record["entities"] for record in extractor.annotate(["", " ", "。", "好"])] == [[]] * 4


def test_batches_keep_to_the_budget_and_hold_every_sentence():
    lengths = np.random.default_rng(0).integers(3, 300, 500)
    batches = plan_batches(lengths, token_budget=256)
    assert sorted(np.concatenate(batches)) == list(range(500))
    assert all(len(rows) == 1 or len(rows) * lengths[rows].max() <= 256 for rows in batches)


def test_short_sentences_are_not_padded_to_a_long_one_unless_another_batch_costs_more():
    lengths = np.array([200, 20, 21, 22])
    assert [rows.tolist() for rows in plan_batches(lengths, 4096, overhead=6)] == [[0], [3, 2, 1]]
    assert len(plan_batches(lengths, 4096, overhead=60)) == 1


def assert_agrees(engine, extractor):
    scores = score(extractor.annotate(NOTES), Extractor(SHIPPED.config, engine).annotate(NOTES))
    assert scores["entities"]["f1"] > 99
    assert scores["triples"]["f1"] > 97
    assert scores["assertions"]["accuracy"] > 99.5


@pytest.mark.parametrize("precision", [None, torch.bfloat16])
def test_pytorch_agrees_with_onnx_runtime(extractor, precision):
    assert_agrees(TorchEngine(load_network(SHIPPED), precision), extractor)


def test_the_gpus_engine_agrees_when_run_on_the_cpu(extractor):
    assert_agrees(TorchEngine.for_inference(load_network(SHIPPED), "cpu", workers=2), extractor)


def engine_with_memory_for(tokens):
    def refuse_more(_, inputs):
        if inputs[0].numel() > tokens:
            raise torch.OutOfMemoryError

    network = load_network(SHIPPED)
    network.reader.register_forward_pre_hook(refuse_more)
    return TorchEngine(network)


def test_a_batch_is_halved_when_memory_runs_out(extractor):
    engine = engine_with_memory_for(400)
    assert_agrees(engine, extractor)
    assert engine.token_budget <= 400


def test_a_small_batch_that_fails_leaves_the_budget_alone():
    engine = engine_with_memory_for(5)
    assert len(Extractor(SHIPPED.config, engine).annotate(["头痛。发热。"])[0]["entities"]) == 2
    assert engine.token_budget == 2048


def test_a_sentence_that_cannot_fit_is_an_error():
    with pytest.raises(ExtractionError, match="does not fit"):
        Extractor(SHIPPED.config, engine_with_memory_for(2)).annotate(["头痛。发热。"])


def test_the_cpu_path_does_without_the_heavy_libraries():
    script = """
import sys
from extraction.inference.extractor import Extractor, ModelFolder
Extractor.open(ModelFolder.find("clinical"), "cpu").annotate(["头痛"])
print(sorted({"torch", "transformers", "sqlalchemy", "pydantic"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_the_shipped_model_is_small():
    assert sum(file.stat().st_size for file in SHIPPED.path.iterdir()) <= 20_000_000
