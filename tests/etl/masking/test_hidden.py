"""What cleaning drops is still stored, so it is masked too."""

import pytest

from etl.masking import mask
from tests.etl.masking.marked import source_of, starred


@pytest.mark.parametrize(
    "case",
    [
        '<a href="⟦mailto:zhang@example.com⟧">来信</a>',
        "<span title='⟦张三⟧'>头痛</span>",
        "<p data-patient=⟦P1⟧>头痛</p>",
        "头痛<!--⟦张三 13800138000⟧-->3天",
        '<script>⟦var patient = "张三";⟧</script>头痛',
        "&lt;span title=&quot;⟦张三⟧&quot;&gt;头痛&lt;/span&gt;",
        '<p class="⟦张三⟧">头痛</p>',
        '姓名：<input type="text" value="⟦高飞⟧">',
        '<input value="⟦张三⟧">',
    ],
)
def test_hidden_text(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        '<p style="color:#000000" align=center>头痛</p>',
        '<!DOCTYPE html><td colspan="2">头痛</td>',
        '<input value="高血压">',
        "肿块<3cm，a=1，淋巴结>5mm",
    ],
)
def test_layout_stays(case):
    assert mask(source_of(case)) == starred(case)
