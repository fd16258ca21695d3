import json
from pathlib import Path

import pytest

from extraction.markup import parse_markup
from tests.stores import dump, note


def answer(output):
    return [*map(json.loads, output.out.splitlines())]


@pytest.mark.parametrize("architecture", ["crf", "joint"])
def test_a_model_of_a_hospitals_own_types_runs_and_still_knows_a_denial(emrkb, tmp_path, architecture):
    lines = [
        f"{lead}{name}病史|||{len(lead)} {len(lead) + 2} 疾病|||\n"
        for lead in ("有", "否认", "父亲有")
        for name in ("高血压", "糖尿病", "冠心病")
    ]
    lines += ["过敏史：青霉素|||4 6 药物|||\n", "予青霉素|||1 3 药物|||\n"]
    Path("labels.txt").write_text("".join(lines * 6), "gb18030")
    options = "--out", "m", "--base", "none", "--epochs", 3, "--set", "batch_tokens=64", "augment=false"
    assert "Epoch 3" in emrkb("train", architecture, "--train", "labels.txt", "--dev", "labels.txt", *options).err
    assert "`labels.txt`" in Path("m/card.md").read_text()
    assert answer(emrkb("evaluate", "labels.txt", "--model", "m", "--json"))[0]["entities"]["f1"] == 100

    text = "否认高血压病史\n有糖尿病病史\n父亲有冠心病病史\n过敏史：青霉素"
    emrkb("run", dump(tmp_path / "notes.jsonl", note("1", text)), "--model", "m")

    def names(edge, label):
        query = f"MATCH (:Visit)-[:`{edge}`]->(c:`{label}`) RETURN c.name AS name"
        return [row["name"] for row in answer(emrkb("cypher", query, "--format", "jsonl"))]

    assert names("HAS_疾病", "疾病") == ["糖尿病"]
    assert names("DENIES", "疾病") == ["高血压"]
    assert names("FAMILY_HISTORY_OF", "疾病") == ["冠心病"]
    assert names("HAS_药物", "药物") == []


def test_two_labellings_are_compared_on_the_texts_that_both_have(emrkb, tmp_path, schema):
    def labels(name, *markups):
        return dump(tmp_path / name, *(parse_markup(markup, schema) for markup in markups))

    first = labels("first.jsonl", "{S|头痛}伴{S|发热}", "{D|痛风}", "{S|咳嗽}")
    second = labels("second.jsonl", "{S|咳嗽}", "{S|头痛}伴发热")
    (report,) = answer(emrkb("evaluate", first, "--against", second, "--errors", "--json"))
    assert (report["notes"], report["entities"]["f1"]) == (2, 80)
    assert [(error["kind"], error["sentence"]) for error in report["errors"]] == [("missed", "头痛伴发热")]
    assert "头痛伴发热" in emrkb("evaluate", first, "--against", second, "--errors").out
    assert "no text in common" in emrkb("evaluate", first, "--against", labels("c.jsonl", "精神可"), code=1).err


def test_training_says_what_a_flat_tagger_drops(emrkb, tmp_path, schema):
    labels = dump(tmp_path / "labels.jsonl", *[parse_markup("{D|{A|胃}癌}", schema)] * 3)
    assert "drops 3 labels" in emrkb("train", "hmm", "--train", labels, "--dev", labels, "--out", "m").err


def test_mistakes_get_a_message(emrkb):
    Path("labels.txt").write_text("头痛|||0 1 sym|||", "utf-8")
    files = "--train", "labels.txt", "--dev", "labels.txt", "--out", "m"
    assert "choose among hmm" in emrkb("train", "gpt", *files, code=2).err
    assert "no entity type 'sym'" in emrkb("train", "hmm", *files, "--schema", "tcm", code=1).err
    assert "knows none of the labels' types" in emrkb("evaluate", "labels.txt", code=1).err


def test_a_folder_named_as_a_shipped_model_is_not_passed_over(emrkb, tmp_path, schema):
    labels = dump(tmp_path / "labels.jsonl", parse_markup("{S|头痛}", schema))
    emrkb("train", "hmm", "--train", labels, "--dev", labels, "--out", "tcm")
    assert "Write ./tcm" in emrkb("evaluate", labels, "--model", "tcm", code=1).err
    assert answer(emrkb("evaluate", labels, "--model", "./tcm", "--json"))[0]["model"].startswith("clinical-")
