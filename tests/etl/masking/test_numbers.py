"""Numbers are found by their shape or their label."""

import pytest

from etl.masking import mask
from tests.etl.masking.marked import source_of, starred


@pytest.mark.parametrize(
    "case",
    [
        "身份证号：⟦11010519491231002X⟧",
        "持⟦110105194912310021⟧办理",
        "持⟦110105491231002⟧办理",
        "持⟦110105 19491231 002X⟧办理",
        "持⟦1101 0519 4912 3100 21⟧办理",
    ],
)
def test_id_cards(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "留⟦13800138000⟧随访",
        "留⟦138 0013 8000⟧随访",
        "留⟦+86 138-0013-8000⟧随访",
        "留⟦010-66668888⟧随访",
        "留⟦(0571)88886666转123⟧随访",
        "电话：⟦66668888⟧",
        "电话：⟦张伟⟧ ⟦66668888⟧",
        "电话：⟦13800138000⟧/⟦66668888⟧",
        "手机：⟦138 001 380 00⟧",
        "电话：⟦13800138000⟧ 2026-03-04",
    ],
)
def test_phones(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "住院号：⟦12⟧ 床号：8",
        "住院号：⟦20260304⟧",
        "住院号：⟦123456⟧ 2026-03-04 08:00",
        "住院号：⟦123456⟧ 45岁",
        "门诊号⟦MZ20260304001⟧",
        "病案号：⟦0012345-2⟧",
        "医保卡号：⟦A12345678⟧",
        "病理号：⟦B26-1234⟧、⟦B26-1235⟧",
        "CT号：⟦778899⟧",
        "标本编号：⟦S-0042⟧",
        "术后病理（⟦2612345⟧）：腺癌",
        "较前片⟦0048213⟧缩小",
        "ID：⟦5566778⟧",
    ],
)
def test_the_hospitals_numbers(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "邮箱：⟦zhang.san_1@example.com⟧。",
        "微信号：⟦zhang_san88⟧",
    ],
)
def test_accounts(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "电话⟦１３８００１３８０００⟧",
        "留⟦138\u200b0013\u200b8000⟧随访",
        "留⟦138<b>0013</b>8000⟧随访",
        "留⟦&#49;3800138000⟧随访",
        "聯繫人：⟦張偉⟧",
        "姓名：⟦&#24352;&#19977;⟧",
    ],
)
def test_disguises_hide_nothing(case):
    assert mask(source_of(case)) == starred(case)
