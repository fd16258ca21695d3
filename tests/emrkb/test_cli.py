import csv
import io
import json

import pytest
from rich.cells import cell_len

from etl.reviewing.reviewer import Reviewer
from extraction.markup import parse_markup
from tests.etl.sources.forms import write
from tests.stores import dump, note


def json_lines(output):
    return [json.loads(line) for line in output.out.splitlines()]


def test_run_then_ask(emrkb, tmp_path):
    path = dump(tmp_path / "notes.jsonl", note("1", "诊为高血压，予氨氯地平。"), note("2", "=1+1 [red]\x1b[2J"))
    (summary,) = json_lines(emrkb("run", path, "--json"))
    assert (summary["notes_read"], summary["notes_loaded"], summary["entities"], summary["relations"]) == (2, 2, 2, 1)

    answer = emrkb("cypher", "MATCH (d)-[:TREATED_WITH]->(m) RETURN d.name AS d, m.name AS m", "--format", "jsonl")
    assert json_lines(answer) == [{"d": "高血压", "m": "氨氯地平"}]
    assert "Ladybug" in answer.err

    table = emrkb("sql", "SELECT text, id FROM notes").out
    assert len({cell_len(line) for line in table.splitlines()}) == 1
    assert "=1+1 [red]\ufffd[2J" in table
    _, cell = csv.reader(io.StringIO(emrkb("sql", "SELECT text, -1 FROM notes WHERE id = 2", "--format", "csv").out))
    assert cell == ["'=1+1 [red]\x1b[2J", "-1"]

    (status,) = json_lines(emrkb("status", "--json"))
    assert (status["notes"], status["triples"], status["graph_state"]) == (2, 1, "up to date")
    assert "agrees" in emrkb("verify").out
    assert json_lines(emrkb("reprocess", "--json"))[0]["notes_read"] == 0
    assert "import.args" in emrkb("export-graph", "import").err
    assert "--yes" in emrkb("forget", "P1", code=2).err
    assert "Removed 2 notes" in emrkb("forget", "P1", "--yes").out
    assert "Rebuilt" in emrkb("rebuild-graph").err
    assert "read-only" in emrkb("sql", "DELETE FROM notes", code=1).err


def test_codes_and_synonyms(emrkb, tmp_path):
    table = write(tmp_path / "icd.csv", "编码,名称\nC16.900,胃恶性肿瘤\nJ44.900,慢性阻塞性肺疾病\n".encode("gb18030"))
    pairs = write(tmp_path / "pairs.tsv", "皮革胃\t胃恶性肿瘤\n某病\t无此术语\n")
    assert "codes load" in emrkb("codes", "match", "--type", "Disease", "胃癌", code=2).err
    assert "choose among" in emrkb("codes", "load", table, "--type", "disease", code=2).err
    assert "无此术语" in emrkb("codes", "load", table, "--type", "Disease", "--synonyms", pairs).err
    matches = json_lines(emrkb("codes", "match", "--type", "Disease", "皮革胃", "ｃｏｐｄ", "骨折", ""))
    assert [match["code"] for match in matches] == ["C16.900", "J44.900", None, None]
    assert matches[1] | {"score": 1} == {"name": "ｃｏｐｄ", "code": "J44.900", "term": "慢性阻塞性肺疾病", "score": 1}

    emrkb("run", dump(tmp_path / "notes.jsonl", note("1", "诊为胃癌。")))
    assert "moved" in emrkb("synonyms", "load", write(tmp_path / "own.txt", "[Disease]\n胃部癌症 = 胃癌")).out
    diseases = "cypher", "MATCH ()-[h:HAS_DISEASE]->(d) RETURN d.name AS name, h.codes AS codes", "--format", "jsonl"
    assert json_lines(emrkb(*diseases)) == [{"name": "胃部癌症", "codes": ["C16.900"]}]
    assert all(title in emrkb("status").out for title in ("icd.csv + pairs.tsv", "shipped + own.txt"))
    emrkb("synonyms", "remove")
    emrkb("codes", "remove", "--type", "Disease")
    assert json_lines(emrkb(*diseases)) == [{"name": "胃癌", "codes": None}]


def test_verdicts_give_training_data_and_a_precision(emrkb, tmp_path, new_workspace):
    emrkb("run", dump(tmp_path / "notes.jsonl", note("1", "头痛。"), note("2", "发热。")), "--no-graph")
    assert "nothing from the random sample" in emrkb("reviews", "precision").err
    Reviewer(new_workspace(home=tmp_path / "emrkb-data", load_graph=False)).judge_entity(1, False, "random")
    assert json_lines(emrkb("reviews", "export")) == [{"id": "1", "text": "头痛。", "entities": [], "relations": []}]
    (measured,) = json_lines(emrkb("reviews", "precision", "--format", "jsonl"))
    assert (measured["judged"], measured["precision"], measured["high"]) == (1, 0, 0.7935)

    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
    assert "time limit of 0.1 s" in emrkb("sql", endless, "--timeout", 0.1, code=1).err
    assert "no roles" in emrkb("create-role", "researcher", code=1).err


