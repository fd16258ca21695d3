from dataclasses import replace

import pyarrow as pa
import pytest

from etl.facts import interpret
from etl.forms import is_form
from tests.etl.findings import as_tables, findings


def interpreted(markup, schema, note_type=None):
    text, *rows = findings(markup, schema)
    return interpret(
        pa.table({"text": [text], "note_type": [note_type], "noted_at": pa.nulls(1, pa.timestamp("s"))}),
        *as_tables(*rows),
        schema,
    )


@pytest.mark.parametrize(
    ("markup", "edges"),
    [
        ("{D|高血压}，予{M|氨氯地平}{Q|5mg}", ["HAS_DISEASE", "TOOK_DRUG", None]),
        ("{V|血压}{R|150/90}", ["HAD_TEST", None]),
        ("否认{D-|高血压}，{D?|肺癌}？拟{T~|化疗}", ["DENIES", "SUSPECTS", "PLANS"]),
        ("父亲患{D@|肺癌}，无{D-|高血压}，{V|血压}{R|130/80}", ["FAMILY_HISTORY_OF", None, None, None]),
        ("母亲疑似{D?|乳腺癌}", [None]),
        ("家族史：否认{D-|糖尿病}", [None]),
        ("否认{D-|糖尿病}家族史", [None]),
        ("由家人陪同，{S|发热}3天", ["HAS_SYMPTOM"]),
        ("{A1|切缘}未见{D->1|癌}", [None, None]),
        ("{I1|胸部CT}未见{D->1|转移}", ["HAD_TEST", None]),
        ("无{S-|{A|右下腹}疼痛}", ["DENIES", None]),
        ("过敏史：{M-|青霉素}，否认{D-|食物过敏}", [None, "DENIES"]),
        ("鉴别诊断：{D?|肺结核}多有{S~|盗汗}", ["SUSPECTS", None]),
    ],
)
def test_edges(schema, markup, edges):
    assert interpreted(markup, schema)[0]["edge"].to_pylist() == edges


@pytest.mark.parametrize(
    ("markup", "counted"),
    [
        ("{D1|胃癌}予{M>1|顺铂}", True),
        ("{D1|胃癌}拟予{M~>1|顺铂}", False),
        ("{D?1|胃癌}？予{M>1|顺铂}", False),
        ("父亲{D@1|胃癌}用{M@>1|顺铂}", False),
        ("未用{M-1|顺铂}{Q>1|40mg}", False),
    ],
)
def test_only_what_holds_counts_toward_a_triple(schema, markup, counted):
    assert interpreted(markup, schema)[1]["counted"].to_pylist() == [counted]


def test_a_weak_triple_is_kept_but_does_not_count(schema):
    strict = replace(schema.relations["TREATED_WITH"], threshold=0.95)
    _, relations = interpreted("{D1|胃癌}予{M>1|顺铂}", replace(schema, relations={"TREATED_WITH": strict}))
    assert relations.select(["confident", "counted"]).to_pylist() == [{"confident": False, "counted": False}]


def test_a_consent_form_makes_no_edges(schema):
    entities, relations = interpreted("{D1|胃癌}行{O>1|根治术}", schema, note_type="手术知情同意书")
    assert entities["edge"].to_pylist() == [None, None]
    assert relations["counted"].to_pylist() == [False]


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("手术知情同意书\n可能发生大出血。", True),
        ("某某医院\n输血治疗同意书（成人）\n可能发生过敏。", True),
        ("<h1>糖尿病健康教育手册</h1>低血糖时会心慌。", True),
        ("手术知情同意书 患者拟行胆囊切除术。可能发生肺栓塞。患者签名：", True),
        ("科室：普外科 床号：12\n手术知情同意书\n可能发生肺栓塞。", True),
        ("术前谈话记录\n可能发生肺栓塞。", True),
        ("术前小结\n患者胃癌，手术同意书已签。", False),
        ("已签署手术同意书\n今日行胃癌根治术。", False),
        ("患者胃癌，向家属交代病情，家属知情同意 今日手术。", False),
        ("出院须知：按时服药。", False),
    ],
)
def test_a_form_is_known_by_its_title(text, form):
    assert is_form(None, text) == form


def test_concept_names_fold_case_width_and_spaces(schema):
    entities, _ = interpreted("{I|胸部 ｃｔ}{M|5-fu}{Q|5 MG}{D|高血壓}{S|Murphy sign}", schema)
    assert entities["name"].to_pylist() == ["胸部CT", "5-FU", "5mg", "高血压", "MURPHY SIGN"]
