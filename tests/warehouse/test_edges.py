"""Dates and numbers on a visit's edges."""

from datetime import date

from etl.verification import verify
from tests.etl.findings import run_marked
from tests.stores import cypher, note, sql


def load_cases(workspace, schema, cases, **fields):
    """One patient a case. Returns a function that names the cases that a query finds."""
    run_marked(workspace, schema, *(note("1", text, case, **fields) for case, text in cases.items()))
    assert verify(workspace) == []
    who = dict(sql(workspace, "SELECT id, hospital_id FROM crosswalk WHERE kind = 'patient'"))
    return lambda rows: {who[patient] for (patient,) in rows}


def test_later_than_is_never_faked_by_a_coarse_date_or_by_history(workspace, schema):
    cases = {
        "later": "2016-06-14予{M|顺铂}。2016-07-02诊为{D|贫血}。",
        "earlier": "2016-05-02诊为{D|贫血}。2016-06-14予{M|顺铂}。",
        "both": "2016-05-02诊为{D|贫血}。2016-06-14予{M|顺铂}。2016-08-01诊为{D|贫血}。",
        "same day": "2016-06-14予{M|顺铂}。2016-06-14诊为{D|贫血}。",
        "that year": "2016年予{M|顺铂}。2016-07-02诊为{D|贫血}。",
        "next year": "2016年予{M|顺铂}。2017年诊为{D|贫血}。",
        "history": "2016-06-14予{M|顺铂}。\n既往史：{D|贫血}。",
    }
    named = load_cases(workspace, schema, cases, noted_at="2018-03-04")
    pair = "MATCH (p:Patient)-[:HAD_VISIT]->()-[a:TOOK_DRUG]->() MATCH (p)-[:HAD_VISIT]->()-[b:HAS_DISEASE]->()"
    assert named(cypher(workspace, f"{pair} WHERE b.last_date > a.date_end RETURN p.id")) == {
        "later",
        "both",
        "next year",
    }
    assert named(cypher(workspace, f"{pair} WHERE b.date > a.date_end RETURN p.id")) == {"later", "next year"}
    assert named(cypher(workspace, f"{pair} WHERE a.last_date > b.date_end RETURN p.id")) == {"earlier", "both"}
    assert named(cypher(workspace, f"{pair} WHERE b.historical AND b.date IS NULL RETURN p.id")) == {"history"}
    in_sql = """SELECT patient_id FROM notes n JOIN entities a ON a.note_id = n.id JOIN entities b ON b.note_id = n.id
                WHERE a.edge = 'TOOK_DRUG' AND b.edge = 'HAS_DISEASE' AND b.date > a.date_end"""
    assert named(sql(workspace, in_sql)) == {"later", "both", "next year"}


def test_a_period_ends_by_the_day_of_writing_and_one_current_mention_is_no_history(workspace, schema):
    text = "2016年2月予{M|顺铂}。2018年予{M|紫杉醇}。\n既往史：{D|贫血}。\n出院诊断：{D|贫血}。"
    load_cases(workspace, schema, {"P1": text}, noted_at="2018-03-04")
    assert cypher(
        workspace, "MATCH ()-[t:TOOK_DRUG]->() RETURN t.date, t.date_precision, t.date_end ORDER BY t.date"
    ) == [
        (date(2016, 2, 1), "month", date(2016, 2, 29)),
        (date(2018, 1, 1), "year", date(2018, 3, 4)),
    ]
    assert cypher(workspace, "MATCH ()-[h:HAS_DISEASE]->() RETURN h.historical") == [(False,)]


def test_results_and_doses_are_numbers(workspace, schema):
    cases = {
        "high": "{L1|CEA}{R>1|12.6ng/mL}，复查{L2|CEA}{R>2|3ng/mL}",
        "normal": "{L1|CEA}{R>1|4.9ng/mL}",
        "under": "{L1|CEA}{R>1|<10ng/mL}",
        "over": "{L1|CEA}{R>1|>1000}",
        "words": "{L1|CEA}{R>1|正常}",
        "planned": "{M~1|顺铂}{Q>1|40mg}",
        "mixed": "{M1|顺铂}{Q>1|75mg/m2}，即{Q>1|120mg}",
    }
    named = load_cases(workspace, schema, cases)
    tested = "MATCH (p:Patient)-[:HAD_VISIT]->()-[t:HAD_TEST]->(:LabTest) WHERE {} RETURN p.id"
    assert named(cypher(workspace, tested.format("t.max_result > 5"))) == {"high", "over"}
    assert named(cypher(workspace, tested.format("t.min_result < 4 AND t.result_unit = 'ng/ml'"))) == {"high"}
    assert cypher(workspace, "MATCH ()-[t:TOOK_DRUG]->() RETURN t.min_dose, t.max_dose, t.dose_unit") == [
        (75, 120, None)
    ]
    doses = "SELECT name, number, unit FROM quantities WHERE attribute = 'doses' ORDER BY number"
    assert sql(workspace, doses) == [("顺铂", 75, "mg/m2"), ("顺铂", 120, "mg")]
