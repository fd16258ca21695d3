"""Writes one list of rows in every form that hospitals export.

A row is a dict with the fields of `ROWS`. `FORMS[name](folder, rows)` writes them and returns their path.
Every form gives the same notes, if each row has every field and its text is lines of 标题：内容.
"""

import base64
import csv
import gzip
import io
import json
import sqlite3
import zipfile
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter
import xlwt

SHANGHAI = ZoneInfo("Asia/Shanghai")

ROWS = [
    {
        "note_id": "D0001",
        "patient_id": "00123",
        "visit_id": "ZY2026001",
        "note_type": "入院记录",
        "noted_at": datetime(2026, 3, 4, 7, 30),
        "updated_at": datetime(2026, 3, 4, 9, 0),
        "department": "心内科",
        "sex": "M",
        "age": 61,
        "text": '主诉：胸闷3天。\n现病史：自述"心慌",血压160/95mmHg;予氨氯地平。\n既往史：否认糖尿病。',
    },
    {
        "note_id": "D0002",
        "patient_id": "123",
        "visit_id": "ZY2026002",
        "note_type": "入院记录",
        "noted_at": datetime(2026, 3, 5, 14, 5),
        "updated_at": datetime(2026, 3, 6, 0, 0),
        "department": "骨科",
        "sex": "F",
        "age": 47,
        "text": "主诉：左腘窝疼痛1周。\n现病史：住𠮷祥村，血小板<100，口服布洛芬。\n家族史：母亲患冠心病。",
    },
    {
        "note_id": "D0003",
        "patient_id": "110101199003074477",
        "visit_id": "ZY2026003",
        "note_type": "出院记录",
        "noted_at": datetime(2026, 12, 31, 23, 59, 59),
        "updated_at": datetime(2027, 1, 1, 8, 0),
        "department": "呼吸科",
        "sex": "M",
        "age": 36,
        "text": "主诉：发热、咳嗽2天。\n出院诊断：肺炎",
    },
]

CHINESE_NAMES = {
    "note_id": "文书编号",
    "patient_id": "病案号",
    "visit_id": "就诊流水号",
    "note_type": "文书类型",
    "noted_at": "记录时间",
    "updated_at": "更新时间",
    "department": "科室",
    "sex": "性别",
    "age": "年龄",
    "text": "文书内容",
}


def in_chinese(rows, time_format=None):
    def cell(field, value):
        if field == "sex":
            return {"M": "男", "F": "女"}[value]
        if field == "age":
            return f"{value}岁"
        return time_format.format(value) if time_format and isinstance(value, datetime) else value

    return [{CHINESE_NAMES.get(field, field): cell(field, value) for field, value in row.items()} for row in rows]


def sections_of(row):
    return dict(line.split("：", 1) for line in row["text"].split("\n"))


def grid(rows):
    header = list(dict.fromkeys(name for row in rows for name in row))
    return [header, *([row.get(name) for name in header] for row in rows)]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def csv_text(lines, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(lines)
    return text.getvalue()


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False, default=str) + "\n" for record in records)


def xlsx_bytes(*sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "yyyy/m/d h:mm"}) as workbook:
        for lines in sheets:
            sheet = workbook.add_worksheet()
            for number, line in enumerate(lines):
                sheet.write_row(number, 0, line)
    return content.getvalue()


