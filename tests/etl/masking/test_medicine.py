"""Masking eats no medicine."""

import pytest

from etl.masking import mask
from tests.etl.masking.marked import source_of, starred


@pytest.mark.parametrize(
    "case",
    [
        "患者高血压10年，患者黄疸加深，患者白细胞升高",
        "患者高热，伴寒战。患者张口困难。患者于今日出院。",
        "患者马凡综合征，其父马凡综合征",
        "父亲：高血压；母亲：白内障",
        "上级医师查房，主任医师查房记录，责任护士核对",
        "术后一周医生建议复查，已向主任汇报，高年资医师操作",
        "病例特点：青年男性，急性起病",
        "育有一子一女，系家庭妇女",
        "患儿黄疸，男，3天。患儿蓝光照射后消退",
        "患者签名：同意手术",
        "姓名：不详 联系人：无 医师签名： 日期：",
        "家属陈述病史，患者平素体健，患者曾有晕厥",
        "医生：常规复查。报告：白细胞升高",
        "予紫杉醇（康泰宁）120mg，请新生儿科医师会诊",
        "病理报告：高分化腺癌",
        "处方：\n陈皮\n杜仲\n",
    ],
)
def test_words_like_names_stay(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "血钠135 142 138 99",
        "HBV-DNA 125000000 IU/mL，血小板125000/μL",
        "青霉素8000000单位，胰岛素12单位：皮下注射",
        "20260304入院，20260304073000手术，复查CT（20260401）",
        "2026-03-04 07:30 电话随访",
        "电话随访2026-03-04",
        "于3号10:30置入16号导尿管，17号染色体",
        "T2高信号12345",
        "rs1801133，NM_000546，NCT01234567，ICD-10 I10.x00",
        "白细胞0.000012，尿量1500-2000ml",
        "门诊挂号3天后就诊",
    ],
)
def test_numbers_like_ids_stay(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "长期居住于牧区，未居住于血吸虫疫区",
        "建立静脉通路2组，经尿道16号导尿管",
        "住址：不详",
        "单位：mmol/L",
        "于北京市第一人民医院就诊",
    ],
)
def test_places_like_addresses_stay(case):
    assert mask(source_of(case)) == starred(case)
