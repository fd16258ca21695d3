"""Cohorts of the base in tests/etl/study.py."""

import secrets
from datetime import date

import pytest

from etl.cohort.building import build_cohort
from etl.cohort.definition import Definition
from etl.cohort.findings import Criterion
from etl.errors import QuestionError
from tests.etl.findings import run_marked
from tests.etl.study import NOTES, study
from tests.stores import cypher, note
from warehouse.roles import admit_researcher

QUESTION = {"include": ["胃癌", "奥沙利铂"], "variables": ["骨髓抑制"], "after": "奥沙利铂"}


@pytest.fixture(scope="module", params=["embedded", "servers"])
def base(request):
    with study(request, graph=False) as workspace:
        yield workspace


def columns(base, **definition):
    return build_cohort(base, Definition(**definition)).table.to_pydict()


def test_the_question(base):
    cohort = build_cohort(base, Definition(**QUESTION))
    table, about = cohort.table.to_pydict(), cohort.about
    assert table["patient"] == [1, 2, 3, 4]
    assert (table["date"][0], table["age"][0], table["sex"][0]) == (date(2024, 3, 10), 60, "M")
    assert table["奥沙利铂: doses"] == ["200mg; 150mg", None, "130mg/m2; 200mg", "100mg"]
    assert table["奥沙利铂: min dose"] == [150, None, None, 100]
    assert table["奥沙利铂: dose unit"] == ["mg", None, None, "mg"]
    assert table["骨髓抑制"] == ["yes", "yes", "yes", "denied"]
    assert table["骨髓抑制: first date"] == [date(2024, 4, 1), None, date(2023, 5, 1), None]
    assert table["骨髓抑制: date precision"] == ["day", None, "month", None]
    assert table["骨髓抑制: after 奥沙利铂"] == ["yes", "unknown", "no", None]
    assert "骨髓抑制: doses" not in table

    assert [step["patients"] for step in about["counts"]] == [6, 4, 4]
    assert about["terms"]["胃癌"]["names"] == ["胃癌", "贲门癌", "胃窦低分化腺癌"]
    assert "腺癌 at 胃体" in about["terms"]["胃癌"]["names_at_a_site"]
    assert about["terms"]["奥沙利铂"] == {"names": ["奥沙利铂", "XELOX"]}
    assert about["warnings"] == ["1 notes name no patient, so they are left out. A cohort of visits has them."]
    assert about["definition"] == QUESTION | {"per": "patient"}
    assert all(about["versions"].values())


def test_only_what_holds_for_the_patient_counts(base):
    table = columns(base, variables=["胃癌", "奥沙利铂", "骨髓抑制", "糖尿病", "高血压", "CEA", "WBC"])
    no = "not mentioned"
    assert table["胃癌"] == ["yes", "yes", "yes", "yes", "suspected", no]  # a margin, and a tumour at two organs
    assert table["奥沙利铂"][4] == no  # a plan and a consent form
    assert table["骨髓抑制"][4] == no  # only its worst grade is denied
    assert table["糖尿病"] == ["denied", "yes", "suspected", no, no, "suspected"]
    assert table["高血压"][5] == no  # the mother's, and the lung's
    assert table["CEA: results"][:4] == ["12ng/ml", "<10ng/ml", None, "7"]
    assert table["CEA: max result"][:4] == [12, None, None, 7]
    assert table["WBC"][:2] == ["yes", no]


def test_a_denial_that_its_visit_contradicts_elsewhere_is_none(base):
    assert columns(base, variables=["糖尿病@既往史"])["糖尿病@既往史"][5] == "not mentioned"


def test_each_visit_agrees_with_the_graph(new_workspace, schema):
    run_marked(workspace := new_workspace(), schema, *NOTES)
    statuses = {"DENIES": "denied", "SUSPECTS": "suspected", "HAS_DISEASE": "yes"}
    for name in ("胃癌", "糖尿病", "骨髓抑制", "高血压"):
        edges = "MATCH (v:Visit)-[:{}]->(:Disease {{name: $name}}) RETURN v.id"
        graph = {v: own for edge, own in statuses.items() for (v,) in cypher(workspace, edges.format(edge), name=name)}
        table = columns(workspace, variables=[f"exact:{name}"], per="visit")
        assert table[f"exact:{name}"] == [graph.get(visit, "not mentioned") for visit in range(1, 9)]


