import json

import pytest

from extraction.corpora.reading import read_corpus
from extraction.errors import ExtractionError

HEADACHE = {"start": 0, "end": 2, "type": "Symptom"}


def test_reads_a_file_as_windows_saves_it(tmp_path, schema):
    path = tmp_path / "labels.jsonl"
    path.write_bytes(f"\ufeff{json.dumps({'text': '头痛', 'entities': [HEADACHE]})}\r\n\r\n".encode())
    assert read_corpus([path], schema) == [{"text": "头痛", "entities": [HEADACHE], "relations": []}]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "'entities' is missing"),
        ({"entities": [HEADACHE | {"end": 3}]}, "does not lie in the text"),
        ({"entities": [HEADACHE | {"end": 1, "text": "头痛"}]}, "exclusive"),
        ({"entities": [HEADACHE | {"type": "症状"}]}, "no entity type '症状'"),
        ({"entities": [HEADACHE | {"assertion": "no"}]}, "an assertion is one of"),
        ({"entities": [HEADACHE], "relations": [{"head": 0, "tail": 1, "type": "X"}]}, "positions in"),
        ({"entities": [HEADACHE], "relations": [{"head": 0, "tail": 0, "type": "HAS_DOSE"}]}, "no relation"),
    ],
)
def test_names_the_line_and_cause_of_a_bad_label(tmp_path, schema, fields, cause):
    path = tmp_path / "labels.jsonl"
    path.write_text(f"\n{json.dumps({'text': '头痛', **fields})}")
    with pytest.raises(ExtractionError, match=f"line 2: .*{cause}"):
        read_corpus([path], schema)


CMEEE = '[\n{"text": "予顺铂 5mg",\n"entities": [{"start_idx": 1, "end_idx": %d, "type": "药物", "entity": "顺铂"}]}]'
LAYOUTS = {
    "ours.jsonl": '{"text": "予顺铂 5mg", "entities": [{"start": 1, "end": 3, "type": "药物"}]}\n',
    "yidu.txt": '{"originalText": "予顺铂 5mg", "entities": [{"start_pos": 1, "end_pos": 3, "label_type": "药物"}]}\n',
    "cmeee.txt": "予顺铂 5mg|||1    2    药物|||\n",
    "cmeee-1.json": CMEEE % 2,
    "cmeee-2.json": CMEEE % 3,
    "bio.train": "予 O\n顺 B-药物\n铂 I-药物\n  O\n5 O\nm O\ng O\n\n",
    "bioes.tsv": "-DOCSTART- O\n\n予\tO\n顺\tB-药物\n铂\tE-药物\n \tO\n5mg\tm\tO\n",
}


def spans(record):
    return [(record["text"][e["start"] : e["end"]], e["type"]) for e in record["entities"]]


def triples(record):
    return [
        (record["entities"][r["head"]]["start"], r["type"], record["entities"][r["tail"]]["start"])
        for r in record["relations"]
    ]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("gb18030", "\r\n"), ("utf-16", "\r")]
)
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_record(tmp_path, name, encoding, newline):
    (tmp_path / name).write_text(LAYOUTS[name], encoding, newline=newline)
    (record,) = read_corpus([tmp_path / name])
    assert (record["text"], spans(record)) == ("予顺铂 5mg", [("顺铂", "药物")])


def test_a_stray_or_mismatched_inside_tag_starts_a_new_entity(tmp_path):
    (tmp_path / "a").write_text("头 I-S\n痛 I-S\n胃 I-D\n炎 I-D\n癌 B-D\n\n\n咳 S-S\n喘 I-S\n", "utf-8")
    assert [*map(spans, read_corpus([tmp_path / "a"]))] == [
        [("头痛", "S"), ("胃炎", "D"), ("癌", "D")],
        [("咳", "S"), ("喘", "S")],
    ]


def test_a_cmeee_line_may_start_with_a_bracket_and_have_no_labels(tmp_path):
    (tmp_path / "a").write_text("[1]概述|||\n|头痛|||1    2    sym|||\n", "utf-8")
    assert [*map(spans, read_corpus([tmp_path / "a"]))] == [[], [("头痛", "sym")]]


def test_cmeie_labels_every_mention_and_relates_the_nearest(tmp_path):
    triple = {"subject": "痛风", "subject_type": "疾病", "predicate": "药物治疗"}
    triple |= {"object": {"@value": "别嘌醇"}, "object_type": {"@value": "药物"}}
    (tmp_path / "a.json").write_text(json.dumps({"text": "痛风@反复发作的痛风可用别嘌醇", "spo_list": [triple]}))
    (record,) = read_corpus([tmp_path / "a.json"])
    assert spans(record) == [("痛风", "疾病"), ("痛风", "疾病"), ("别嘌醇", "药物")]
    assert triples(record) == [(8, "药物治疗", 12)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_brat_with_a_span_across_lines_whatever_became_of_its_line_ends(tmp_path, newline):
    labels = "T1\tDisease 0 2;3 4\t糖尿 病\nT2\tDrug 6 9\t胰岛素\nR1\tTreats Arg1:T2 Arg2:T1\t\n"
    labels += "A1\tNegation T2 true\nA2\tNegation T1 false\n#1\tNote T1\tx\n"
    (tmp_path / "a.txt").write_text("糖尿\n病未用胰岛素", "utf-8", newline=newline)
    (tmp_path / "a.ann").write_text(labels, "utf-8", newline=newline)
    (record,) = read_corpus([tmp_path])
    assert spans(record) == [("糖尿\n病", "Disease"), ("胰岛素", "Drug")]
    assert triples(record) == [(6, "Treats", 0)]
    assert [entity["assertion"] for entity in record["entities"]] == ["present", "absent"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.ann": "T1\tD 0 2\t头痛"}, "a.txt is not beside it"),
        ({"a.ann": "T1\tD 0 3\t头痛", "a.txt": "头痛。"}, "point at other text"),
        ({"a.ann": "T1 D 0 2 头痛", "a.txt": "头痛。"}, "line 1 is not an entity"),
        ({"a.ann": "R1\tX Arg1:T1 Arg2:T2", "a.txt": "头痛。"}, "names T1"),
        ({"a": "头 B-S\n痛\n"}, "line 2 is not a character and its tag"),
        ({"a": "头痛|||0 x sym|||"}, "does not end as"),
        ({"a": '[{"text": "头痛"'}, "not whole JSON"),
        ({"a": "头痛两天。"}, "is not JSON, CMeEE"),
        ({"a": ""}, "hold no records"),
    ],
)
def test_says_why_a_file_cannot_be_read(tmp_path, files, cause):
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(ExtractionError, match=cause):
        read_corpus([tmp_path / next(iter(files))])


def test_only_a_rare_bad_record_is_left_out_and_it_is_named(tmp_path):
    path, warnings = tmp_path / "a.txt", []
    path.write_text("头痛|||0 1 sym|||\n" * 60 + "头痛|||1 0 sym|||\n", "utf-8")
    assert len(read_corpus([path], warn=warnings.append)) == 60
    assert warnings == [f"{path}, line 61: the span 1:1 is empty. This record is left out."]
    path.write_text("头痛|||0 1 sym|||\n" * 6 + "头痛|||1 0 sym|||\n", "utf-8")
    with pytest.raises(ExtractionError, match="line 7"):
        read_corpus([path], warn=warnings.append)


def test_json_that_ends_like_a_tag_is_still_json(tmp_path):
    (tmp_path / "a").write_text('{"text": "CK(+), S-100' + "阳性" * 200 + '", "entities": []}', "utf-8")
    assert read_corpus([tmp_path / "a"])[0]["text"].startswith("CK")
