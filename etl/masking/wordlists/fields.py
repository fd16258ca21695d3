"""The labels of forms."""

from etl.masking.wordlists import words

# Followed by 号, these label an id, however short. Any other 号 needs a longer one.
NUMBERED_RECORDS = words(
    "留观 冰冻 蜡块 切片 住院 门诊 急诊 病案 病历 病例 档案 就诊 登记 流水 挂 体检 病理 标本 样本 条码 "
    "条形码 检查 检验 影像 放射 超声 b超 ct mr mri 磁共振 x线 x光 片 内镜 胃镜 肠镜 心电图 会诊 申请 报告 "
    "处方 单 卡 证 医保 社保 保险 保障 护照 患者 病人 id 工 账 帐 患者编 病人编 病理编 标本编 样本编 检查编 "
    "文书编 住院编 病历编 就诊编 报告编"
)

# Followed by 号, these number no person.
NUMBERS_OF_THINGS = words("信 型 批 符 序 床 代 货 文 括 称 大 小 中")

# Labels of ids that need no 号.
NUMBER_LABELS = words(
    "病案编码 住院流水 就诊流水 身份证 证件 护照 医保卡 社保卡 就诊卡 诊疗卡 健康卡 银行卡 通行证 条码 "
    "条形码 邮编 邮政编码 个人编码 患者编码 id mrn no. no:"
)

PHONE_LABELS = words("电话 手机 座机 传真 联系方式 联系号码 致电 拨打 tel phone")

ACCOUNT_LABELS = words("微信 qq")

# A number in brackets after one of these is the report's.
NUMBERED_REPORTS = words(
    "病理 病检 活检 冰冻 诊断 会诊 报告 结果 检查 示 组化 切片 蜡块 标本 片 ct mr mri 超 超声 镜 平扫 增强 造影"
)

# Where one field runs into the next, these end a name or an address.
OTHER_LABELS = words(
    "姓名 性别 年龄 民族 婚姻 婚否 婚姻状况 职业 职称 籍贯 国籍 出生 出生日期 出生地 科室 科别 病区 病房 "
    "床号 床位 住院 住院号 门诊 门诊号 病案 病案号 病历 病历号 病理号 身份证 身份证号 证件 电话 手机 联系 "
    "联系电话 联系人 联系方式 关系 与患者 与患者关系 与患儿 地址 住址 现住址 家庭住址 户口地址 户籍地址 "
    "工作单位 单位 邮编 邮政编码 邮箱 日期 时间 签名 签字 入院 入院日期 入院时间 出院 记录 记录日期 "
    "记录时间 报告 审核 复核 检查 检验 送检 申请 手术 麻醉 助手 一助 二助 器械 巡回 主诉 现病史 既往史 诊断 "
    "主持人 病史陈述者 可靠程度"
)

# What a field holds when it holds nothing.
NO_VALUE = words(
    "无 不详 未知 未填 未提供 未签 不明 暂无 保密 同上 同前 无名氏 本人 自己 患者 患儿 病人 同意 拒绝 拒签 "
    "已签 待补 退休 无业 务农 农民 学生 个体 待业 自由职业 none null nan unknown"
)

# After one of these, even a short id of the row's own is that id.
BEFORE_AN_ID = words("编号 编码 号码 文书 病案 病历")

LAYOUT_ATTRIBUTES = words(
    "align bgcolor border cellpadding cellspacing charset class color colspan dir encoding face height lang "
    "rowspan size span style type valign version width xmlns"
)
