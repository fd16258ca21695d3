"""What decides whether one name is a kind of another. Model-written; no clinician has checked it."""

# Types between which the model, or the writer, may waver. A word means the names of one such family.
FAMILIES = [("Disease", "Symptom"), ("Drug", "Therapy", "Surgery"), ("Imaging", "Exam"), ("LabTest", "Vital")]
# A longer name is another measure: 糖化血红蛋白 is no 血红蛋白.
WHOLE_NAME_ONLY = ("LabTest", "Vital")
# A prefix makes another substance: 柔红霉素 is no 红霉素.
SUBSTANCES = ("Drug",)
ANY_PREFIX = "胰岛素 紫杉醇 干扰素 肝素".split()  # but not for these
# A strength or a salt leaves it the same, with these acids or those of etl.naming: 20%甘露醇, 琥珀酸美托洛尔.
MORE_ACIDS = "二盐酸 丙酸 二丙酸 丁酸 戊酸 糠酸 苯甲酸 棕榈酸 十一酸 双羟萘酸".split()
# An ending makes another substance too: 葡萄糖酸钙 is no 葡萄糖.
ANOTHER_SUBSTANCE = r"[酸酶胺酮龙苷碱能]|原(?!研)"

# Inside a name, the second counts for the first.
VARIANTS = {"度": "°", "肝": "肝脏", "肾": "肾脏", "脾": "脾脏", "放疗": "放化疗", "化疗": "放化疗"}

_GRADE_ZERO = r"(?<![\d.])[0O零〇](?:[-~][I1])?[度°级]"
# Patterns that, beside a word, make the name something else. ▸ is where the word starts.
UNDOING_BEFORE = [
    r"(?:[非无不未抗假]|不伴有?|不含|未见|无明显|假性|预防|可疑|疑似)▸",  # 非小细胞肺癌, 不稳定型心绞痛
    r"(?:亚|慢加)▸",  # 亚急性肝衰竭, 亚肺叶切除术
    r"副▸(?!鼻窦)",  # 副流感
    r"先兆性?▸(?!偏头痛)",  # 先兆流产
    r"(?:近|(?<![再首多每本此末\d一二两三四五六七八九十])次)▸全",  # 次全胃切除术, but not 再次全身化疗
    r"新▸辅助",
    r"失▸代偿",
    r"欠▸(?:稳定|规则|均匀)",
    r"类▸(?:风湿|白血病|天疱疮|丹毒|鼻疽|肝素)",
    rf"{_GRADE_ZERO}(?:[放化]+疗后)?▸",  # 0度骨髓抑制
]
UNDOING_AFTER = [
    *"前期 前病变 前状态 前兆 先兆 倾向 样 家族史 接触史 危险 风险 高危人群 高危因素 筛查 疫苗 抗体 阴性".split(),
    *"过敏 抵抗 耐药 禁忌 增敏剂 促泌剂 拮抗剂 抑制剂 激动剂 释放试验 受体(?:拮抗|激动|阻|调节)".split(),
    r"(?:病毒|基因)?携带|表面抗[原体]",
    rf"[(:]?{_GRADE_ZERO}",
]
# These hold the word, and are not it.
FALSE_FRIENDS = {
    "高血压": "肺动脉高血压 肺高血压 门静脉高血压 门脉高血压 颅内高血压 眼高血压 腹腔高血压 白大衣高血压",
    "腺癌": "乳腺癌 胰腺癌 甲状腺癌 前列腺癌 胸腺癌 腮腺癌 肾上腺癌",
    "癌": "癌旁 癌前 癌胚",
    "淋巴瘤": "腺淋巴瘤",
    "骨": "锁骨上 锁骨下 胸骨旁 胸骨后",
    "伤寒": "斑疹伤寒",
    "流感": "流感嗜血 流感杆菌",
    "肺炎": "肺炎克雷伯 肺炎链球菌 肺炎球菌 肺炎支原体 肺炎衣原体",
    "哮喘": "心源性哮喘 心原性哮喘 心脏性哮喘 心性哮喘 哮喘性支气管炎",
    "结核": "结核菌素",
    "麻疹": "荨麻疹",
    "风疹": "风疹团 风疹块",
    "卒中": "垂体卒中 瘤卒中 胎盘卒中",
    "发热": "高热量 低热量 恶性高热",
    "泼尼松": "泼尼松龙 强的松龙 氢化泼尼松",
    "紫杉醇": "多西紫杉醇 多烯紫杉醇",
    "白蛋白": "白蛋白紫杉醇 白蛋白结合",
    "胰岛素": "胰岛素针头",
    "肝素": "肝素帽",
    "鱼精蛋白": "鱼精蛋白锌",
    "腺苷": "腺苷蛋氨酸 腺苷钴胺",
    "肌酸": "磷酸肌酸",
}
# Names that only end as a false friend does: 腺淋巴瘤 is benign, and 甲状腺淋巴瘤 is not.
TRUE_FRIENDS = "甲状腺淋巴瘤 乳腺淋巴瘤 胰腺淋巴瘤 肾上腺淋巴瘤 前列腺淋巴瘤 胸腺淋巴瘤".split()
# These do not hold the word, and are it.
KINDS = {
    **dict.fromkeys(("恶性肿瘤", "癌症"), "恶性肿瘤 癌 肉瘤 淋巴瘤 白血病 骨髓瘤 恶性黑色素瘤"),
    "发热": "高热 低热 高烧 低烧 中等度热 稽留热 弛张热 间歇热",
    "脑卒中": "脑梗 脑栓塞 脑血栓 脑出血 脑内出血 脑干梗死 脑干出血 基底节区梗死 基底节区出血 蛛网膜下腔出血",
    "放疗": "放、化疗",
    "化疗": "化放疗",
}
# A name with this anywhere in it is not the word.
RULED_OUT_BY = {"脑卒中": "外伤|创伤|挫裂?伤"}

