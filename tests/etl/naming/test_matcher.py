"""The tables are made up, in the manner of the national ones."""

import pytest

from etl.naming import guards
from etl.naming.matcher import EXACT, NO_MATCH, VAGUER, Matcher
from etl.naming.tables import Term


def table(text):
    words = text.split()
    return [Term(code, term) for code, term in zip(words[::2], words[1::2], strict=True)]


DIAGNOSES = table("""
    C16.0 贲门恶性肿瘤  C16.2 胃体恶性肿瘤  C16.3 胃窦恶性肿瘤  C16.9 胃恶性肿瘤  C16.901 胃恶性肿瘤  C20 直肠恶性肿瘤
    C22.0 肝细胞癌  C22.9 肝恶性肿瘤  C34.1 肺上叶恶性肿瘤  C34.9 肺恶性肿瘤  C34.901 左肺恶性肿瘤  C37 胸腺恶性肿瘤
    C50.9 乳房恶性肿瘤  C73 甲状腺恶性肿瘤  C76.1 胸部恶性肿瘤  C77.9 淋巴结恶性肿瘤  C77.901 淋巴结继发性恶性肿瘤
    C78.7 肝和肝内胆管的继发性恶性肿瘤  C80.9 癌，未特指  D13.1 胃良性肿瘤  E10.9 1型糖尿病  E14.9 糖尿病
    E87.5 高钾血症  I10 高血压  I25.1 冠状动脉粥样硬化性心脏病  I48.9 心房颤动［心房纤颤］  I50.9 心力衰竭
    J44.9 慢性阻塞性肺病  K29.4 慢性萎缩性胃炎  K85.9 急性胰腺炎  N28.1 肾囊肿  N87.2 宫颈病变III级
    M60.9 肌炎  R51 头痛  G44.8 头痛  M80700/3 鳞状细胞癌  M82600/3 甲状腺乳头状癌
""")
OPERATIONS = table("""
    06.2 单侧甲状腺叶切除术  06.4 甲状腺全部切除术  41.5x00 全脾切除术  50.29 肝病损切除术  51.22 胆囊切除术
    55.51 单侧肾切除术  55.54 双侧肾切除术  55.5101 腹腔镜下单侧肾切除术  47.01 腹腔镜下阑尾切除术  46.1 结肠造口术
""")
DRUGS = table("""
    XL01XA 奥沙利铂  XL01BC 氟尿嘧啶  XD06 氟尿嘧啶软膏剂  XL01BC 卡培他滨  XL01BA 甲氨蝶呤  XL04AX 甲氨蝶呤
    XJ01DD 头孢他啶  XL01EX 甲磺酸阿帕替尼片  XC07AB 酒石酸美托洛尔片  ZA12C 丹七片(胶囊、颗粒)  XA12 硫酸镁
    XH02 布地奈德肠溶胶囊  XR03B 布地奈德吸入剂  XC08C 左氨氯地平(左旋氨氯地平)  XL01CD 紫杉醇(白蛋白结合型)
""")


def cases(text):
    """A name, then its code or a dash."""
    return [(name, None if code == "-" else code) for name, code in table(text)]


@pytest.fixture(scope="module")
def diagnoses():
    return Matcher(DIAGNOSES)


@pytest.mark.parametrize(
    ("name", "code"),
    cases("""
        胃癌 C16.901  贲门腺癌 C16.0  胃窦部中-低分化腺癌 C16.3  直腸ｃａ C20  左上肺鳞癌 C34.1  左肺癌 C34.901
        右肺癌 C34.9  右侧乳腺浸润性导管癌 C50.9  胸腺癌 C37  甲状腺乳头状癌 C73  高分化肝细胞肝癌 C22.0
        胃管状腺瘤 D13.1  肝多发转移瘤 C78.7  转移性肝癌 C78.7  淋巴结转移性腺癌 C77.901  冠心病 I25.1  慢阻肺 J44.9
        房颤 I48.9  高血压病 I10  I型糖尿病 E10.9  左肾多发小囊肿 N28.1  鳞状细胞癌 M80700/3
        腺癌 -  低分化癌 -  癌 -  胃肿瘤 -  胃原位癌 -  胃淋巴瘤 -  胃癌肝转移 -  肺转移癌 -  转移性乳腺癌 -  肝腺癌 -
        2型糖尿病 -  低钾血症 -  慢性胰腺炎 -  慢性非萎缩性胃炎 -  肺动脉高血压 -  左心衰竭 -  宫颈病变I-II级 -
        多发性肌炎 -
        胃癌? -  头痛 -
    """),
)
def test_diagnoses(diagnoses, name, code):
    assert diagnoses.match([name])[0].code == code


@pytest.mark.parametrize(
    ("name", "sites", "code"),
    [
        ("腺癌", "贲门", "C16.0"),
        ("低分化腺癌", "胃 胃窦 浆膜层", "C16.3"),
        ("胃癌", "胃体", "C16.2"),
        ("腺癌", "贲门 胃体", "C16.9"),
        ("囊肿", "右肾", "N28.1"),
        ("转移性腺癌", "肝脏", "C78.7"),
        ("癌转移", "肝", "C78.7"),
        ("胃癌", "肝", "C16.901"),
        ("高血压", "", "I10"),
        ("腺癌", "", None),
        ("腺癌", "淋巴结", None),
        ("腺癌", "肝", None),
        ("转移癌", "胃窦", None),
        ("腺癌", "贲门 直肠", None),
        ("腺癌", "贲门 卵巢", None),
    ],
)
def test_a_diagnosis_at_its_sites(diagnoses, name, sites, code):
    assert diagnoses.match_at_sites([name], [sites.split()])[0].code == code


