"""Patterns for the headers of code tables and of name-to-term pairs, as `name_key` spells them."""

CODE = "编码|代码|编号|code|^icd|^atc|^码$|[病断术品]码$"
ADDITIONAL_CODE = "附加|星号"
TERM = "名称|[品用病断术文]名$|name|term|desc|title|描述|术语|标准词|^(?:疾病|诊断|手术|手术操作|药品|药物)$"
ANY = "."
FORM = "剂型|dosage|^form$"

# Columns that hold a code or a name, but not the row's own.
ASIDE = "^章|^节|类目|亚目|细目|分类(?!与)|类别|范围|拼音|助记|五笔|英文|商品|企业|厂|别名|序号|categor|parent|chapter"

WRITTEN_NAME = "原始|原词|原文|原名|别名|同义词|俗称|院内|医院|本院|临床|^(?:名称|name|text|raw|synonym|alias|source)$"
STANDARD_TERM = "标准|规范|归一|医保|术语|term|normali[sz]ed|standard|target|编码|代码|code"
