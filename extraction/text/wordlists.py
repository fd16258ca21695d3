"""The words that give a note its structure, as they stand in cleaned text."""

from collections.abc import Iterable

# Each section's name, then its other spellings.
SECTION_SPELLINGS = {
    "主诉": "代主诉",
    "现病史": "简要病史 病史摘要 病例特点 病历摘要 病情摘要 入院情况 入院时情况",
    "既往史": "既往病史 过去史 疾病史 传染病史 手术史 外伤史 手术外伤史 输血史 预防接种史 用药史 系统回顾",
    "过敏史": "药物过敏史 食物过敏史 药物食物过敏史 食物药物过敏史 食物及药物过敏史 过敏药物 药物过敏",
    "个人史": "个人生活史 吸烟史 饮酒史 出生史 喂养史 生长发育史 流行病学史",
    "婚育史": "婚姻史 生育史 月经史 月经婚育史 月经及婚育史 月经生育史 孕产史",
    "家族史": "家族病史 家庭史 家族遗传史",
    "体格检查": "查体 体检 入院查体 出院查体 专科检查 专科情况 专科查体 妇科检查 生命体征",
    "辅助检查": "辅检 实验室检查 影像学检查 实验室及器械检查 检验结果 检查结果",
    "检查所见": "影像所见 影像表现 影像学表现 超声所见 内镜所见 镜下所见 肉眼所见 大体所见",
    "检查结论": "影像诊断 影像学诊断 超声诊断 内镜诊断 诊断意见 诊断印象 印象",
    "诊断": "临床诊断 目前诊断 门诊诊断 西医诊断 中医诊断 主要诊断 其他诊断 补充诊断 修正诊断 确定诊断",
    "入院诊断": "初步诊断",
    "出院诊断": "最后诊断 最终诊断 死亡诊断",
    "术前诊断": "",
    "术后诊断": "术中诊断",
    "病理诊断": "",
    "诊断依据": "",
    "鉴别诊断": "",
    "诊疗计划": "治疗计划 诊疗意见 治疗意见 处理意见 处理 处置 处方 医嘱",
    "诊疗经过": "治疗经过 诊治经过 住院经过 诊疗过程 病程记录 抢救经过",
    "手术经过": "手术名称 手术过程 手术记录 术中所见",
    "出院情况": "出院时情况 目前情况",
    "出院医嘱": "出院带药 出院指导 出院建议",
}

RELATIVES = """
    父母 父亲 母亲 其父 其母 双亲 爸爸 妈妈 祖父 祖母 外祖 外公 外婆 爷爷 奶奶 兄弟 姐妹 哥哥 姐姐 弟弟 妹妹
    其兄 其姐 其弟 其妹 胞兄 胞姐 胞弟 胞妹 同胞 儿子 女儿 子女 其子 其女 配偶 爱人 丈夫 妻子 其夫 其妻
    叔叔 伯父 舅舅 姑姑 姑妈 姨妈 亲属 家人 家中无 家中有 家中成员 家中其他 家族 家系 家庭成员
""".split()

PATIENT = "患者 患儿 病人 本人".split()

# A relative who only attends, as in 其母诉无发热, or a turn back to the patient.
ATTENDING = "诉 述 发现 陪同 送 抱 扶 要求 拒绝 同意 呼叫 拨打 自己 自身 入院 我院 门诊 急诊".split()

# How a sentence starts when the note turns back to the patient's care without a heading.
CARE_RESUMES = "入院 门诊 急诊 查体 今 现为 为求 为进一步 自发病 起病 予 给予 诊断为 诊为 初步诊断".split()

# How a clause starts when it names what the patient takes, not what they cannot.
TAKING = "平素 长期 目前 现 规律 予 给予 改用 改为 口服 服用 入院".split()

PLAN_LABELS = "治疗 计划 措施 用药 手术 建议 治疗方案 诊疗方案 治疗原则 治疗措施 处理措施 下一步".split()


def any_of(words: Iterable[str], gap: str = "") -> str:
    """A pattern for the longest of the words, with `gap` between its characters."""
    return f"(?:{'|'.join(gap.join(word) for word in sorted(words, key=len, reverse=True))})"
