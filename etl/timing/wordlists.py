"""The words that place a note's story in time, as they stand in cleaned text. Model-written."""

from extraction.text.wordlists import RELATIVES

# Of overlapping words the longest counts, so a word under "nothing" hides the ones inside it.
CUES = {
    "sentence": ["。", "\n"],  # a question mark only hedges a diagnosis
    "today": "今日 今天 今晨 今早 今晚 今夜".split(),
    "now": "今 现 现在 目前 刻下 刻诊 入院症见".split(),
    "next_day": "次日 翌日 次晨".split(),
    # What follows happened at some other time.
    "later": """
        此后 之后 其后 随后 以后 后来 而后 尔后 继而 出院后 入院后 入科后 院外 期间 其间 病程中 平素 平时 长期 多年
        病以来 病来 院以来 院来 近来 近期 近日 最近 此前 之前 入院时 入院第 第二天 第二日 上周 否认 *年 *月 *日
    """.split(),
    # The same, unless the clause has a date of its own or is about today.
    "drift": """
        复查 复诊 随访 随诊 定期 多次 每年 每月 再次 再发 再行 又 逐渐 渐 进行性 继续 改为 改用 改行 改予 换用 更换 调整
        加用 序贯 转入 转至 转诊 出院 为求 为进一步 为行 此次 本次 同月 当月 至今 先后
        反复 间断 上次 末次
    """.split(),
    "after": ["后"],
    "operated": ["术后"],
    "done": "已行 已予 已给予 已完成 已接受 已做 已经行 已经予 已经给予 已经完成 已经接受 已经做 行过 做过".split(),
    "courses": "周期 疗程 程 次".split(),
    "age": ["岁"],
    "relative": RELATIVES,
    "patient": "患者 患儿 病人 本人".split(),
    "elsewhere": "外院 当地 就诊 住院 入院".split(),
    "formerly": "既往 曾 以往 自幼 幼时 幼年 追问病史 追溯病史".split(),
    "history": ["史"],
    "old": ["陈旧"],
    "stopped": "已停 停用 停服 停药".split(),
    "nothing": """
        出现 发现 表现 呈现 未曾 不曾 现病史 合病史 床病史 床既往 合既往 较既往 较以往 同既往 同以往 与既往 与以往
        未停 暂停用 前后 最后 末次月经 曾家 曾某 曾医 曾祖
    """.split(),
}

# A sentence that opens with one of these goes on with the same occasion.
SAME_OCCASION = """
    术中 术程 手术顺利 病理 病检 活检 免疫组化 镜下 当时 当日 当天 同时 遂 即 急诊 急查 予 给予 并予 并给予 辅以 具体
    方案 诊断 诊为 确诊 考虑 提示 结果 查体 住院期间 完善 化疗过程 过程顺利
""".split()

# After 术后: what the operation itself found, and what a scan sees of an old one.
FOUND_AT_OPERATION = "病理 病检 诊断 确诊 分期 标本 免疫组化 石蜡 常规病理 组织病理 送病理 送病检 送检".split()
TRACES_OF_OPERATION = "改变 状态 缺如 缺失 所见 表现 观".split()

# After 后, these make it a place: 后壁, 后方.
BEHIND = tuple("壁方侧缘部叶段角背颈枕位组肋支上下内外纵循交")

GIVING = "行 予 做 接受 服 用 输 滴 注射".split()
LASTING = [*GIVING, *"疗 透析 持续 停 戒 每 孕 住院 休息 缓解".split()]
STILL_TAKING = "服 口服 规律 长期 予 应用 使用 用 皮下 仍 血压 血糖".split()
PLANNING = "拟 计划 建议 预计 准备 为行 需 待".split()

# After 20岁, these make it the age at which something happened.
AT_AN_AGE = "时 那年 起 开始 行 做 接受 予 患 因 于 在 曾 即 确诊 诊断 发现 查出 出现 以后 以前 后 前".split()

# After a relative, these show that the story is still the patient's.
ESCORTING = "陪 代 诉 述 送 发现 带 携 扶 要求 拒绝 同意 商".split()

# After 既往, these say that there is no history.
WELL = "体健 健康 身体健康 身体健 身体状况 身体良好 身体素质 体质 体格健".split()
DENIALS = "无 否认 没有 未".split()
NOT_DENIALS = "无痛 无力 无效 无症状 无诱因 无明显诱因 未婚 未分化 未控制 未治疗".split()

# A date after one of these is not that of the findings beside it.
OTHER_DATES = """
    对比 比较 对照 较 与 同 参考 参阅 结合 前片 旧片 老片 原片 较前 较前次 较上次 与前次 与上次 比前次 比上次
    月经 月经为 lmp pmp 预产期 出生日期 生日 号 有效期
""".split()

UNITS = {"年": "year", "月": "month", "周": "week", "星期": "week", "天": "day", "日": "day", "小时": "hour"}
NAMED_TIMES = {
    **dict.fromkeys("昨日 昨天 昨晚 昨夜 昨晨".split(), (1, "day")),
    **dict.fromkeys("前天 前日".split(), (2, "day")),
    **dict.fromkeys("大前天 大前日".split(), (3, "day")),
    "大大前天": (4, "day"),
    **dict.fromkeys("下月 下个月".split(), (-1, "month")),
    **dict.fromkeys("本月 这个月".split(), (0, "month")),
    **dict.fromkeys("上月 上个月".split(), (1, "month")),
    **dict.fromkeys("上上月 上上个月".split(), (2, "month")),
    **dict.fromkeys("上上上月 上上上个月".split(), (3, "month")),
}
YEARS_FROM_NOTE = {"今年": 0, "去年": -1, "前年": -2, "大前年": -3}
YEARS_FROM_LAST_DATE = {"同年": 0, "当年": 0, "次年": 1, "翌年": 1}

# Sections, by their names in extraction.text.wordlists.
COMPLAINT, COURSE, ALLERGIES = "主诉", "诊疗经过", "过敏史"
PAST_SECTIONS = ("既往史", "个人史", "婚育史", "家族史", ALLERGIES)
STORY_SECTIONS = (COMPLAINT, "现病史", COURSE, "诊断依据")
ADMISSION_SECTIONS = (COMPLAINT, "现病史", "入院诊断")
DISCHARGE_SECTIONS = ("出院诊断", "出院情况", "出院医嘱")
PRESENT_SECTIONS = ("体格检查", "诊断", "入院诊断", "诊疗计划", *DISCHARGE_SECTIONS)
