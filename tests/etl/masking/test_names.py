"""Names are found by the words around them."""

import pytest

from etl.masking import mask
from tests.etl.masking.marked import source_of, starred


@pytest.mark.parametrize(
    "case",
    [
        "姓名：⟦张三⟧ 性别：男",
        "姓名：⟦张三⟧性别：男年龄：45岁",
        "姓 名：⟦张 三⟧  科室：心内科",
        "患者姓名：⟦欧阳娜娜⟧",
        "姓名：⟦阿依古丽·买买提⟧ 民族：维吾尔族",
        "姓名：⟦扎西多吉⟧，藏族",
        "姓名：⟦黄连⟧",
        "【姓名】⟦李四⟧【性别】女",
        '{"name": "⟦王五⟧", "sex": "男"}',
        "Name: ⟦John Smith⟧ Sex: M",
        "联系人：⟦李秀英⟧ 关系：配偶",
        "联系人（妻子）：⟦高翠兰⟧",
        "病史陈述者：患者本人及其妻⟦周桂芳⟧",
        "<td>姓名</td><td>⟦赵六⟧</td><td>性别</td>",
    ],
)
def test_labelled_fields(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "主治医师：⟦王建国⟧ 住院医师：⟦白雪⟧",
        "医师签名：⟦刘洋⟧/⟦陈静⟧",
        "手术者：⟦孙立⟧ 助手：⟦钱多多⟧、⟦于海⟧ 麻醉医师：⟦方圆⟧",
        "⟦王建国⟧主任医师查房记录",
        "今日随⟦司马光明⟧副主任医师查房",
        "请心内科⟦黄志强⟧教授会诊",
        "主治医师⟦李明⟧查房后指示",
        "已告知⟦王⟧主任",
        "穿刺者：⟦于洋⟧",
        "会诊医师：心内科 ⟦刘建平⟧",
        "参加人员：⟦赵刚⟧主任医师、⟦钱丽⟧主治医师、⟦孙涛⟧、⟦李娜⟧",
        "⟦赵刚⟧、⟦钱丽⟧医师查看患者",
        "继续观察。\n⟦刘志远⟧\n",
        "报告医师:⟦吴昊⟧审核医师:⟦郑爽⟧",
    ],
)
def test_staff_and_signatures(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "患者⟦张三⟧，男，45岁",
        "⟦张三⟧，女，45岁，因胸痛入院",
        "患者⟦高飞⟧，男",
        "患者⟦李建军⟧因胸痛2小时入院",
        "患儿⟦王梓涵⟧，3岁",
        "⟦刘芳⟧ 女 62岁",
        "⟦陈东⟧（男，50岁）",
        "患者⟦王强⟧男45岁",
        "⟦热依汗·艾山⟧，女，30岁",
        "12床⟦张桂兰⟧诉头晕",
    ],
)
def test_openings(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "其子⟦张伟⟧代诉病史",
        "已向其女⟦张丽⟧交代病情",
        "由女儿⟦李娜⟧陪同入院",
        "已与患者丈夫⟦马建华⟧沟通",
        "⟦王丽⟧之子，生后2小时",
        "⟦赵敏⟧（女儿）表示理解",
        "⟦陈⟧女士来电咨询",
        "父：⟦黄大山⟧ 母：⟦高小兰⟧",
        "⟦张三⟧的妻子来院",
    ],
)
def test_relatives(case):
    assert mask(source_of(case)) == starred(case)


@pytest.mark.parametrize(
    "case",
    [
        "姓名：⟦高飞⟧\n今日⟦高飞⟧精神可。",
        "姓名：⟦黄连⟧\n处方：黄连6g，黄芩10g。⟦黄连⟧女士已取药。",
        "<!--⟦ 姓名：张三 ⟧-->今日⟦张三⟧精神可。",
    ],
)
def test_a_name_found_once_is_masked_throughout(case):
    assert mask(source_of(case)) == starred(case)
