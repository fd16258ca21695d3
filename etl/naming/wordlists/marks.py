"""The words that set one name apart from a look-alike, by kind. A key is a mark, and its value the pattern."""

# A term may not have a mark that the name lacks.
CLAIMS = {
    "side": {
        "left": "左",
        "right": "右",
        "one": "[左右]|单侧|一侧|单(?![纯孔腔核胎发])",
        "both": "双(?![J腔极])|左.*右|右.*左",
    },
    "level": {"high": "高(?!位|频)|亢进|增多|过多|过速", "low": "低(?!位|温)|减退|减少|过少|过缓"},
    "course": {"acute": "(?<!亚)急性", "subacute": "亚急性", "chronic": "慢性"},
    "direction": {"upper": "上", "lower": "下", "front": "前", "back": "后", "near": "近[端段]", "far": "远[端段]"},
    "depth": {"inside": "内(?!镜|固定|分泌|障)", "outside": "外(?!科|伤)", "single": "单腔", "double": "双腔"},
    "degree": {"mild": "轻[度型]", "moderate": "中度", "severe": "重[度型症]"},
    "cause": {
        "birth": "先天",
        "later": "后天",
        "injury": "[创外]伤性",
        "drug": "药物性",
        "pregnancy": "妊娠|孕",
        "newborn": "新生儿",
    },
    "act": {
        "cut out": "切除|电切|剜除|旋切|根治",
        "cut open": "切开|切复",
        "cut through": "切断",
        "put in": "置入",
        "take out": "去除|回收",
        "replace": "置换|更换",
        "sample": "活检",
        "clip": "夹闭",
        "block": "栓塞",
        "graft": "移植",
    },
    "vessel": {"artery": "动脉|动静脉", "vein": "静脉"},
    "approach": {
        "laparoscope": "腹腔镜",
        "thoracoscope": "胸腔镜",
        "scope": "镜",
        "skin": "经皮",
        "urethra": "经尿道",
        "vagina": "经阴道|阴式",
        "open": "开放|切开复位",
        "closed": "闭合性|闭合复位",
    },
    "extent": {"whole": "(?<![次不完])全(?![麻身])", "part": "部分|次全|大部", "radical": "根治"},
}

# Nor may the name have one that the term lacks.
DECISIVE = {
    "negation": {"not": "非|不伴|(?<!肌)无(?![张力痛创])|未(?![闭分])|除外|否认|排除"},
    "nature": {
        "malignant": "恶性|癌|肉瘤|MT",
        "benign": "良性",
        "in situ": "原位(?=癌|肿瘤)",
        "secondary": "转移|继发性?恶性",
    },
    "state": {"doubted": r"\?|待排|待查|可能|可疑|疑似", "past": "陈旧|后遗|史$|术后"},
}

# A term may not name a site, or a number, that the name does not.
SITES = """
    脑 颅 脊髓 垂体 眼 睑 角膜 结膜 巩膜 虹膜 视网膜 耳 鼻 咽 喉 声带 会厌 舌 唇 腭 牙 腮腺 颌 扁桃体 甲状腺 甲状旁腺
    气管 肺 胸膜 纵隔 胸腺 心 二尖瓣 三尖瓣 冠状 乳 食管 贲门 胃 十二指肠 空肠 回肠 小肠 盲肠 阑尾 结肠 直肠 肛 肝
    胆囊 胆管 胆总管 胰 脾 腹膜 腹股沟 肾 肾上腺 肾盂 输尿管 膀胱 尿道 前列腺 睾丸 附睾 阴茎 阴囊 子宫 宫颈 卵巢
    输卵管 阴道 外阴 颈 胸 腰 骶 肩 肘 腕 手 指 髋 膝 踝 足 趾 肱 尺 桡 股 胫 腓 髌 锁骨 肋 髂 跟 额 颞 顶 枕 皮肤
    淋巴结 骨 颏 网膜 系膜 腹腔 盆腔
""".split()
NUMBER = (
    r"\d+|(?<![A-Z])(?:IV|VI{0,3}|I{1,3})(?![D-Z])|[一二三四五](?=[型期级度])"
    r"|(?<![A-Z])[A-Z](?=[型细])|[甲乙丙丁戊](?=型|肝)"
)
NUMERALS = dict(zip("I II III IV V 一 二 三 四 五".split(), "1234512345", strict=True))