@pytest.mark.parametrize(
    ("definition", "members"),
    [
        ({"include": ["高血压"], "exclude": ["糖尿病"]}, [1, 5]),
        ({"include": ["高血压"], "exclude": ["C16"]}, []),
        ({"include": ["C16"]}, [1, 2, 3, 4]),
        ({"include": ["C00-C97,not:C16.0"]}, [1, 2, 4]),
        ({"include": ["C16,not:贲门癌"]}, [1, 2, 4]),
        ({"include": ["胃癌,not:C16.0"]}, [1, 2, 4]),
        ({"include": ["胃癌,not:C16.2"]}, [1, 2, 3]),
        ({"include": ["C16,not:胃体癌"]}, [1, 2, 3]),
        ({"include": ["exact:腺癌,not:胃癌"]}, [6]),
        ({"include": ["C15.0-C16.0"]}, [3]),
        ({"include": ["胃癌,not:exact:腺癌"]}, [1, 2, 3]),
        ({"include": ["胃癌,结肠癌"]}, [1, 2, 3, 4, 6]),
        ({"include": ["脑梗死，*型糖尿病"]}, [2, 3]),
        ({"include": ["Drug:奥沙利铂"]}, [1, 3, 4]),
        ({"include": ["Drug:白蛋白"]}, [5]),
        ({"include": ["胃癌"], "since": date(2024, 6, 1), "until": date(2024, 9, 1)}, [2, 3]),
        ({"include": ["胃癌"], "sections": ["最后诊断"]}, [1]),
        ({"include": ["胃癌"], "note_types": ["病理报告,出院记录"]}, [1, 4]),
        ({"include": ["胃癌@出院诊断,病理报告", "奥沙利铂"]}, [1, 4]),
        ({"include": ["胃癌", "奥沙利铂@入院记录"], "sections": ["出院诊断"]}, [1]),
        ({"include": ["胃癌"], "per": "visit"}, [1, 3, 4, 5, 8]),
        ({"include": ["奥沙利铂"], "exclude": ["骨髓抑制"], "per": "visit"}, [1, 5]),
    ],
    ids=str,
)
def test_members(base, definition, members):
    assert columns(base, **definition)[definition.get("per", "patient")] == members


def test_mentions_left_out_by_their_code_are_listed(base):
    terms = build_cohort(base, Definition(["胃癌,not:C16.0"])).about["terms"]
    assert terms["胃癌,not:C16.0"]["not_counted"] == ["贲门癌 C16.000"]


def test_words_through_the_synonyms(new_workspace, schema):
    kinds = "{S|高热}，今无{S-|发热}。\n{D|脑梗塞}。\n予{T|同步放化疗}，{M|琥珀酸美托洛尔缓释片}，{M|20%甘露醇}。"
    lookalikes = "无{S-|高热}。\n{D|垂体卒中}，{D|心源性哮喘}，{D|副流感病毒感染}。\n予{M|强的松龙}，{T|新辅助化疗}。"
    notes = note("1", kinds, "P1"), note("2", lookalikes, "P2")
    run_marked(workspace := new_workspace(load_graph=False), schema, *notes)
    first_only, neither = ["发热", "卒中", "放疗", "美托洛尔", "甘露醇"], ["哮喘", "流感", "强的松", "辅助化疗"]
    table = columns(workspace, variables=[*first_only, *neither, "化疗"])
    assert {term: table[term] for term in first_only} == {term: ["yes", "not mentioned"] for term in first_only}
    assert {status for term in neither for status in table[term]} == {"not mentioned"}
    assert table["化疗"] == ["yes", "yes"]


def test_a_number_without_a_unit_spoils_no_other(new_workspace, schema):
    text = "{L1|CEA}{R>1|12.6ng/ml}，复查{L2|CEA}{R>2|8.0}。"
    run_marked(workspace := new_workspace(), schema, note("1", text))
    table = columns(workspace, include=["CEA"])
    assert [table[f"CEA: {name}"] for name in ("min result", "max result", "result unit")] == [
        [12.6],
        [12.6],
        ["ng/ml"],
    ]
    assert cypher(workspace, "MATCH ()-[t:HAD_TEST]->() RETURN t.max_result, t.result_unit") == [(12.6, "ng/ml")]


def test_an_inclusion_can_be_put_in_order_too(base):
    table = columns(base, include=["骨髓抑制"], variables=["骨髓抑制"], after="奥沙利铂", until=date.max)
    assert table["骨髓抑制: after 奥沙利铂"] == ["yes", "unknown", "no"]


