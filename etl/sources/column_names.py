"""The usual names of columns, in lower case and without spaces or punctuation."""

import re

# For each field, ranks of names, best first. Two columns of the best rank present are ambiguous.
FIELD_NAMES = {
    "text": (
        """text notetext originaltext rawtext fulltext content notecontent documenttext doctext doccontent
        recordtext recordcontent reporttext emrtext emrcontent 原文 正文 全文 文本 内容 文本内容
        文书内容 文书正文 文书文本 病历内容 病历正文 病历文本 病历原文 病历全文 病例内容 病例文本 记录内容
        文档内容 报告内容 病程内容 病歷內容 文書內容 內容 blnr wsnr""",
        "note notes body report document 病历 病例 病历记录 电子病历",
    ),
    "note_id": (
        """noteid docid documentid recordid emrid 文书编号 文书id 文书号 文书流水号 文档编号 文档id 文档流水号
        记录编号 记录id 记录流水号 病历id 病历流水号 wsbh""",
        "reportid 报告编号 报告id 报告单号",
        "id",
    ),
    "patient_id": (
        """patientid patid patientno patientnumber subjectid personid 患者编号 患者id 患者号 患者标识
        患者唯一标识 病人编号 病人id 病人号 患者編號 brid hzbh""",
        "empi empiid mpi 患者主索引 主索引号",
        "mrn medicalrecordnumber medicalrecordno 病案号 病案编号 病案號 bah",
        "病历号 病歷號 blh",
        "pid patient",
    ),
    "national_id": (
        """idcard idcardno idcardnumber idno idnumber nationalid 身份证 身份证号 身份证号码 身份证件号码
        患者身份证号 患者身份证件号码 sfzh""",
    ),
    "visit_id": (
        """visitid visitno visitnumber encounterid encounterno admissionid hadmid 就诊流水号 就诊id 就诊号
        就诊编号 jzlsh""",
        "住院流水号 住院id zylsh",
        "门诊流水号",
        "visit encounter",
    ),
    "inpatient_no": ("inpatientno inpatientid inpatientnumber inpno admissionno 住院号 住院号码 住院编号 住院號 zyh",),
    "outpatient_no": ("outpatientno outpatientid 门诊号 门急诊号 mzh",),
    "visit_count": ("住院次数 入院次数 住院次 visitcount visittimes admissioncount zycs", "就诊次数"),
    "note_type": (
        "notetype doctype documenttype recordtype 文书类型 文书类别 文档类型 病历类型 记录类型 文書類型 wslx",
        "文书名称 文档名称 病历名称 报告类型",
        "文书标题 标题 title",
        "category",
        "type 类型",
    ),
    "section": ("section sectionname sectiontitle 章节 章节名称 章节标题 段落名称 段落标题 节点名称 元素名称",),
    "noted_at": (
        "notedat notetime notedatetime recordtime recordedat charttime 记录时间 记录日期时间 記錄時間 jlsj",
        "书写时间 文书时间 病历时间",
        "notedate recorddate chartdate 记录日期 jlrq",
        "书写日期 文书日期 病历日期",
        "报告时间 reporttime",
        "报告日期 reportdate",
        "datetime 日期时间",
        "date 日期",
        "就诊时间 visittime",
        "就诊日期 visitdate",
        "入院时间 入院日期时间 admissiontime admittime admittedat rysj",
        "入院日期 admissiondate admitdate ryrq",
        "检查时间",
        "检查日期",
        "createdat createtime createdtime createdate 创建时间 创建日期",
        "time timestamp 时间",
        "出院时间 dischargetime",
        "出院日期 dischargedate",
    ),
    "updated_at": (
        """updatedat updatetime updatedtime lastupdated lastupdatetime modifiedat modifytime modifiedtime
        lastmodified 更新时间 修改时间 最后修改时间 最后更新时间 更新時間 gxsj xgsj""",
        "updatedate updated modified 更新日期 修改日期",
    ),
    "department": (
        "departmentname deptname 科室名称 ksmc",
        "department dept 科室 科别",
        "就诊科室",
        "所在科室 当前科室",
        "入院科室 入院科别",
        "出院科室 出院科别",
    ),
    "sex": (
        "sex gender patientsex patientgender 性别 患者性别 病人性别 性別",
        "性别名称",
        "性别代码 sexcode xb",
    ),
    "age": ("age patientage 年龄 患者年龄 病人年龄 年齡", "就诊年龄 入院年龄 nl"),
    "deleted": (
        """deleted isdeleted isdelete isdel deleteflag deletedflag delflag 删除标志 删除标记 删除标识 是否删除
        已删除 作废标志 作废标记 是否作废""",
    ),
}

# A whole document under its type's name: the text if it stands alone, else one section among others.
DOCUMENT_NAMES = """入院记录 出院记录 出院小结 病程记录 首次病程记录 日常病程记录 查房记录 手术记录
    会诊记录 护理记录 死亡记录 门诊病历 病理报告 检查报告 影像报告
    dischargesummary progressnote admissionnote"""

ENGLISH_SECTIONS = {
    "chiefcomplaint": "主诉",
    "presentillness": "现病史",
    "historyofpresentillness": "现病史",
    "hpi": "现病史",
    "pasthistory": "既往史",
    "pastmedicalhistory": "既往史",
    "personalhistory": "个人史",
    "socialhistory": "个人史",
    "familyhistory": "家族史",
    "allergyhistory": "过敏史",
    "physicalexam": "体格检查",
    "physicalexamination": "体格检查",
    "diagnosis": "诊断",
    "admissiondiagnosis": "入院诊断",
    "dischargediagnosis": "出院诊断",
    "hospitalcourse": "诊疗经过",
    "treatmentplan": "诊疗计划",
    "findings": "检查所见",
}

# Columns whose values are masked wherever the text repeats them.
IDENTIFYING = re.compile(
    r"""(姓名|名字|签名|签字|医师|医生|护士|术者|助手|联系人|监护人|陈述者|记录人|记录者|书写人|创建人|审核人|报告人
    |电话|手机|联系方式|邮箱|地址|住址|工作单位|身份证|doctor|physician|surgeon|nurse|author|phone|mobile|email|address)
    (号|号码|名称|name|no|number)?\d?$
    |(证件|病案|病历|住院|门诊|急诊|病理|影像|检查|标本|医保|社保|卡)(号|号码|编号)$
    |^(患者|病人|家属|name|xm|hzxm|brxm|tel|addr|(patient|pat|full|contact|relative)name)$""",
    re.VERBOSE,
)
