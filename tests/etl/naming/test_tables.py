import json

import pytest
import xlsxwriter

from etl.naming.tables import read_code_table, read_pairs
from etl.sources import SourceError

TERMS = [("01.10", "甲处穿刺术"), ("43.9900x001", "乙处切除术，其他的"), ("54.21", "丙处检查")]
PAIRS = [("甲乙联合手术", "甲处穿刺术"), ("甲乙联合手术", "乙处切除术"), ("丙镜", "丙处检查")]


def text_file(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def workbook(folder, *sheets):
    with xlsxwriter.Workbook(folder / "table.xlsx") as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return folder / "table.xlsx"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    ("name", "head", "row"),
    [
        ("t.txt", "", "{code} {term}\n"),
        ("t.txt", "", "{code}\t{term}\r\n"),
        ("t.csv", "", "{term},{code}\n"),
        ("t.csv", "", "{n},{code},{term}\n"),
        ("t.csv", "code;name\n", '="{code}"; {term}\n'),
        ("t.csv", "手术字典\n\n序号,院内编码,拼音码,ICD编码,手术名称,类别\n", "{n},SS{n},abc,{code},{term},手术\n"),
        ("t.csv", "类目代码,类目名称,手术操作代码,手术操作名称\n", "{n}0,第{n}类,{code},{term}\n"),
    ],
)
def test_text_tables(tmp_path, name, head, row, encoding):
    text = head + "".join(row.format(n=n, code=code, term=term) for n, (code, term) in enumerate(TERMS, 1))
    assert read_code_table(text_file(tmp_path, name, text, encoding)) == TERMS


def test_every_sheet_is_read_past_titles_and_repeated_headers(tmp_path):
    header = ("ICD-9编码", "名称")
    first = [("某院手术字典",), (), header, TERMS[0], header, TERMS[1], ("合计", 2)]
    assert read_code_table(workbook(tmp_path, [("使用说明",)], first, [TERMS[2]])) == TERMS


def test_additional_codes(tmp_path):
    rows = [
        ("主要编码", "附加编码", "疾病名称"),
        ("E11.2+", "N08.3*", "甲病"),
        ("", "M81400/3", "乙瘤"),
        ("I10", "", "丙病"),
    ]
    assert [code for code, _ in read_code_table(workbook(tmp_path, rows))] == ["E11.2+N08.3*", "M81400/3", "I10"]


def test_a_hospitals_own_numbers(tmp_path):
    rows = [("药品编码", "商品名", "通用名", "剂型"), (1001, "甲牌", "甲药", "片剂"), (1002, "乙牌", "甲药", "滴眼剂")]
    assert read_code_table(workbook(tmp_path, rows)) == [("1001", "甲药"), ("1002", "甲药滴眼剂")]


def test_the_insurance_drug_list(tmp_path):
    medicines = [
        {"name": "很长的药\n名", "category_code": "XL01", "subcategory_code": "XL01XA", "dosage": "注射剂"},
        {"name": "甲盐Ⅰ\n甲盐Ⅱ", "category_code": "XA07", "subcategory_code": None},
    ]
    path = text_file(tmp_path, "drugs.json", json.dumps({"西药": {"categories": {}, "medicines": medicines}}))
    assert read_code_table(path) == [("XL01XA", "很长的药名"), ("XA07", "甲盐Ⅰ"), ("XA07", "甲盐Ⅱ")]


@pytest.mark.parametrize("code", [1.1, 43.9])
def test_codes_that_excel_made_numbers_are_refused(tmp_path, code):
    with pytest.raises(SourceError, match=rf"row 2 has the number {code} .* as Text"):
        read_code_table(workbook(tmp_path, [("编码", "名称"), (code, "甲处穿刺术"), TERMS[1]]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "1.1,甲处穿刺术\n54.21,丙处检查".encode(), "dropped zeros"),
        ("t.csv", "A01,甲病\nA02,乙病\nA03,丙病,其他的".encode(), "row 3 has too many cells"),
        ("t.csv", 'A01,"甲病\nA02,乙病'.encode(), "quote"),
        ("t.txt", "甲病\n乙病".encode(), "no codes"),
        ("t.txt", b"", "no codes"),
        ("t.csv", "编码,名称,类别\n54.21,,手术".encode(), "no codes"),
        ("t.csv", "编码,类别\n54.21,手术".encode(), "no codes"),
        ("t.txt", b"\x00\xff\x81\x01" * 9, "save it as UTF-8"),
        ("t.xlsx", b"A01,a", "not really Excel"),
        ("t.json", b"[{", "not valid JSON"),
        ("t.json", b"[1]", "list of objects"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SourceError, match=message) as caught:
        read_code_table(tmp_path / name)
    assert caught.value.path == tmp_path / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.csv", "甲乙联合手术,甲处穿刺术##乙处切除术\n丙镜,丙处检查\n"),
        ("p.csv", "name,term\n甲乙联合手术,甲处穿刺术##乙处切除术\n丙镜,丙处检查\n"),
        ("p.tsv", "序号\t标准词\t原始词\t备注\n1\t甲处穿刺术##乙处切除术\t甲乙联合手术\t已核\n2\t丙处检查\t丙镜\t\n"),
        ("p.json", json.dumps([{"text": name, "normalized_result": term} for name, term in PAIRS])),
    ],
)
def test_pairs(tmp_path, name, text):
    assert read_pairs(text_file(tmp_path, name, text)) == PAIRS


def test_pairs_in_a_workbook_may_give_codes(tmp_path):
    assert read_pairs(workbook(tmp_path, [("名称", "编码"), ("丙镜", "54.21")])) == [("丙镜", "54.21")]
    with pytest.raises(SourceError, match="as Text"):
        read_pairs(workbook(tmp_path, [("名称", "编码"), ("甲穿", 1.1)]))


def test_pairs_of_unclear_columns_are_refused(tmp_path):
    with pytest.raises(SourceError, match="原始词 and 标准词"):
        read_pairs(text_file(tmp_path, "p.csv", "甲名,乙名,丙名\n丁名,戊名,己名"))