def test_evidence(base):
    table = columns(base, **QUESTION, evidence=True)
    assert table["奥沙利铂: evidence"][0].splitlines() == [
        "[note 1] 诊疗经过：胃癌伴黑便，2024-03-05予乐沙定200mg。",
        "[note 2] 2024-04-02予奥沙利铂150mg。",
    ]
    assert table["骨髓抑制: evidence"][3] == "[note 5] 予奥沙利铂100mg，无骨髓抑制。"


def test_nothing_is_empty_in_silence(base):
    asked = Definition(["脑梗死,痛风"], ["E11", "C34"], ["肺炎"], since=date(2025, 1, 1), per="visit")
    assert build_cohort(base, asked).about["warnings"] == [
        "痛风 matches no name in the base.",
        "C34 matches no name in the base.",
        "肺炎 matches no name in the base.",
        "1 notes have no date, so the date range leaves them out.",
        "The cohort is empty: none is left with 脑梗死,痛风.",
    ]


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"include": ["痛风"]}, "matches no name"),
        ({"include": ["%"]}, "matches no name"),
        ({"include": ["Drug:沙利铂"]}, r"Similar names: 奥沙利铂 \(Drug\)"),
        ({"include": ["胃癌,not:胃癌"]}, "leaves out every name"),
        ({"exclude": ["C17"]}, "No loaded code table"),
        ({"include": ["C15-C16.0"]}, "differ in form"),
        ({"include": ["C15.0-C16"]}, "differ in form"),
        ({"include": ["C15-16"]}, "differ in form"),
        ({"include": ["C16-C15"]}, "Write C15-C16"),
        ({"include": ["白蛋白"]}, "Write Drug:白蛋白 .* or LabTest:白蛋白"),
        ({"sections": ["出院"]}, "no section"),
        ({"include": ["胃癌@门诊病历"]}, "Choose among 入院记录"),
        ({"since": date(2025, 1, 2), "until": date(2025, 1, 1)}, "backwards"),
        ({"after": "奥沙利铂"}, "Name a variable"),
        ({"per": "note"}, "per visit"),
    ],
    ids=str,
)
def test_refusals(base, definition, message):
    with pytest.raises(QuestionError, match=message):
        columns(base, **definition)


@pytest.mark.parametrize("base", ["servers"], indirect=True)
def test_under_a_researchers_role(base, new_workspace):
    role = f"r{secrets.token_hex(4)}"
    researcher = new_workspace(warehouse_url=admit_researcher(base.warehouse, role, with_text=False))
    asked = QUESTION | {"exclude": ["E11@入院记录"], "variables": ["糖尿病", "CEA"]}
    assert columns(researcher, **asked) == columns(base, **asked)
    with pytest.raises(QuestionError, match="--text"):
        columns(researcher, **asked, evidence=True)
    admit_researcher(base.warehouse, role, with_text=True)
    assert columns(researcher, **asked, evidence=True) == columns(base, **asked, evidence=True)


@pytest.mark.parametrize("server", [False, True], ids=["embedded", "servers"])
def test_a_change_meanwhile_is_not_seen(server, request, new_workspace, schema, monkeypatch):
    url = request.getfixturevalue("postgres_url") if server else ""
    workspace, find = new_workspace(warehouse_url=url, load_graph=False), Criterion.find
    run_marked(workspace, schema, note("1", "{D|胃癌}"))

    def overtaken(*arguments):
        monkeypatch.undo()
        run_marked(workspace, schema, note("1", "{D|肺癌}", updated_at="2099-01-01"))
        return find(*arguments)

    monkeypatch.setattr(Criterion, "find", overtaken)
    assert columns(workspace, include=["胃癌"])["胃癌"] == ["yes"]
    assert columns(workspace, include=["肺癌"])["肺癌"] == ["yes"]


def test_the_earliest_date_is_not_the_first_after_an_older_note(new_workspace, schema):
    undated, dated = "诊疗经过：予{M|顺铂}。", "2024-07-08予{M|顺铂}。"
    notes = note("1", undated, noted_at="2024-06-16"), note("2", dated, noted_at="2024-07-08")
    run_marked(workspace := new_workspace(load_graph=False), schema, *notes)
    table = columns(workspace, include=["顺铂"])
    assert (table["顺铂: first date"], table["顺铂: first noted"]) == ([None], [date(2024, 6, 16)])
