import csv
import json
from datetime import date

import pyarrow as pa
import pytest
from pyarrow import parquet
from python_calamine import CalamineWorkbook

from emrkb import export
from etl.cohort.building import Cohort
from etl.errors import QuestionError
from tests.etl.findings import run_marked
from tests.etl.study import NOTES

TEXTS = ["=1+1", "{=1+1}", "@SUM(1)", "-2+3", "＝1", "http://example.org", "胃癌\n𠮷", "007"]
COHORT = Cohort(pa.table({"=A1": TEXTS, "n": [-1.5, *[None] * 7], "day": [date(2025, 3, 4)] * 8}), {"day": date.min})


@pytest.fixture
def base(new_workspace, schema, tmp_path):
    run_marked(new_workspace(home=tmp_path / "emrkb-data", load_graph=False), schema, *NOTES)


def test_csv_opens_in_a_chinese_excel_and_holds_no_formula(tmp_path):
    about = export.save(COHORT, path := tmp_path / "队列.CSV")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert (header[0], rows[0]) == ("'=A1", ["'=1+1", "-1.5", "2025-03-04"])
    assert [row[0] for row in rows[2:5]] == ["'@SUM(1)", "'-2+3", "'＝1"]
    assert json.loads(about.read_text()) == {"day": "0001-01-01"}
    assert {own.stat().st_mode & 0o777 for own in tmp_path.iterdir()} == {0o600}


def test_xlsx_and_parquet_keep_text_as_text(tmp_path):
    export.save(COHORT, tmp_path / "a.xlsx")
    header, *rows = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert (header[0], [row[0] for row in rows], rows[0][1:]) == ("=A1", TEXTS, [-1.5, date(2025, 3, 4)])
    export.save(COHORT, tmp_path / "a.parquet")
    assert parquet.read_table(tmp_path / "a.parquet") == COHORT.table


def test_a_table_that_excel_would_cut_leaves_the_older_file(tmp_path):
    (path := tmp_path / "a.xlsx").write_text("older")
    with pytest.raises(QuestionError, match="parquet"):
        export.save(Cohort(pa.table({"a": ["长" * 40_000]}), {}), path)
    assert [own.read_text() for own in tmp_path.iterdir()] == ["older"]


def test_cohort(emrkb, base, tmp_path):
    asked = "cohort", "--include", "高血压", "--exclude", "糖尿病", "--variable", "痛风", "--until", "2025-02-01"
    printed = emrkb(*asked, "--format", "jsonl")
    assert [json.loads(line)["patient"] for line in printed.out.splitlines()] == [1, 5]
    assert "Warning: 痛风 matches no name" in printed.err
    assert emrkb(*asked, "--out", "a.parquet").out == ""
    assert json.loads((tmp_path / "a.parquet.json").read_text())["definition"]["until"] == "2025-02-01"
    assert "matches no name" in emrkb("cohort", "--include", "痛风", code=2).err
    assert ".xlsx" in emrkb(*asked, "--out", "a.xls", code=2).err
    assert "folder that exists" in emrkb(*asked, "--out", "no/a.csv", code=2).err


def test_cookbook(emrkb, base):
    assert "treated_then" in emrkb("cookbook").out
    assert "$drug" in emrkb("cookbook", "doses", "--show").out
    answer = emrkb("cookbook", "drugs_taken", "disease=胃癌", "--format", "csv")
    assert answer.out.split() == ["drug,patients", "奥沙利铂,2"]
    assert "贲门癌" in answer.err
    assert "found nothing" in emrkb("cookbook", "timeline", "patient=99").err
    assert "once" in emrkb("cookbook", "drugs_taken", "disease=胃癌", "disease=肺癌", code=2).err
    assert "gives no evidence" in emrkb("cookbook", "timeline", "patient=1", "--sentences", code=2).err
