import pytest

from etl.errors import QuestionError
from etl.search.names import Fit, Word, is_regimen, regimens_with
from etl.search.terms import Part, parse_term
from etl.search.tumours import read_tumour

# A type, a word, the names that count, and those that do not.
CASES = """
Disease 胃癌 | 胃腺癌 贲门癌 胃窦低分化腺癌 残胃癌 胃癌肝转移 胃恶性肿瘤 胃肝样腺癌 | 胃肿瘤 胃癌前病变 肺癌胃转移
Disease 胃癌 | 食管胃结合部腺癌 幽门管MT | 胃周淋巴结转移癌 胃肠道恶性肿瘤 胃炎伴食管癌 宫颈胃型腺癌 胃淋巴瘤 腺癌
Disease 肝癌 | 肝细胞癌 原发性肝癌 肝右叶恶性肿瘤 | 肝转移癌 转移性肝癌 结肠肝曲腺癌 胃肝样腺癌 肝继发恶性肿瘤
Disease 肝转移 | 肝脏多发转移瘤 胃癌肝转移 转移性肝癌 肝继发恶性肿瘤 肝、肺转移 | 肝癌转移 肝癌肺转移 肝门淋巴结转移
Disease 淋巴结转移 | 腋窝淋巴结癌转移 | 转移 淋巴结肿大
Disease 骨转移 | 多发骨转移 左侧肋骨转移瘤 | 锁骨上转移 骨肉瘤肺转移
Disease 肝囊肿 | 肝脏囊肿 | 肾囊肿
Disease 肺腺癌 | 右肺上叶浸润性腺癌 | 肺癌 左肺鳞状细胞癌
Disease 乳腺癌 | 左乳浸润性导管癌 乳癌 | 甲状腺乳头状癌 乳腺导管原位癌
Disease 贲门癌 | 贲门溃疡型腺癌 | 胃癌 胃窦癌
Disease 小细胞肺癌 | 广泛期小细胞肺癌 | 非小细胞肺癌 肺癌
Disease 腺癌 | 胃腺癌 | 甲状腺癌 乳腺癌
Disease 恶性肿瘤 | 胃癌 骨肉瘤 急性白血病 | 癌前病变 类白血病反应 胃肿瘤
Disease 高血压 | 妊娠期高血压 高血压性心脏病 | 肺动脉高血压 高血压家族史
Disease 糖尿病 | 2型糖尿病 糖尿病肾病 | 糖尿病前期
Disease 白内障 | 右眼白内障 | 青光眼
Symptom I度骨髓抑制 | I度骨髓抑制反应 I°骨髓抑制 | II度骨髓抑制 骨髓抑制
Drug 红霉素 | 红霉素软膏 | 柔红霉素 罗红霉素
Drug 胰岛素 | 甘精胰岛素 | 胰岛素样生长因子
Drug *铂 | 顺铂 奥沙利铂 | 铂类
Disease 稳定型心绞痛 | 慢性稳定型心绞痛 | 不稳定型心绞痛
Disease 心绞痛 | 不稳定型心绞痛 | 可疑心绞痛
Disease 完全性肠梗阻 | 急性完全性肠梗阻 | 不完全性肠梗阻
Disease 流产 | 稽留流产 不全流产 | 先兆流产 先兆性流产
Disease 早产 | 自发性早产 | 先兆早产 早产先兆
Disease 偏头痛 | 无先兆偏头痛 | 偏头痛样发作
Symptom 骨髓抑制 | II度骨髓抑制 骨髓抑制3级 | 0度骨髓抑制 骨髓抑制0度 骨髓抑制(0级) 0°化疗后骨髓抑制 0-I度骨髓抑制
Disease 脊柱侧弯 | 40度脊柱侧弯 脊柱侧弯30° | 脊柱侧弯0°
Disease 急性肝衰竭 | 药物性急性肝衰竭 | 亚急性肝衰竭 慢加急性肝衰竭
Disease 代偿期肝硬化 | 酒精性代偿期肝硬化 | 失代偿期肝硬化
Disease 流感 | 甲型流感 | 副流感病毒感染 流感嗜血杆菌肺炎
Disease 鼻窦炎 | 副鼻窦炎 | 鼻炎
Disease 肺炎 | 肺炎支原体肺炎 | 肺炎克雷伯菌败血症
Disease 哮喘 | 咳嗽变异性哮喘 | 心源性哮喘
Disease 麻疹 | 麻疹肺炎 | 荨麻疹 麻疹接触史
Disease 乙肝 | 慢性乙肝 | 乙肝病毒携带者 乙肝表面抗体阳性
Disease 伤寒 | 肠伤寒 | 副伤寒 斑疹伤寒
Disease 淋巴瘤 | 甲状腺淋巴瘤 | 腮腺腺淋巴瘤
Symptom 发热 | 高热 午后低热 | 低热量摄入 无高热
Disease 脑卒中 | 急性脑梗死 小脑出血 蛛网膜下腔出血 | 外伤性蛛网膜下腔出血 短暂性脑缺血发作
Surgery 全胃切除术 | 根治性全胃切除术 | 次全胃切除术 近全胃切除术
Surgery 肺叶切除术 | 右上肺叶切除术 | 亚肺叶切除术
Therapy 全身化疗 | 再次全身化疗 第2次全身化疗 | 局部化疗
Therapy 辅助化疗 | 术后辅助化疗 辅助放化疗 | 新辅助化疗 新辅助放化疗
Therapy 放疗 | 放化疗 同步放化疗 | 化疗
Therapy 化疗 | 放化疗 同步放化疗 序贯化放疗 新辅助化疗 | 放疗 化疗禁忌
Drug 胰岛素 | 胰岛素类似物 | 胰岛素增敏剂 胰岛素促泌剂
Drug 泼尼松 | 醋酸泼尼松片 | 泼尼松龙 醋酸泼尼松龙片 甲泼尼松
Drug 紫杉醇 | 白蛋白紫杉醇 | 多西紫杉醇
Drug 白蛋白 | 20%白蛋白 | 白蛋白紫杉醇
Drug 葡萄糖 | 5%葡萄糖注射液 | 10%葡萄糖酸钙
Drug 美托洛尔 | 琥珀酸美托洛尔缓释片 酒石酸美托洛尔 注射用酒石酸美托洛尔 | 比索洛尔
Drug 氯吡格雷 | 硫酸氯吡格雷片 硫酸氢氯吡格雷 | 氯吡格雷抵抗
Drug 氯化钾 | 10%氯化钾 0.3%氯化钾注射液 | 氯化钠
Drug 甘油 | 10%甘油 | 硝酸甘油
LabTest 血红蛋白 | 血红蛋白 | 糖化血红蛋白 血红蛋白电泳
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_which_names_count(case):
    word, counted, others = map(str.split, case.split("|"))
    assert [name for name in counted + others if Word(*word, ()).fit(name)] == counted


def test_other_names_and_sites():
    assert Word("Disease", "慢性阻塞性肺疾病", ["慢阻肺"]).fit("慢阻肺急性加重") == Fit.PART
    assert not Word("Disease", "支气管哮喘", ["哮喘", "哮喘病"]).fit("心源性哮喘病")
    gastric, hepatic, spread = map(read_tumour, ("胃癌", "肝癌", "肝转移"))
    assert spread.lacks_site("转移性腺癌") and spread.lies_at("转移性腺癌", "肝右叶")
    assert not spread.lies_at("转移", "肝门淋巴结")
    assert gastric.lies_at("低分化腺癌", "贲门")
    assert not gastric.lies_at("腺癌", "胃小弯淋巴结")
    assert not hepatic.lies_at("腺癌", "肝")


def test_regimens():
    names = ["MFOLFOX6", "FOLFIRI", "SOX", "BSOX"]
    assert [name for name in names if is_regimen(name, regimens_with("奥沙利铂"))] == ["MFOLFOX6", "SOX"]


def test_a_term():
    assert parse_term("胃癌，code：C16, NOT:exact:drug:1,6-二磷酸果糖", ["Drug"]) == [
        Part("胃癌"),
        Part("C16", code=True),
        Part("1,6-二磷酸果糖", "Drug", exact=True, unwanted=True),
    ]


@pytest.mark.parametrize("term", ["", " , ", "*", "not:胃癌", "Drug:", "Drugs:顺铂"])
def test_no_term(term):
    with pytest.raises(QuestionError):
        parse_term(term, ["Drug"])
