import json
import subprocess
import sys
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

import emrkb
from emrkb.parameters import plain
from etl.errors import QuestionError
from tests.etl.findings import run_marked
from tests.etl.study import NOTES
from warehouse.errors import StoreError


@pytest.fixture
def home(new_workspace, schema):
    run_marked(workspace := new_workspace(load_graph=False), schema, *NOTES)
    return workspace.settings.home


def test_importing_costs_nothing():
    heavy = "{'numpy', 'pandas', 'pyarrow', 'pydantic', 'sqlalchemy', 'typer', 'etl'}"
    script = f"import sys, emrkb; sys.exit(str({heavy} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == "set()\n"


def test_extract(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = emrkb.extract(pd.Series(["否认高血压。", ""], index=[7, 3]), device="cpu")
    assert [[(e["text"], e["assertion"]) for e in own["entities"]] for own in records] == [[("高血压", "absent")], []]
    assert emrkb.extract("否认高血压。", device="cpu") == records[:1]
    assert emrkb.extract([], device="cpu") == list(tmp_path.iterdir()) == []
    with pytest.raises(TypeError, match="Text 1 is a float"):
        emrkb.extract(["头痛", float("nan")])


def test_queries(home):
    visits = emrkb.sql("SELECT patient_id FROM notes WHERE visit_id IN :ids ORDER BY id", {"ids": [1, 8]}, home=home)
    assert (visits["patient_id"].dtype, visits["patient_id"].tolist()) == ("Int64", [1, pd.NA])
    assert list(emrkb.sql("SELECT id, type FROM entities WHERE id = 0", home=home).columns) == ["id", "type"]
    with pytest.raises(StoreError, match="read-only"):
        emrkb.sql("DELETE FROM notes", home=home)
    days = emrkb.cypher("MATCH (v:Visit) WHERE v.id = $id RETURN v.date AS day", {"id": 1}, home=home)
    assert days.to_dict("records") == [{"day": date(2024, 3, 10)}]

    assert "doses" in emrkb.cookbook()["query"].tolist()
    with pytest.warns(UserWarning, match="痛风"):
        drugs = emrkb.cookbook("drugs_taken", {"disease": ["贲门癌", "痛风"], "limit": 1}, home=home)
    assert drugs.to_dict("records") == [{"drug": "奥沙利铂", "patients": 1}]
    assert drugs.attrs["terms"] == {"贲门癌,痛风": {"names": ["贲门癌"]}}


def test_plain_values():
    given = [np.int32(1), np.float32(12.6), np.True_, np.str_("胃癌"), np.array(2), {"in": (np.int64(3),)}, {2, 1}]
    assert repr(plain(given)) == "[1, 12.6, True, '胃癌', 2, {'in': [3]}, [1, 2]]"
    assert plain(pd.Series([1, None], dtype="Int64")) == [1, None]
    days = [np.datetime64("2025-01-02"), np.datetime64("2025-01-02", "ns"), pd.Timestamp("2025-01-02"), pd.NaT]
    assert repr(plain(days)) == repr([date(2025, 1, 2), datetime(2025, 1, 2), datetime(2025, 1, 2), None])
    with pytest.raises(QuestionError, match="one column"):
        plain(pd.DataFrame({"id": [1]}))


def test_an_answer_serves_as_a_parameter(home):
    ids = emrkb.sql("SELECT DISTINCT patient_id AS id FROM notes WHERE patient_id < 3 ORDER BY id", home=home)["id"]
    assert len(emrkb.sql("SELECT id FROM notes WHERE patient_id = :id", {"id": ids[0]}, home=home)) == 2
    assert len(emrkb.cypher("MATCH (p:Patient {id: $id}) RETURN p.id", {"id": ids[0]}, home=home)) == 1
    for own in (ids, ids.to_numpy(), [*ids.to_numpy()], {*ids.to_numpy()}):
        assert len(emrkb.sql("SELECT id FROM notes WHERE patient_id IN :ids", {"ids": own}, home=home)) == 3
        assert len(emrkb.cypher("MATCH (p:Patient) WHERE p.id IN $ids RETURN p.id", {"ids": own}, home=home)) == 2

    names, day = pd.Series(["贲门癌", "脑梗死"]), pd.Timestamp("2024-09-01")
    visits = emrkb.cookbook("visits_between", {"disease": names, "since": day, "until": day.to_numpy()}, home=home)
    assert visits["patient"].tolist() == [3]
    with pytest.warns(UserWarning, match="no date"):
        table = emrkb.cohort(names.to_numpy(), since=day.to_numpy(), per="visit", evidence=np.True_, home=home)
    assert table["patient"].tolist() == [3]


@pytest.mark.parametrize("given", [{"since": "2025/1/1"}, {"until": pd.NaT}, {"include": pd.Series(["胃癌", None])}])
def test_a_definition_that_cannot_be_read(given, tmp_path):
    with pytest.raises(QuestionError, match=r"2025-06-30|dropna"):
        emrkb.cohort(**given, home=tmp_path)


def test_cohort(home, tmp_path):
    with pytest.warns(UserWarning, match="no date"):
        table = emrkb.cohort(
            "胃癌", "脑梗死", "CEA", since="2024-06-01", until=datetime(2025, 1, 1), per="visit", home=home,
            out=tmp_path / "a.csv",
        )  # fmt: skip
    assert table[["visit", "CEA: results"]].values.tolist() == [[3, "<10ng/ml"], [5, "7"]]
    assert table.attrs == json.loads((tmp_path / "a.csv.json").read_text())
    assert list(pd.read_csv(tmp_path / "a.csv").columns) == list(table.columns)
    with pytest.raises(QuestionError):
        emrkb.cohort("痛风", home=home)
