"""The row's own values are masked where they recur, and only where they are identifiers."""

import pytest

from etl.masking import mask
from tests.etl.masking.marked import source_of, starred


@pytest.mark.parametrize(
    ("identifier", "case"),
    [
        ("张三", "今日⟦张三⟧好转，⟦张 三⟧、⟦張三⟧、⟦张\u200b三⟧"),
        ("张三、李四", "⟦李四⟧已阅"),
        ("高飞", "今晨⟦高飞⟧诉头痛"),
        ("阿依古丽·买买提", "⟦阿依古丽•买买提⟧好转，⟦阿依古丽⟧要求出院"),
        ("Zhang San", "seen ⟦ZHANG SAN⟧ today"),
        ("6666-8888", "可打⟦6666 8888⟧"),
        ("幸福里小院东屋", "送回⟦幸福里小院东屋⟧"),
        ("ZY88231", "见⟦zy88231⟧记录"),
        ("P001", "⟦P001⟧今日出院，P0012未出院"),
        ("583920", "核对⟦583920⟧无误"),
    ],
)
def test_recurrences(identifier, case):
    assert mask(source_of(case), [identifier]) == starred(case)


@pytest.mark.parametrize(
    ("identifier", "case"),
    [
        ("1", "编号⟦1⟧。1.高血压1年，每日1次，患者1月前"),
        ("12", "ID ⟦12⟧，12月12日予12mg，维生素B12，患者12岁"),
        ("150", "文书⟦150⟧，BP 150/90，血小板150"),
        ("2026", "2026年3月，2026-03-04，2026入院"),
        ("20260304", "20260304入院"),
        ("P1", "患者⟦P1⟧，G2P1，P1期"),
        ("CA125", "CA125升高"),
        ("0012", "核对⟦0012⟧，肌钙蛋白0.0012，10012"),
        ("50000", "血小板50000，予50000单位，hCG 50000"),
        ("4000000", "青霉素4000000U"),
        ("无", "无发热"),
        ("", "无发热"),
        ("黄连", "⟦黄连⟧，女，予黄连6g、黄连素，加黄连"),
        ("白术", "炒白术、茯苓，⟦白术⟧先生"),
        ("高热", "患者高热3天"),
        ("林可", "⟦林可⟧对林可霉素过敏"),
        ("马凡", "⟦马凡⟧确诊马凡综合征"),
        ("张力", "肌张力正常"),
    ],
)
def test_the_same_characters_stay_where_they_are_medicine(identifier, case):
    assert mask(source_of(case), [identifier]) == starred(case)
