import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text.cleaning import clean


@pytest.mark.parametrize(
    ("source", "cleaned"),
    [
        ("氨氯地平５ｍｇ，ＱＤ", "氨氯地平5mg,qd"),
        ("【主诉】〔CT〕（－）", "(主诉)(ct)(-)"),
        ("高\u200b血\ufeff压\x04", "高血压"),
        ("高血壓，發熱，乾咳", "高血压,发热,干咳"),
        ("血糖&gt;7，3&times;4，&amp;lt;5，&#39640;", "血糖>7,3×4,<5,高"),
        ('<p class="a">头<b>痛</b></p>发热<br/>', "\n头痛\n发热\n"),
        ("&lt;p&gt;头痛&nbsp;&nbsp;3天", "\n头痛 3天"),
        ("<style>p {color: red}</style>3×10<sup>9</sup>/L", "3×10^9/l"),
        ("结节<3cm，淋巴结>5mm，a<b 且 c>d，R&D;", "结节<3cm,淋巴结>5mm,a<b 且 c>d,r&d;"),
        ("头痛 \t\u3000 发热", "头痛 发热"),
        ("Ⅲ期 5㎎", "iii期 5mg"),
        ("3.5×10⁹/L 36.8℃ ①2型", "3.5×10⁹/l 36.8℃ ①2型"),
    ],
)
def test_cleans(source, cleaned):
    assert clean(source).text == cleaned


def test_maps_a_span_back_over_what_was_removed_and_expanded():
    source = "<p>诊为高\u200b血壓Ⅲ级，血糖&gt;7</p>"
    cleaned = clean(source)

    def original(part):
        start = cleaned.text.index(part)
        return source[slice(*cleaned.source_span(start, start + len(part)))]

    assert [original(part) for part in ("高血压", "iii级", ">7")] == ["高\u200b血壓", "Ⅲ级", "&gt;7"]


@given(st.lists(st.text(max_size=4) | st.sampled_from(["&gt;", "<br>", "  ", "Ⅲ", "\ud800", "İ", "ﷺ", "&#0;"])))
def test_every_character_has_a_place_in_the_source_in_order(parts):
    source = "".join(parts)
    cleaned = clean(source)
    starts, ends = cleaned.starts.tolist(), cleaned.ends.tolist()
    assert len(starts) == len(ends) == len(cleaned.text)
    assert starts == sorted(starts)
    assert all(0 <= start < end <= len(source) for start, end in zip(starts, ends, strict=True))
