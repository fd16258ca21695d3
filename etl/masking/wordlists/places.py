"""The words of addresses."""

from etl.masking.wordlists import words

ADDRESS_LABELS = words(
    "地址 住址 现住 现住址 住所 住地 居住地 现居地 常住地 户籍 户籍地 户口 所在地 籍贯 出生地 工作单位 "
    "单位名称 工作地点 服务处所 学校 幼儿园 单位"
)

# 单位 is mostly a dose of insulin.
LABELS_ONLY_WITH_A_COLON = words("单位 学校 幼儿园")

LIVES_AT = words("家住 现居住 居住 现居 住在 住于 租住 暂住 常住 定居 家在 家位于")

WORKS_AT = words("就职 任职 供职 工作于 就读 单位 工作单位")

DISTRICTS = words("省 市 区 县 旗 州 盟 镇 乡 街道 苏木")

STREETS = words("路 街 大道 巷 弄 胡同 村 屯 庄 寨 嘎查")

ESTATES = words("小区 社区 花园 家园 园 苑 公寓 大厦 广场 中心城 新城 名城 华庭 公馆 宿舍 家属院 大院 里 湾 府 坊")

BUILDINGS = words("号楼 号院 栋 幢 座 单元 号 弄 巷 段 组 队 社 期")

DOORS = words("楼 层 室 门 户 房 排")

EMPLOYERS = words(
    "公司 厂 集团 局 银行 学校 大学 学院 中学 小学 幼儿园 研究所 研究院 事务所 政府 酒店 饭店 商场 农场 超市 矿"
)

EMPLOYMENT = words("上班 工作 打工 务工 任职 任教 就读 上学 工人 职工 员工 职员 退休 教师 学生 司机")

# Kinds of place, which belong to the history: 长期居住于牧区.
NO_PLACE = words(
    "疫区 牧区 矿区 山区 林区 地区 流行区 高发区 污染区 郊区 市区 城区 农村 城市 城镇 乡村 本市 本省 本地 "
    "当地 原籍 外地 家乡 家里 高原 化工厂 工厂 煤矿"
)

# Where one of these comes, the sentence has moved on from the address.
NEVER_IN_ADDRESSES = "的在至到因及并患病症痛咳诊肝肾腹胸疫间"

ROUTES_IN_THE_BODY = words("通路 入路 管路 回路 尿路 旁路 径路 短路 走路 思路 后路 前路 双路 两路 公里 这里 家里 夜里")

# An address with no label is read backward as far as one of these.
BEFORE_A_PLACE = words("于 在 住 居 至 到 往 系 为 是 从 的 址 患者 来自 到达 后回 送回 返回")