def test_extract_keeps_order_and_neither_masks_nor_stores(emrkb, tmp_path):
    second = dump(tmp_path / "a.jsonl", note("n2", "电话13812345678，头痛。"))
    first = write(tmp_path / "b.txt", "无发热。")
    records = json_lines(emrkb("extract", first, second))
    assert [record["text"] for record in records] == ["无发热。", "电话13812345678，头痛。"]
    assert records[1]["id"] == "n2"
    assert records[0]["entities"][0] | {"score": 1} == {
        "start": 1,
        "end": 3,
        "type": "Symptom",
        "text": "发热",
        "assertion": "absent",
        "score": 1,
    }
    assert json_lines(emrkb("extract", "--text", "无发热。"))[0]["entities"] == records[0]["entities"]
    assert not (tmp_path / "emrkb-data").exists()


def test_a_dry_run_shows_the_mapping_and_stores_nothing(emrkb, tmp_path):
    path = write(tmp_path / "病历.csv", "病案号,记录时间,描述\n00123,2026/3/4 7:30,头痛3天\n".encode("gb18030"))
    assert "--column text=" in emrkb("run", path, "--dry-run", code=1).err
    shown = emrkb("run", path, "--dry-run", "--column", "text=描述").out
    assert all(part in shown for part in ("patient_id", "病案号", "00123", "2026-03-04 07:30:00", "头痛3天"))
    assert not (tmp_path / "emrkb-data").exists()


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["run"], 2, "name a file"),
        (["run", "missing.csv"], 2, "does not exist"),
        (["run", ".", "--column", "text"], 2, "--column"),
        (["run", ".", "--column", "colour=x"], 2, "colour"),
        (["run", ".", "--model", "nowhere"], 1, "is no model"),
        (["run", "."], 1, "no file"),
        (["extract"], 2, "--text"),
        (["extract", "--text", "头痛", "--device", "cuda:99"], 1, "cuda:99"),
        (["sql", "SELECT 1"], 1, "no knowledge base"),
        (["cypher", "RETURN 1"], 1, "no knowledge base"),
    ],
)
def test_mistakes_get_a_message_and_an_exit_code(emrkb, arguments, code, cause):
    output = emrkb(*arguments, code=code)
    assert cause in output.err
    assert output.out == ""


def test_status_shows_a_gap_in_the_archive(emrkb, tmp_path):
    months = ["2025-12", "2025-12", "2026-02"]
    rows = [note(str(n), "头痛。", noted_at=f"{month}-01", department="内科") for n, month in enumerate(months)]
    emrkb("run", dump(tmp_path / "2026-03-04" / "a.jsonl", *rows), "--no-graph", "--since", "2026-03-04")
    (status,) = json_lines(emrkb("status", "--json"))
    assert status["notes_by_month"] == {"2025-12": {"内科": 2}, "2026-01": {}, "2026-02": {"内科": 1}}
    assert status["graph_state"] == "behind the warehouse"
    assert "2026-01" in emrkb("status").out


def test_status_does_not_make_an_empty_folder_answer_queries(emrkb):
    assert json_lines(emrkb("status", "--json"))[0]["notes"] == 0
    assert "no knowledge base" in emrkb("sql", "SELECT count(*) FROM notes", code=1).err


def test_a_failed_file_is_named_by_run_and_status(emrkb, tmp_path):
    path = write(tmp_path / "broken.xlsx", b"PK")
    assert "broken.xlsx" in emrkb("run", path, code=1).err
    assert "broken.xlsx" in emrkb("status").out


def test_a_model_with_its_own_schema_is_trained_scored_and_run(emrkb, tmp_path, schema):
    own = write(tmp_path / "herbs.toml", 'name = "herbs"\n[entities]\n"草药" = { edge = "TOOK_HERB" }')
    record = parse_markup("方用{M|柴胡}、{M|白术}。", schema)
    record["entities"] = [{"start": e["start"], "end": e["end"], "type": "草药"} for e in record["entities"]]
    labels = dump(tmp_path / "labels.jsonl", *[record] * 20)
    settings = "--schema", own, "--base", "none", "--layers", 1, "--epochs", 2, "--set", "batch_tokens=32"
    assert "Epoch 2" in emrkb("train", "joint", "--train", labels, labels, "--dev", labels, "--out", "m", *settings).err

    (scores,) = json_lines(emrkb("evaluate", labels, "--model", "m", "--json"))
    assert scores["entities"]["f1"] == 100
    assert "草药" in emrkb("evaluate", labels, "--model", "m").out
    emrkb("run", labels, "--model", "m")
    answer = emrkb("cypher", "MATCH (:Visit)-[:TOOK_HERB]->(h:草药) RETURN count(h) AS n", "--format", "jsonl")
    assert json_lines(answer) == [{"n": 2}]
