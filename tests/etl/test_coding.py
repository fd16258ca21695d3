"""Code tables in both stores."""

import subprocess
import sys

import pytest

from etl import coding
from etl.coder import Coder
from etl.coding import code_new_names, load_code_table
from etl.forgetting import forget_patient
from etl.grouping import load_synonyms
from etl.reviewing.reviewer import Reviewer
from etl.stages import load_graph
from etl.verification import verify
from tests.etl.findings import run_marked
from tests.etl.sources.forms import write
from tests.stores import cypher, dump, graph_facts, note, sql, warehouse_facts
from warehouse.codes import remove_table

TABLE = """编码,名称
C16.000,贲门恶性肿瘤
C16.900,胃恶性肿瘤
C34.900,肺恶性肿瘤
J44.900,慢性阻塞性肺疾病
E11.201+N08.3*,2型糖尿病性肾病
"""
CASES = {
    "cardia": "{A1|贲门}见{D>1|腺癌}",
    "lung": "{A1|肺}见{D>1|腺癌}",
    "stomach": "{D1|{A|胃}癌}予{M>1|顺铂}",
    "suspected": "{D?|胃癌}待排",
    "others": "{D|慢阻肺}，{D|2型糖尿病性肾病}，{D|某病}",
}
NOTES = [note("1", text, case) for case, text in CASES.items()]


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "icd.csv", TABLE)


def under(workspace, code):
    """By the graph, which SQL must agree with."""
    load_graph(workspace)
    assert verify(workspace) == []
    who = dict(sql(workspace, "SELECT id, hospital_id FROM crosswalk WHERE kind = 'patient'"))
    in_graph = "MATCH (p:Patient)-[:HAD_VISIT]->()-[:HAS_CODE]->(:Code)-[:UNDER*0..]->(:Code {code: $code}) RETURN p.id"
    in_sql = """SELECT n.patient_id FROM code_ancestors a JOIN entity_codes c ON c.type = a.type AND c.code = a.code
                JOIN entities e ON e.id = c.entity_id JOIN notes n ON n.id = e.note_id
                WHERE a.ancestor = :code AND e.edge = 'HAS_DISEASE'"""
    found = sorted(cypher(workspace, in_graph, code=code))
    assert sorted(sql(workspace, in_sql, code=code)) == found
    return sorted(who[patient] for (patient,) in found)


def test_everything_under_a_code_whenever_the_table_came(workspace, new_workspace, schema, table):
    run_marked(workspace, schema, *NOTES[1:3])
    assert under(workspace, "C16") == []
    load_code_table(workspace.warehouse, "Disease", table)
    run_marked(workspace, schema, *NOTES)
    assert under(workspace, "C16") == ["cardia", "stomach"]
    assert under(workspace, "C16.000") == ["cardia"]
    assert under(workspace, "C34") == ["lung"]
    assert under(workspace, "E11") == under(workspace, "N08") == under(workspace, "J44") == ["others"]
    codes = dict(sql(workspace, "SELECT name, code FROM concepts"))
    assert (codes["胃癌"], codes["腺癌"], codes["某病"]) == ("C16.900", None, None)
    assert cypher(workspace, "MATCH ()-[s:SUSPECTS]->(d) RETURN s.codes, d.code") == [(["C16.900"], "C16.900")]

    first = new_workspace()
    load_code_table(first.warehouse, "Disease", table)
    run_marked(first, schema, *NOTES)
    assert (warehouse_facts(first), graph_facts(first)) == (warehouse_facts(workspace), graph_facts(workspace))