def zip_bytes(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def cda_document(row, header="", sections=None):
    if sections is None:
        sections = [cda_section("", cda_entry(heading, content)) for heading, content in sections_of(row).items()]
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<ClinicalDocument xmlns="urn:hl7-org:v3" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <id root="2.16.156.10011.1.1" extension="{row["note_id"]}"/>
  <title>{row["note_type"]}</title>
  <effectiveTime value="{row["updated_at"]:%Y%m%d%H%M%S}"/>
  <recordTarget><patientRole>
    <id root="2.16.156.10011.1.12" extension="{row["visit_id"]}"/>
    <id root="2.16.156.10011.1.13" extension="{row["patient_id"]}"/>
    <patient>
      <name>{row.get("姓名", "")}</name>
      <administrativeGenderCode code="{"1" if row["sex"] == "M" else "2"}"/>
      <age value="{row["age"]}" unit="岁"/>
    </patient>
  </patientRole></recordTarget>
  <author><time value="{row["noted_at"]:%Y%m%d%H%M%S}"/></author>
  {header}
  <componentOf><encompassingEncounter><location><healthCareFacility><serviceProviderOrganization>
    <asOrganizationPartOf><wholeOrganization>
      <id root="2.16.156.10011.1.26"/><name>{row["department"]}</name>
    </wholeOrganization></asOrganizationPartOf>
  </serviceProviderOrganization></healthCareFacility></location></encompassingEncounter></componentOf>
  <component><structuredBody>{"".join(sections)}</structuredBody></component>
</ClinicalDocument>
"""


def cda_section(loinc, *entries):
    return f'<component><section><code code="{loinc}"/><text/>{"".join(entries)}</section></component>'


def cda_entry(label, content, code=""):
    return (
        f'<entry><observation><code code="{code}" displayName="{label}"/>'
        f'<value xsi:type="ST">{escape(content)}</value></observation></entry>'
    )


def fhir_resource(row, content_type="text/plain", encoding="utf-8"):
    data = base64.b64encode(row["text"].encode(encoding)).decode()
    return {
        "resourceType": "DocumentReference",
        "id": row["note_id"],
        "meta": {"lastUpdated": row["updated_at"].replace(tzinfo=SHANGHAI).isoformat()},
        "status": "current",
        "type": {"coding": [{"display": row["note_type"]}]},
        "subject": {"reference": f"Patient/{row['patient_id']}", "display": row.get("姓名")},
        "date": row["noted_at"].replace(tzinfo=SHANGHAI).astimezone(UTC).isoformat(),
        "content": [{"attachment": {"contentType": content_type, "data": data}}],
        "context": {
            "encounter": [{"reference": f"Encounter/{row['visit_id']}"}],
            "practiceSetting": {"text": row["department"]},
        },
    }


def clean_csv(folder, rows):
    return write(folder / "notes.csv", csv_text(grid(rows)))


def excel_csv(folder, rows, name, encoding, delimiter, time_format):
    header, *lines = grid(in_chinese(rows, time_format))
    blank = [""] * len(header)
    text = csv_text([["住院病历导出", *blank[1:]], blank, header, lines[0], blank, *lines[1:], []], delimiter)
    return write(folder / name, text.encode(encoding))


def wide_csv(folder, rows):
    headings = ["主诉", "现病史", "既往史", "家族史", "出院诊断"]
    wide = [{**row, **dict.fromkeys(headings), **sections_of(row)} for row in rows]
    return clean_csv(folder, [{name: cell for name, cell in row.items() if name != "text"} for row in wide])


def xlsx(folder, rows):
    chinese = in_chinese(rows)
    return write(folder / "notes.xlsx", xlsx_bytes([["病历"], [], *grid(chinese[:1])], [], grid(chinese[1:])))


def xls(folder, rows):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("病历")
    time_style = xlwt.easyxf(num_format_str="yyyy/m/d h:mm")
    for number, line in enumerate(grid(in_chinese(rows))):
        for place, cell in enumerate(line):
            sheet.write(number, place, cell, *[time_style] * isinstance(cell, datetime))
    content = io.BytesIO()
    workbook.save(content)
    return write(folder / "notes.xls", content.getvalue())


def json_array(folder, rows):
    return write(folder / "notes.json", json.dumps(rows, indent=2, default=str))


def wrapped_json(folder, rows):
    text = json.dumps({"total": len(rows), "RECORDS": in_chinese(rows)}, ensure_ascii=False, default=str)
    return write(folder / "notes.json", text.encode("gb18030"))


def jsonl(folder, rows):
    return write(folder / "notes.jsonl", json_lines(rows))


def parquet(folder, rows):
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), folder / "notes.parquet")
    return folder / "notes.parquet"


def gzipped_csv(folder, rows):
    return write(folder / "notes.csv.gz", gzip.compress(csv_text(grid(rows)).encode()))


def nested_zip(folder, rows):
    members = {
        "导出/一.xlsx": xlsx_bytes(grid(rows[:1])),
        "__MACOSX/导出/._一.xlsx": b"\0\5",
        "导出/~$一.xlsx": b"\0",
        "导出/Thumbs.db": b"\0",
        "其余.zip": zip_bytes({"二.jsonl.gz": gzip.compress(json_lines(rows[1:]).encode())}),
    }
    return write(folder / "notes.zip", zip_bytes(members))


def cda_folder(folder, rows):
    for number, row in enumerate(rows):
        write(folder / f"{number:05}.xml", cda_document(row))
    return folder


def fhir_ndjson(folder, rows):
    return write(folder / "DocumentReference.ndjson", json_lines(map(fhir_resource, rows)))


def fhir_bundle(folder, rows):
    entries = [{"resource": fhir_resource(row, "text/plain; charset=GB18030", "gb18030")} for row in rows]
    return write(folder / "bundle.json", json.dumps({"entry": entries, "resourceType": "Bundle"}, indent=1))


def text_folder(folder, rows):
    """Keeps only the text."""
    for number, row in enumerate(rows):
        write(folder / f"{number:05}.txt", row["text"].replace("\n", "\r\n").encode("gb18030"))
    return folder


def sqlite_url(folder, rows):
    """A database with the table `notes`."""
    header, *lines = grid(in_chinese(rows, SLASHES))
    with closing(sqlite3.connect(folder / "his.db")) as database, database:
        database.execute(f"create table notes ({', '.join(header)})")
        database.executemany(f"insert into notes values ({', '.join('?' * len(header))})", lines)
    return f"sqlite:///{folder / 'his.db'}"


SLASHES = "{0.year}/{0.month}/{0.day} {0.hour}:{0:%M:%S}"
WORDS = "{0.year}年{0.month}月{0.day}日 {0.hour}时{0.minute}分{0.second}秒"
DIGITS = "{:%Y%m%d%H%M%S}"

FORMS: dict[str, Callable[..., Path]] = {
    "csv": clean_csv,
    "gb18030 csv": partial(excel_csv, name="病历.csv", encoding="gb18030", delimiter=",", time_format=SLASHES),
    "bom csv": partial(excel_csv, name="notes.CSV", encoding="utf-8-sig", delimiter=";", time_format=WORDS),
    "tsv": partial(excel_csv, name="notes.tsv", encoding="utf-8", delimiter="\t", time_format=DIGITS),
    "unicode text": partial(excel_csv, name="notes.txt", encoding="utf-16", delimiter="\t", time_format=SLASHES),
    "wide csv": wide_csv,
    "xlsx": xlsx,
    "xls": xls,
    "json": json_array,
    "wrapped json": wrapped_json,
    "jsonl": jsonl,
    "parquet": parquet,
    "gz": gzipped_csv,
    "zip": nested_zip,
    "cda": cda_folder,
    "fhir": fhir_ndjson,
    "fhir bundle": fhir_bundle,
}
# A DocumentReference says nothing of the patient's sex or age.
FORMS_WITHOUT_SEX_AND_AGE = {"fhir", "fhir bundle"}