CANCER = "癌 恶性肿瘤 MT".split()
# What stands between an organ and 癌 in a name that is not that organ's cancer.
NOT_THE_ORGANS = r"转移|继发|淋巴结|原位|[癌瘤炎侵旁伴并及和类、,]|周(?!围型)"
SECONDARY = r"(?:转移|继发)性[左右双]?侧?$"
NOT_THE_TUMOUR = "栓前旁胚"  # after 癌

SPREAD = "转移 继发".split()
SPREAD_TO_IT = r"(?:(?:(?<=淋巴结)癌)?转移|继发性?恶性)"  # after the organ
# What stands between an organ and 转移 in a name that is no spread to that organ.
NOT_SPREAD_TO = r"[癌瘤门旁周伴并]|MT|淋巴结"
SITELESS_SPREAD = r"(?:多发性?)?(?:癌|肿瘤)?转移(?:性.{0,8}[癌瘤]|性?病?[癌瘤灶变])?"

# Each organ, by the names that its cancer goes by, with the pattern of its parts.
ORGANS = {
    "胃": r"胃(?![肠左右泌]|网膜)|贲门|幽门",
    "食管": r"食管",
    "肺": r"肺(?!动脉)|支气管",
    "肝": r"肝(?![曲门外区])",
    "结肠": r"结肠|盲肠|回盲",
    "直肠": r"(?<!结)直肠",
    "结直肠 大肠": r"结肠|盲肠|回盲|直肠|大肠",
    "乳腺 乳房 乳": r"乳腺|乳房|(?<=[左右双侧])乳|^乳(?=癌)",
    "胰腺": r"胰",
    "胆囊": r"胆囊",
    "甲状腺": r"甲状腺",
    "肾": r"肾(?!上腺|盂)",
    "膀胱": r"膀胱",
    "前列腺": r"前列腺",
    "宫颈 子宫颈": r"宫颈",
    "子宫内膜": r"子宫内膜",
    "卵巢": r"卵巢",
    "鼻咽": r"鼻咽",
}

# Regimens that hold these drugs wherever they are given. TP and the like, which differ by ward, are left out.
REGIMENS = {
    "奥沙利铂": "XELOX SOX FOLFOX FOLFOXIRI FOLFIRINOX FLOT EOX GEMOX XELOXIRI",
    "卡培他滨": "XELOX XELIRI XELOXIRI EOX ECX",
    "替吉奥": "SOX",
    "氟尿嘧啶": "FOLFOX FOLFIRI FOLFOXIRI FOLFIRINOX FLOT ECF DCF FEC CAF CMF",
    "伊立替康": "FOLFIRI FOLFOXIRI FOLFIRINOX XELIRI XELOXIRI",
    "多西他赛": "FLOT DCF",
    "吉西他滨": "GEMOX GDP",
    "表柔比星": "ECF ECX EOX FEC",
    "顺铂": "ECF ECX DCF BEP GDP DHAP",
    "环磷酰胺": "CHOP R-CHOP FEC CAF CMF",
    "利妥昔单抗": "R-CHOP",
    "博来霉素": "ABVD BEP",
}