@pytest.mark.parametrize(
    ("name", "code"),
    cases("""
        胆囊摘除 51.22  左肾切除术 55.51  双肾切除 55.54  右肾切除术(腹腔镜) 55.5101  肝脏巨大肿物切除术 50.29
        脾切除 41.5x00  结肠造瘘 46.1  双侧甲状腺全切 06.4  左侧甲状腺全切术 06.2
        阑尾切除术 -  腹腔镜胆囊切除术 -  肾切除术 -  左肾部分切除术 -  结肠造口还纳术 -  肝切除术 -
    """),
)
def test_operations(name, code):
    assert Matcher(OPERATIONS).match([name])[0].code == code


@pytest.mark.parametrize(
    ("name", "code"),
    cases("""
        乐沙定 XL01XA  注射用奥沙利铂 XL01XA  5-fu XL01BC  氟尿嘧啶乳膏 XD06  阿帕替尼 XL01EX  倍他乐克 XC07AB
        丹七颗粒 ZA12C  施慧达 XC08C  白蛋白紫杉醇 XL01CD  普米克令舒 XR03B
        甲氨蝶呤 -  头孢他美 -  琥珀酸美托洛尔缓释片 -  丹七注射液 -  硫酸钙 -  头孢他啶滴眼液 -  布地奈德 -  紫杉醇 -
    """),
)
def test_drugs(name, code):
    assert Matcher(DRUGS).match([name])[0].code == code


def test_a_drug_with_several_products_gets_the_code_of_its_substance():
    products = table("XL01XAA999B001010100001 注射用奥沙利铂  XL01XAA999B002010100002 奥沙利铂注射液")
    assert Matcher(products).match(["奥沙利铂"])[0].code == "XL01XAA999"


def test_pairs_come_first_and_may_name_a_code():
    matcher = Matcher(DIAGNOSES, [("头痛", "R51"), ("胃Ca伴血压高", "高血压##胃恶性肿瘤"), ("某病", "不在表中")])
    assert matcher.match(["头痛", "胃CA伴血压高", "某病", ""]) == [
        ("R51", "头痛", EXACT),
        ("I10", "高血压", EXACT),
        NO_MATCH,
        NO_MATCH,
    ]
    assert matcher.unknown_terms == ["不在表中"]
    assert Matcher(DRUGS, [("MTX", "XL01BA")]).match(["甲氨蝶呤"])[0].code == "XL01BA"


def test_a_pair_serves_the_other_side_unless_its_term_names_one():
    matcher = Matcher(DIAGNOSES, [("左肾水泡", "肾囊肿"), ("左肺坏瘤", "左肺恶性肿瘤")])
    assert [match.code for match in matcher.match(["右肾水泡", "右肺坏瘤"])] == ["N28.1", None]


def test_nothing_to_match():
    assert Matcher([]).match(["胃癌"]) == [NO_MATCH]
    assert Matcher(DIAGNOSES).match([]) == []


def test_enough_pairs_teach_which_words_do_not_matter():
    organs = "胃 肝 脾 胰 肾 肺 舌 喉 胆囊 直肠 结肠 膀胱 卵巢 子宫 食管 腮腺 气管 阑尾 垂体 睾丸".split()
    acts, asides = ["切除", "修补", "活检", "切开"], ["急诊", "择期", "二次", "床旁", "门诊", "试行"]
    bodies = [organ + act for organ in organs for act in acts]
    terms = [Term(f"{10 + number}.1", f"{body}术") for number, body in enumerate(bodies)]
    pairs = [(aside + body, f"{body}术") for body in bodies for aside in asides if aside + body != "急诊肝修补"]
    names = ["急诊肝修补", "急诊输尿管修补", "急诊肝移植", "莫名其妙"]
    matches = Matcher(terms, pairs).match(names)
    assert [match.term for match in matches] == ["肝修补术", None, None, None]
    assert 0.8 < matches[0].score <= VAGUER
    assert [Matcher(terms[::-1], pairs[::-1]).match([name])[0] for name in names[:2]] == matches[:2]
    assert Matcher(terms).match(names[:1]) == [NO_MATCH]


@pytest.mark.parametrize(
    ("name", "term"),
    table("""
        右肺癌 左肺癌  左肾切除 双肾切除  1型呼吸衰竭 II型呼吸衰竭  甲型肝炎 乙型肝炎  非霍奇金淋巴瘤 霍奇金淋巴瘤
        胃良性肿瘤 胃恶性肿瘤  肝转移癌 肝癌  肱骨骨折 股骨骨折  胆囊切除 腹腔镜胆囊切除  慢性肾炎 急性肾炎
        滤器去除 滤器置入  上腔静脉炎 下腔静脉炎  低血糖 高血糖  陈旧性骨折 骨折
    """),
)
def test_the_guards_part_lookalikes(name, term):
    assert not guards.allows(name, term, precedent=term)
    assert guards.allows(name, term, precedent=name)
