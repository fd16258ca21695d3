"""The parts of a drug's name."""

# Forms that act on the whole body, by kind. A product is not another kind's, even of one substance.
SYSTEMIC_FORMS = {
    "tablet": """片 片剂 胶囊 胶囊剂 软胶囊 胶丸 肠溶片 肠溶胶囊 肠溶软胶囊 分散片 咀嚼片 泡腾片 口崩片 口腔崩解片
                 薄膜衣片 缓释片 控释片 缓释胶囊 控释胶囊 肠溶缓释片 肠溶缓释胶囊""",
    "injection": "针 针剂 粉针 粉针剂 冻干粉针 注射液 注射剂 注射用",
    "granule": "颗粒 颗粒剂 冲剂 干混悬剂",
    "liquid": "口服液 口服溶液 口服混悬液 混悬液 合剂 糖浆",
    "pill": "丸",
    "drop pill": "滴丸",
    "powder": "散",
}

# Forms for one place. They are other drugs than the tablet, and lie in other classes.
LOCAL_FORMS = {
    "eye": "滴眼液 滴眼剂 眼药水 眼膏 眼膏剂 眼用凝胶 眼用凝胶剂",
    "ear": "滴耳液 滴耳剂",
    "nose": "滴鼻液 滴鼻剂 鼻喷剂 鼻喷雾剂 鼻用喷雾剂",
    "skin": "软膏 软膏剂 乳膏 乳膏剂 凝胶 凝胶剂 洗剂 搽剂 外用液体剂 外用溶液 外用冻干制剂",
    "patch": "贴剂 贴片 贴膏 贴膏剂 透皮贴剂 凝胶贴膏 凝胶贴膏剂 巴布膏 巴布膏剂",
    "inhaled": "吸入剂 气雾剂 吸入气雾剂 粉雾剂 吸入粉雾剂 粉吸入剂 吸入溶液 吸入溶液剂 吸入用溶液剂 吸入用",
    "spray": "喷雾剂",
    "suppository": "栓 栓剂",
    "vaginal": "阴道片 阴道栓 阴道泡腾片 阴道胶囊 阴道软胶囊",
    "enema": "灌肠液 灌肠剂",
    "rinse": "冲洗剂 冲洗液 封管液 含漱液",
    "implant": "植入剂",
}

# The forms that stand before the name.
LEADING_FORMS = "注射用 吸入用".split()

ACIDS = """
    盐酸 硫酸 硫酸氢 磷酸 醋酸 甲磺酸 苯磺酸 甲苯磺酸 对甲苯磺酸 乙磺酸 马来酸 富马酸 酒石酸 重酒石酸 琥珀酸 枸橼酸
    苹果酸 氢溴酸 草酸 乳酸 乳糖酸
""".split()
METALS = "钠 二钠 钾 钙 镁 磷酸钠 琥珀酸钠".split()

# How the generic names of single substances start or end. 丹参片 and 冰片 have no such stem, and keep their forms.
GENERIC_NAME = """
    头孢[一-鿿]{2,3}钠? | [一-鿿]{1,5}(?:替尼|单抗|沙坦|地平|他汀|西林|霉素|沙星|拉唑|康唑|硝唑|洛尔|普利|司琼|替丁
    |西泮|唑仑|西汀|比星|他滨|他赛|培南|洛韦|夫定|列汀|列净|沙班|噻嗪|卡因|洛芬|昔布|芬净|司特|曲唑|铂)
"""
