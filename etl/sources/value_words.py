"""How cells spell their values, in lower case."""

# What databases and data frames write for a missing value.
NULLS = frozenset({"", "null", "(null)", "<null>", "\\n", "none", "nan", "nat", "n/a", "#n/a", "na", "<na>"})

# What people write. In a section, as in 过敏史：无, these mean something; anywhere else they do not.
PLACEHOLDERS = NULLS | {
    *("-", "--", "---", "—", "——", "/", "\\", ".", "?", "nil", "unknown", "undefined"),
    *("#value!", "#ref!", "#name?", "无", "暂无", "空", "未知", "不详", "未填", "未填写", "未提供", "缺失"),
}

# The digits are those of GB/T 2261.1, where 0 is unknown and 9 unstated.
SEXES = {
    **dict.fromkeys(("男", "男性", "1", "01", "m", "male", "man"), "M"),
    **dict.fromkeys(("女", "女性", "2", "02", "f", "female", "woman"), "F"),
}

DELETED = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "是", "删除", "已删除", "作废", "已作废", "deleted"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n", "否", "未删除", "未作废", "正常", "有效"), False),
}

UNITS_IN_A_YEAR = {
    **dict.fromkeys(("", "岁", "歲", "周岁", "年", "y", "yr", "yrs", "year", "years"), 1.0),
    **dict.fromkeys(("月", "个月", "月龄", "m", "mo", "month", "months"), 12.0),
    **dict.fromkeys(("周", "w", "week", "weeks"), 365.25 / 7),
    **dict.fromkeys(("天", "日", "d", "day", "days"), 365.25),
    **dict.fromkeys(("小时", "时", "h", "hour", "hours"), 365.25 * 24),
    **dict.fromkeys(("分钟", "分"), 365.25 * 24 * 60),
}

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MORNING = ("am", "上午")
AFTERNOON = ("pm", "下午")