def test_codes_follow_verdicts_synonyms_and_tables_and_leave_with_their_last_visit(workspace, schema, table, tmp_path):
    load_code_table(workspace.warehouse, "Disease", table)
    run_marked(workspace, schema, *NOTES)
    Reviewer(workspace).judge_relation(2, 1, "LOCATED_AT", False)
    assert under(workspace, "C16") == ["stomach"]

    load_synonyms(workspace.warehouse, [write(tmp_path / "own.txt", "[Disease]\n某病 = 肺恶性肿瘤")])
    code_new_names(workspace.warehouse)
    assert "others" in under(workspace, "C34")

    pairs = write(tmp_path / "pairs.csv", "原始词,标准词\n慢阻肺,贲门恶性肿瘤\n")
    load_code_table(workspace.warehouse, "Disease", write(table, TABLE.replace("胃恶性肿瘤", "别的")), [pairs])
    assert under(workspace, "C16") == ["others"]

    forget_patient(workspace, "others")
    assert cypher(workspace, "MATCH (c:Code) WHERE c.code STARTS WITH 'C16' OR c.code = 'E11' RETURN c") == []
    with workspace.warehouse.writing() as session:
        remove_table(session, "Disease")
    assert under(workspace, "C34") == cypher(workspace, "MATCH (c:Code) RETURN c") == []


def test_each_name_is_coded_once(new_workspace, schema, table, monkeypatch):
    workspace, asked, code = new_workspace(load_graph=False), [], Coder.code
    monkeypatch.setattr(Coder, "code", lambda self, names: asked.extend(names) or code(self, names))
    load_code_table(workspace.warehouse, "Disease", table)
    run_marked(workspace, schema, note("1", "{D|胃癌}、{D|胃癌}"))
    run_marked(workspace, schema, note("2", "{D|胃癌}、{D|肺癌}"))
    assert [name.name for name in asked] == ["胃癌", "肺癌"]


def test_a_table_that_comes_while_names_are_matched_wins(new_workspace, schema, table, tmp_path, monkeypatch):
    workspace, code = new_workspace(load_graph=False), Coder.code
    load_code_table(workspace.warehouse, "Disease", table)

    def overtaken(self, names):
        monkeypatch.undo()
        load_code_table(
            workspace.warehouse, "Disease", write(tmp_path / "newer.csv", TABLE.replace("C16.900", "C16.901"))
        )
        return code(self, names)

    monkeypatch.setattr(Coder, "code", overtaken)
    run_marked(workspace, schema, note("1", "{D|胃癌}"))
    assert sql(workspace, "SELECT code FROM concepts") == [("C16.901",)]


def test_a_run_without_a_table_imports_no_matcher(tmp_path):
    script = (
        "import atexit, sys; from emrkb.cli import main;"
        "atexit.register(lambda: print({'sklearn', 'etl.naming.matcher'} & sys.modules.keys())); main()"
    )
    command = [sys.executable, "-c", script, "run", dump(tmp_path / "a.jsonl", note("1", "诊为胃癌。")), "--no-graph"]
    ended = subprocess.run([*command, "--device", "cpu"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ended.stdout.endswith("set()\n")


def test_newer_rules_code_the_stored_names_again(new_workspace, schema, table, monkeypatch):
    workspace = new_workspace(load_graph=False)
    load_code_table(workspace.warehouse, "Disease", table)
    run_marked(workspace, schema, note("1", "{D|某病}"))
    monkeypatch.setattr(Coder, "code", lambda _, names: [("J44.900", "慢性阻塞性肺疾病", 1.0)] * len(names))
    code_new_names(workspace.warehouse)
    assert sql(workspace, "SELECT code FROM concepts") == [(None,)]
    monkeypatch.setattr(coding, "RULES_VERSION", coding.RULES_VERSION + 1)
    code_new_names(workspace.warehouse)
    assert sql(workspace, "SELECT code FROM concepts") == [("J44.900",)]


def test_a_pair_speaks_for_the_hospitals_name_of_it(new_workspace, schema, table, tmp_path):
    workspace = new_workspace(load_graph=False)
    load_synonyms(workspace.warehouse, [write(tmp_path / "own.txt", "[Disease]\n某肺病 = 老慢喘")])
    pairs = write(tmp_path / "pairs.csv", "原始词,标准词\n老慢喘,慢性阻塞性肺疾病\n")
    load_code_table(workspace.warehouse, "Disease", table, [pairs])
    run_marked(workspace, schema, note("1", "{D|某肺病}，{D|重度某肺病}"))
    assert sql(workspace, "SELECT code FROM concepts") == [("J44.900",)] * 2
