import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etl.quantities import parse_quantity
from extraction.text.cleaning import clean


@pytest.mark.parametrize(
    ("text", "number", "unit", "comparator"),
    [
        ("150mg", 150, "mg", None),
        ("0.3 g", 0.3, "g", None),
        ("250毫克", 250, "mg", None),
        ("130mg/m²", 130, "mg/m2", None),
        ("75μg/天", 75, "ug/d", None),
        ("0.2mg/(kg·min)", 0.2, "mg/kg/min", None),
        ("５.２ng/mL↑", 5.2, "ng/ml", None),
        ("62ml/min/1.73m2", 62, "ml/min/1.73m2", None),
        ("＞1000", 1000, None, ">"),
        ("小于0.02ng/ml", 0.02, "ng/ml", "<"),
        ("≥7.5mmol/L", 7.5, "mmol/l", ">="),
        ("38℃以上", 38, "℃", ">="),
        ("-3.4mmol/L", -3.4, "mmol/l", None),
        ("3.5×10⁹/L", 3.5, "10^9/l", None),
        ("3.5*10^9/L", 3.5, "10^9/l", None),
        ("3.5x109/L", 3.5, "10^9/l", None),
        ("3.5×10E9/升", 3.5, "10^9/l", None),
        ("4.1×10¹²/L", 4.1, "10^12/l", None),
        ("5.6×10^4IU/ml", 56_000, "iu/ml", None),
        ("1.2E+05copies/ml", 120_000, "copies/ml", None),
        ("2,450U/L", 2450, "u/l", None),
        ("36.5℃", 36.5, "℃", None),
        ("38.2°C", 38.2, "℃", None),
        ("40C", 40, "℃", None),
        ("40cc", 40, "ml", None),
        ("<300copies/ml", 300, "copies/ml", "<"),
        ("38度6", 38.6, "℃", None),
        ("88次/分", 88, "/min", None),
        ("每分钟96次", 96, "/min", None),
        ("7个/HP", 7, "/hp", None),
        ("约35%(+)", 35, "%", None),
        ("80万U", 800_000, "u", None),
        ("两片", 2, "片", None),
        ("半袋", 0.5, "袋", None),
        ("一片半", 1.5, "片", None),
        ("1/4片", 0.25, "片", None),
        ("十二单位", 12, "u", None),
        ("一百零五斤", 105, "斤", None),
        ("四十万单位", 400_000, "u", None),
    ],
)
def test_one_number(text, number, unit, comparator):
    assert parse_quantity(clean(text).text) == (number, unit, comparator)


NOT_ONE_NUMBER = """
    120/80mmhg 135/85 5-10mg 2~3片 两三片 一百二斤 阴性 2+ +1 ++ 1:160 3级 3度 二十余片 300+mg 9点多 80/12.5mg 5、10mg
    4.5.6 100,150mg 3×10 2×5mg 一 10mg半 >5以下 nan inf 007
""".split()


@pytest.mark.parametrize("text", [*NOT_ONE_NUMBER, "", "5 100mg", "9" * 400])
def test_anything_else_is_no_quantity(text):
    assert parse_quantity(text) is None


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("0159.,/-+<e×x^⁹ 万十两半零片mgl%²٣", max_size=12))
def test_no_text_makes_it_fail(text):
    quantity = parse_quantity(text)
    assert quantity is None or abs(quantity.number) < float("inf")
