"""What decides whether one name is a kind of another. Model-written; no clinician has checked it."""

# Types between which the model, or the writer, may waver. A word means the names of one such family.
FAMILIES = [("Disease", "Symptom"), ("Drug", "Therapy", "Surgery"), ("Imaging", "Exam"), ("LabTest", "Vital")]
# A longer name is another measure: 糖化血红蛋白 is no 血红蛋白.
WHOLE_NAME_ONLY = ("LabTest", "Vital")
# A prefix makes another substance: 柔红霉素 is no 红霉素.
FROM_THE_START_ONLY = ("Drug",)
ANY_PREFIX = "胰岛素 紫杉醇 干扰素 肝素".split()  # but not for these

# Inside a name, either way of writing these counts.
VARIANTS = {"度": "°", "肝": "肝脏", "肾": "肾脏", "脾": "脾脏"}

# Around a word, these make the name something else: 非小细胞肺癌, 糖尿病前期.
UNDOING_BEFORE = "非 无 不伴 未 抗 假 假性".split()
UNDOING_AFTER = "前期 前病变 样 家族史 疫苗 抗体 筛查 过敏 抵抗 耐药 危险 风险".split()
# These hold the word, and are not it.
FALSE_FRIENDS = {
    "高血压": "肺动脉高血压 门静脉高血压 门脉高血压 颅内高血压",
    "腺癌": "乳腺癌 胰腺癌 甲状腺癌 前列腺癌 胸腺癌 腮腺癌 肾上腺癌",
    "癌": "癌旁 癌前 癌胚",
    "骨": "锁骨上 锁骨下 胸骨旁 胸骨后",
    "风湿": "类风湿",
    "伤寒": "副伤寒 斑疹伤寒",
    "白血病": "类白血病",
}
# These do not hold the word, and are it.
KINDS = dict.fromkeys(("恶性肿瘤", "癌症"), "恶性肿瘤 癌 肉瘤 淋巴瘤 白血病 骨髓瘤 恶性黑色素瘤")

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
