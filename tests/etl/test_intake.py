"""What hospitals export, through the whole job."""

import gzip
import sqlite3
from contextlib import closing

import pytest

from etl.job import run_job
from tests.etl.sources import forms
from tests.stores import dump, note, run, sql, texts, warehouse_facts


@pytest.fixture(autouse=True)
def without_the_graph(monkeypatch):
    """It is a projection of the warehouse, and building it for each of these would only take time."""
    monkeypatch.setenv("EMRKB_LOAD_GRAPH", "false")


@pytest.mark.parametrize("form", [*forms.FORMS, "database", "text folder"])
def test_every_form_gives_the_facts_of_the_clean_file(form, new_workspace, tmp_path):
    rows = forms.ROWS
    if form in forms.FORMS_WITHOUT_SEX_AND_AGE:
        rows = [{name: value for name, value in row.items() if name not in ("sex", "age")} for row in rows]
    if form == "text folder":
        rows = [{"text": row["text"]} for row in rows]
    clean = new_workspace()
    run(clean, forms.clean_csv(tmp_path / "clean", rows))

    if form == "database":
        other = new_workspace(databases=[{"url": forms.sqlite_url(tmp_path, rows), "table": "notes"}])
        run(other)
    else:
        other = new_workspace()
        run(other, forms.FORMS.get(form, forms.text_folder)(tmp_path / "other", rows))
    assert warehouse_facts(other) == warehouse_facts(clean)
    assert len(texts(other)) == len(rows)


def test_a_bad_row_is_rejected_and_the_rest_load(workspace, tmp_path):
    path = dump(
        tmp_path / "notes.jsonl", note("1", "头痛。"), note("2", "发热。", noted_at="昨天"), note("3", "咳嗽。")
    )
    assert run(workspace, path)["notes_rejected"] == 1
    ((source, position, reason),) = sql(workspace, "SELECT source, position, reason FROM rejects")
    assert (source, position) == (str(path), "line 2")
    assert "noted_at" in reason


def test_too_many_rejects_fail_the_run_until_allowed(new_workspace, tmp_path):
    path = dump(tmp_path / "notes.jsonl", *(note(str(n), "头痛。" * (n % 5 > 0)) for n in range(100)))
    workspace = new_workspace()
    for _ in range(2):
        (failure,) = run_job(workspace, [path]).failures
        assert "20 of 100 rows were rejected" in failure.message
    assert len(texts(workspace)) == 80
    assert run(new_workspace(home=workspace.settings.home, max_reject_share=0.2), path)["notes_unchanged"] == 80


def test_a_truncated_file_fails_by_name_and_loads_once_whole(new_workspace, tmp_path):
    workspace, inbox = new_workspace(shard_characters=100), tmp_path / "inbox"
    whole = gzip.compress(dump(tmp_path / "x", *(note(str(n), f"头痛{n * 7919}天。") for n in range(300))).read_bytes())
    dump(inbox / "a.jsonl", note("a", "发热。"))
    cut = forms.write(inbox / "b.jsonl.gz", whole[:-20])
    dump(inbox / "c.jsonl", note("c", "咳嗽。"))
    forms.write(inbox / "scan.pdf", b"%PDF")

    summary = run_job(workspace, [inbox])
    assert [failure.location for failure in summary.failures] == [str(cut)]
    assert [warning.location for warning in summary.warnings] == [str(inbox / "scan.pdf")]
    assert texts(workspace) == ["发热。", "咳嗽。"]
    assert sql(workspace, "SELECT location FROM ledger WHERE state = 'failed'") == [(str(cut),)]

    cut.write_bytes(whole)
    assert run(workspace, inbox)["notes_loaded"] == 300
    assert sql(workspace, "SELECT location FROM ledger WHERE state = 'failed'") == []


def test_a_corrected_mapping_replaces_what_the_file_gave(new_workspace, tmp_path):
    path = dump(
        tmp_path / "notes.jsonl", {"id": "1", "谁": "P1", "text": "头痛。"}, {"id": "2", "谁": "P1", "text": "发热。"}
    )
    first = new_workspace()
    (warning,) = run_job(first, [path]).warnings
    assert "2 notes name no patient" in warning.message

    home = first.settings.home
    assert run_job(new_workspace(home=home, columns={"patient_id": "无此列"}), [path]).failures
    assert texts(first) == ["发热。", "头痛。"]
    assert run(new_workspace(home=home, columns={"patient_id": "谁"}), path)["notes_loaded"] == 2
    assert sql(first, "SELECT count(*), count(DISTINCT patient_id) FROM notes") == [(2, 1)]
    assert run(new_workspace(home=home, columns={"patient_id": "谁"}, encoding="utf-8"), path)["notes_unchanged"] == 2
    assert texts(first) == ["发热。", "头痛。"]


def test_a_database_is_read_from_where_the_last_run_stopped(new_workspace, tmp_path):
    workspace = new_workspace(databases=[{"url": f"sqlite:///{tmp_path}/his.db", "table": "emr"}])
    with closing(sqlite3.connect(tmp_path / "his.db", isolation_level=None)) as his:
        his.execute("CREATE TABLE emr (病案号, 文书编号, 更新时间, 文书内容)")
        his.executemany("INSERT INTO emr VALUES ('P1', ?, ?, '头痛。')", [(n, f"2026-03-0{n}") for n in range(1, 6)])
        assert run(workspace)["notes_loaded"] == 5
        his.execute("UPDATE emr SET 文书内容 = '发热。', 更新时间 = '2026-04-01' WHERE 文书编号 = 1")
    counts = run(workspace)
    assert (counts["notes_read"], counts["notes_loaded"]) == (2, 1)  # the edit, and the row at the watermark
    assert texts(workspace) == ["发热。", *["头痛。"] * 4]

    # Another mapping reads it all again: nothing is doubled, and a row that the hospital has dropped is not lost.
    with closing(sqlite3.connect(tmp_path / "his.db", isolation_level=None)) as his:
        his.execute("DELETE FROM emr WHERE 文书编号 = 1")
    run(new_workspace(**dict(workspace.settings) | {"system": "HIS"}))
    assert texts(workspace) == ["发热。", *["头痛。"] * 4]


def test_one_row_a_section_keeps_its_heading(new_workspace, tmp_path):
    rows = [note("1", "高血压。", 章节名称=section) for section in ("既往史", "家族史")]
    workspace = new_workspace()
    run(workspace, dump(tmp_path / "notes.jsonl", *rows))
    assert sorted(sql(workspace, "SELECT section, assertion FROM entities")) == [
        ("家族史", "family"),
        ("既往史", "present"),
    ]
