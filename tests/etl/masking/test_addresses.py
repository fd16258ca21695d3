"""Addresses are found by their label or their house number."""

import pytest

from etl.masking import mask
from tests.etl.masking.marked import source_of, starred


@pytest.mark.parametrize(
    "case",
    [
        "现住址：⟦北京市朝阳区建国路88号3栋2单元501室⟧ 电话：无",
        "家庭住址：⟦浙江省 杭州市 西湖区 文三路 100号⟧，职业：教师",
        "住址：⟦王家沟⟧联系人：无",
        "工作单位：⟦青山机械厂⟧ 职业：工人",
        "籍贯：⟦河南信阳⟧",
        "现住址 ⟦广东 省 深圳 市 科苑路8号⟧",
    ],
)
def test_labelled_addresses(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "患者家住⟦长沙市岳麓区枫林小区5栋302⟧，独居。",
        "现居⟦安徽省太和县李兴镇张庄村⟧务农。",
        "居住于⟦佛山市⟧期间反复肝区疼痛",
        "就职于⟦远航物流有限公司⟧，无毒物接触史。",
        "急救车于⟦中山北路200弄15号⟧接回患者。",
        "患者来自⟦临泉县长官镇刘楼村三组⟧。",
        "住⟦广州市天河区东大街5巷3号⟧",
        "患者系⟦武汉市光谷小区3-2-501⟧居民",
        "在⟦华兴电子厂⟧上班",
    ],
)
def test_addresses_in_prose(case):
    assert mask(source_of(case)) == starred(case)
