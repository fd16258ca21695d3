"""Words with two spellings that mean the same in any name, as concept names spell them."""

_ANY_TYPE = {
    "粘膜": "黏膜",
    "粘液": "黏液",
    "黏连": "粘连",
    "食道": "食管",
    "纵膈": "纵隔",
    "返流": "反流",
    "两侧": "双侧",
    "两肺": "双肺",
    "两肾": "双肾",
    "两乳": "双乳",
    "两下肢": "双下肢",
    "两上肢": "双上肢",
    "冠脉": "冠状动脉",
    "综合症": "综合征",
    "脑梗塞": "脑梗死",
    "心肌梗塞": "心肌梗死",
    "鳞癌": "鳞状细胞癌",
    "腺鳞癌": "腺鳞癌",  # not the word above
    "淋巴节": "淋巴结",
}

SPELLINGS = {
    "Disease": _ANY_TYPE | {"机能": "功能", "何杰金": "霍奇金", "紫绀": "发绀", "浮肿": "水肿", "疤痕": "瘢痕"},
    "Symptom": _ANY_TYPE | {"浮肿": "水肿", "紫绀": "发绀", "罗音": "啰音", "疤痕": "瘢痕", "搔痒": "瘙痒"},
    "Anatomy": _ANY_TYPE,
    "Surgery": _ANY_TYPE | {"成型术": "成形术"},
    "Therapy": _ANY_TYPE,
    "Imaging": _ANY_TYPE | {"PET/CT": "PET-CT", "强化CT": "增强CT", "CT增强": "增强CT", "造影术": "造影"},
    "Exam": _ANY_TYPE | {"纤支镜": "纤维支气管镜"},
}
