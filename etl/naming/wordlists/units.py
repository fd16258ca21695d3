"""The units of doses and results, as they stand in cleaned text."""

# Each unit's one spelling, then its others.
UNIT_SPELLINGS = {
    "kg": "千克 公斤",
    "g": "克",
    "mg": "毫克",
    "ug": "μg mcg 微克",
    "ng": "纳克",
    "l": "升",
    "dl": "分升",
    "ml": "毫升 cc",
    "ul": "μl 微升",
    "mol": "摩尔",
    "mmol": "毫摩尔 毫摩",
    "umol": "μmol 微摩尔 微摩",
    "u": "单位",
    "uu": "μu",
    "iu": "国际单位",
    "uiu": "μiu",
    "m": "米",
    "cm": "厘米 公分",
    "mm": "毫米",
    "m2": "m² m^2 平方米",
    "1.73m2": "1.73m² 1.73m^2",
    "mm3": "mm³ mm^3",
    "mmhg": "毫米汞柱",
    "kpa": "千帕",
    "℃": "摄氏度 °c",
    "s": "秒 sec",
    "min": "分 分钟",
    "h": "小时 hr 1h",
    "24h": "24小时",
    "d": "天 日 day",
    "w": "周",
    "hp": "hpf 高倍视野",
    "lp": "lpf 低倍视野",
    "copies": "copy 拷贝",
    "mci": "毫居 毫居里",
}

COUNTED = "片 粒 颗 支 包 袋 瓶 丸 滴 喷 吸 揿 贴 枚 盒 勺 次 个 只 #".split()

OTHER_UNITS = """
    % ‰ 斤 pg fl nmol pmol meq mosm mu ku miu kiu ru au mau bu cfu co coi cmh2o mmh2o ms gy cgy mbq axaiu auc
""".split()

# Whole units with a spelling of their own.
COMPOUND_SPELLINGS = {"bpm": "/min", "次/min": "/min", "mg/lfeu": "mg/l feu", "ug/mlfeu": "ug/ml feu"}

COMPARATORS_BEFORE = {
    "<": "< 小于 低于 少于 不足 不到",
    ">": "> 大于 高于 超过",
    "<=": "<= ≤ ≦ ⩽ 小于等于 不超过 不高于 不大于",
    ">=": ">= ≥ ≧ ⩾ 大于等于 不低于 不小于 至少",
}
COMPARATORS_AFTER = {"以下": "<=", "以内": "<=", "以上": ">="}

# Words round a number that leave it as it is.
LEADING = "= 约 大约 约为 为 达 高达 高至 低至 升至 降至 最高 最低".split()
TRAILING = "↑ ↓ (↑) (↓) 左右".split()
