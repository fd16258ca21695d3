"""Every query on both engines, against the known answers of tests/etl/study.py."""

import pytest

from etl.cookbook.queries import find_query, list_queries
from etl.cookbook.running import run_query
from etl.errors import QuestionError
from tests.etl.study import study
from tests.stores import ROOT

# Rows are parted by semicolons. Evidence is given as sentences.
ANSWERS = {
    "patients_with disease=胃癌": "1 M 2024-03-10 1; 2 M 2024-06-01 1; 3 M 2024-09-01 1",
    "patients_with disease=exact:胃ca,贲门癌": "1 M 2024-03-10 1; 3 M 2024-09-01 1",
    "patients_with disease=骨髓抑制": "1 M 2024-04-02 1; 2 M 2024-06-01 1; 3 M 2024-09-01 1",
    "patients_without disease=高血压病 without=糖尿病": "1 M; 5 M",
    "patients_without disease=胃癌 without=痛风": "1 M; 2 M; 3 M",
    "patients_with_both disease=高血压 other=糖尿病": "2 M",
    "suspected_only disease=胃癌": "5 2025-02-01",
    "suspected_only disease=糖尿病": "3 2024-09-01; 6 2025-03-05",
    "visits_between disease=高血压 since=2024-06-01 until=2024-09-01": "2 3 2024-06-01 None; 3 4 2024-09-01 None",
    "comorbidities disease=胃癌 limit=3": "高血压 3; 骨髓抑制 2; 2型糖尿病 1",
    "treatments_of disease=胃癌": "胃癌 奥沙利铂 1; 胃窦低分化腺癌 XELOX 1",
    "symptoms_of disease=胃癌": "胃癌 黑便 1",
    "drugs_taken disease=胃癌": "奥沙利铂 2",
    "doses disease=胃癌 drug=l-ohp": "奥沙利铂 200mg 2; 奥沙利铂 130mg/m2 1; 奥沙利铂 150mg 1",
    "dose_above drug=奥沙利铂 above=150 unit=毫克": "1 1 奥沙利铂 200.0 "
    "[note 1] 诊疗经过：胃癌伴黑便，2024-03-05予乐沙定200mg。",
    "result_above test=cea above=5 unit=ng/mL": "1 2 12.0 ng/ml [note 2] WBC1.8×10^9/L，CEA12ng/mL。",
    "result_above test=CEA above=6.5": "1 2 12.0 ng/ml [note 2] WBC1.8×10^9/L，CEA12ng/mL。; "
    "4 5 7.0 None [note 5] CEA7，白蛋白30g/L。",
    "result_below test=白细胞 below=3 unit=10^9/L": "1 2 1.8 10^9/l [note 2] WBC1.8×10^9/L，CEA12ng/mL。",
    "treated_then disease=胃癌 treatment=奥沙利铂 outcome=骨髓抑制": "1 2024-03-05 True True; 2 2024-06-01 True None; "
    "3 2024-08-01 True None",
    "treated_then disease=胃癌 treatment=Drug:奥沙利铂 outcome=脑梗死": "1 2024-03-05 False None; "
    "3 2024-08-01 True None",
    "diagnosis_after first=高血压 second=脑梗死": "3 2020-12-31 2023-06-01",
    "diagnosis_after first=脑梗死 second=高血压": "",
    "family_history disease=高血压": "2 True; 5 True; 6 False",
    "under_code code=c16": "C16.000 贲门恶性肿瘤 1; C16.200 胃体恶性肿瘤 1; "
    "C16.301 胃窦恶性肿瘤 1; C16.900 胃恶性肿瘤 1",
    "patients_under_code code=C16.2,I60-I69": "3 M 2024-09-01; 4 M 2025-01-01",
    "timeline patient=4": "2025-01-01 2025-01-01 day False 奥沙利铂 ['100mg']; "
    "2025-01-01 2025-01-01 day False 腺癌 None",
    "evidence patient=1 term=骨髓抑制": "2 II度骨髓抑制 2024-04-01 [note 2] 2024-04-01出现II度骨髓抑制。",
}


@pytest.fixture(scope="module", params=["embedded", "servers"])
def base(request):
    with study(request, graph=True) as workspace:
        yield workspace


def ask(base, call):
    name, *pairs = call.split()
    query = find_query(name)
    with run_query(base, query, dict(pair.split("=") for pair in pairs), "AS evidence" in query.text) as (
        answer,
        bound,
    ):
        return "; ".join(" ".join(map(str, row)) for row in answer.rows), bound


@pytest.mark.parametrize("call", ANSWERS)
def test_known_answers(base, call):
    assert ask(base, call)[0] == ANSWERS[call]


def test_every_query_has_a_known_answer():
    assert {call.split()[0] for call, rows in ANSWERS.items() if rows} == list_queries().keys()
    assert len(list_queries()) >= 15


def test_an_exclusion_that_matches_nothing_warns(base):
    assert ask(base, "patients_without disease=胃癌 without=痛风")[1].warnings == ["痛风 matches no name in the base."]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("patients_with disease=痛风", "matches no name"),
        ("patients_with disease=胃癌'//", "matches no name"),
        ("patients_with disease=C16", "patients_under_code"),
        ("patients_with", "takes disease=, as in"),
        ("patients_with disease=胃癌 limit=1", "takes disease="),
        ("under_code code=C17", "No loaded code table has C17"),
        ("result_above test=CEA above=nan", "as a number"),
        ("result_above test=CEA above=5 unit=5", "as a unit"),
        ("timeline patient=P001", "whole number"),
        ("../queries", "Choose among"),
    ],
)
def test_refusals(base, call, message):
    with pytest.raises(QuestionError, match=message):
        ask(base, call)


def test_the_manual_lists_the_files_as_they_are():
    page = (ROOT / "docs/cookbook.md").read_text()
    rows = [
        f"| [`{query.name}`](../etl/cookbook/{query.name}.cypher) | `{query.usage}` | {query.summary} |"
        for query in list_queries().values()
    ]
    assert [line for line in page.splitlines() if line.startswith("| [`")] == rows, "\n".join(rows)
    assert list_queries()["patients_without"].text in page
