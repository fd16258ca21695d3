import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from extraction.corpora.reading import read_corpus
from tests.stores import dump


def labelled(text, *spans, **fields):
    return {"text": text, "entities": [{"start": s, "end": e, "type": kind} for s, e, kind in spans], **fields}


def test_check_reports_bad_offsets_overlaps_and_what_splits_share(emrkb, tmp_path):
    train = dump(
        tmp_path / "train.jsonl",
        labelled("头痛", (0, 3, "S")),
        labelled("胃癌术后", (0, 2, "D"), (0, 1, "A"), (1, 4, "O"), (0, 2, "S"), patient_id=7),
        labelled("糖尿\n病，查CT", (0, 4, "D")),
    )
    test = dump(tmp_path / "test.jsonl", labelled("糖尿病，查ＣＴ"), labelled("复诊", patient_id="7"))
    findings = [*map(json.loads, emrkb("corpus", "check", train, test, "--json", code=1).out.splitlines())]
    assert {(finding["kind"], Path(finding["place"]).name) for finding in findings} == {
        ("bad label", "train.jsonl, line 1"),
        ("nested spans", "train.jsonl, line 2"),
        ("crossing spans", "train.jsonl, line 2"),
        ("span labelled twice", "train.jsonl, line 2"),
        ("span across sentences", "train.jsonl, line 3"),
        ("shared text", "test.jsonl, line 1"),
        ("shared patient", "test.jsonl, line 2"),
    }
    assert emrkb("corpus", "check", test).err == "Nothing is wrong.\n"


def test_split_keeps_patients_and_texts_together_and_draws_a_tenth(emrkb, tmp_path):
    records = [labelled(f"头痛{n % 190}天", (0, 2, "S"), patient_id=n // 2) for n in range(200)]
    source = dump(tmp_path / "all.jsonl", *records)
    for out in ("a", "b"):
        emrkb("corpus", "split", source, "--out", out, "--second-labelling")
    parts = [Path("a", f"{name}.jsonl") for name in ("train", "dev", "test")]
    assert [len(read_corpus([part])) for part in parts] == pytest.approx([160, 20, 20], abs=4)
    assert sorted(r["text"] for r in read_corpus(parts)) == sorted(r["text"] for r in records)
    assert emrkb("corpus", "check", *parts).err == "Nothing is wrong.\n"
    assert [record["entities"] for record in read_corpus([Path("a/second.jsonl")])] == [[]] * 20
    assert Path("a/test.jsonl").read_bytes() == Path("b/test.jsonl").read_bytes()
    assert "exists" in emrkb("corpus", "split", source, "--out", "a", "--seed", 1, code=1).err


def test_split_unwraps_lines(emrkb, tmp_path):
    source = dump(tmp_path / "all.jsonl", labelled("患\r\n糖尿\n病", (3, 7, "D")))
    assert "too few" in emrkb("corpus", "split", source, "--out", "a", code=1).err
    emrkb("corpus", "split", source, "--out", "a", "--unwrap", "--ratio", "1:0:0")
    assert read_corpus([Path("a/train.jsonl")]) == [labelled("患糖尿病", (1, 4, "D"), relations=[])]


def test_stats_counts_and_charts_each_type_in_each_split(emrkb, tmp_path):
    train = dump(tmp_path / "train.jsonl", *[labelled("头痛", (0, 2, "症状"), (0, 1, "$<b>$"))] * 3)
    test = dump(tmp_path / "test.jsonl", labelled("头痛", (0, 2, "症状")))
    rows = [line.split() for line in emrkb("corpus", "stats", train, test, "--chart", "c.svg").out.splitlines()]
    assert [row[:3] for row in rows[2:4]] == [["症状", "3", "1"], ["$<b>$", "3", "0"]]
    assert {"症状", "$<b>$", "train.jsonl"} <= {
        text.strip() for text in ElementTree.parse("c.svg").getroot().itertext()
    }
