import pytest

from etl.sources import FileSource, ReadOptions, SourceError
from tests.etl.sources.reading import failure, outline, read


@pytest.mark.parametrize(
    ("header", "mapping"),
    [
        ("ID,Patient ID,originalText", {"note_id": "ID", "patient_id": "Patient ID", "text": "originalText"}),
        ("序号,年龄（岁）, 病历 内容 ", {"age": "年龄（岁）", "text": "病历 内容"}),
        ("年龄(月),原文", {"text": "原文"}),
        ("id,文书编号,text", {"note_id": "文书编号", "text": "text"}),
        ("入院日期,记录时间,text", {"noted_at": "记录时间", "text": "text"}),
        ("病案号,患者编号,text", {"patient_id": "患者编号", "text": "text"}),
        ("主诉,文书内容,note", {"text": "文书内容"}),
        ("主诉,现病史,note", {"text": "主诉+现病史"}),
        ("科室,出院小结", {"department": "科室", "text": "出院小结"}),
    ],
)
def test_columns_are_found_by_their_usual_names(file, header, mapping):
    assert FileSource(file(header + "\n")).describe(ReadOptions()) == [mapping]


@pytest.mark.parametrize(
    ("header", "advice"),
    [
        ("病历内容,原文", "--column text=病历内容"),
        ("患者编号,病人ID,text", "--column patient_id=患者编号"),
        ("文书编号,记录编号,text", "--column note_id=文书编号"),
        ("text,text", "rename"),
    ],
)
def test_two_candidates_are_never_guessed_between(file, header, advice):
    assert advice in failure(file(header + "\n"))


def test_a_chosen_column_settles_an_ambiguity(file):
    path = file("病历内容,原文,id,号\n发热,咳嗽,7,P1\n")
    [note] = read(path, columns={"text": "原文", "patient_id": "号", "note_id": ""})
    assert (note.text, note.patient_id, note.note_id) == ("咳嗽", "P1", None)


@pytest.mark.parametrize("field", ["text", "patient_id"])
def test_a_mistyped_column_is_an_error(file, field):
    assert f"--column {field}=病按" in failure(file("text\n发热\n"), columns={field: "病按"})


@pytest.mark.parametrize(
    "options", [{"columns": {"txt": "a"}}, {"encoding": "gb"}, {"timezone": "China"}, {"date_order": "d"}]
)
def test_wrong_options_are_refused(options):
    with pytest.raises(SourceError):
        ReadOptions(**options)


@pytest.mark.parametrize(
    "content",
    [
        "张三,110101199003074477,出院小结,患者发热。\n李四,2,出院小结,患者咳嗽。\n",
        "甲,乙,丙\n张三,主诉,现病史\n李四,主诉,发热\n",
        "诊断,所见所闻\n肺炎,张三诉发热三天，咳嗽两天。\n",
    ],
)
def test_a_table_without_a_known_text_column_fails_and_quotes_nothing(file, content):
    message = failure(file(content))
    assert "--column text=NAME" in message
    assert "张三" not in message


def test_a_wide_row_becomes_lines_under_headings(file):
    path = file("chief_complaint,现病史,过敏史,家族史\n发热,现病史：咳嗽,无,NULL\n,,\\N,\n")
    assert outline(read(path)) == ["主诉：发热\n现病史：咳嗽\n过敏史：无", "BadRow at row 3"]


def test_sections_count_only_where_the_whole_text_is_missing(file):
    assert outline(read(file("主诉,text\n发热,因发热入院\n咳嗽,\n"))) == ["因发热入院", "主诉：咳嗽"]


def test_prose_left_out_of_a_wide_row_is_reported_and_can_be_asked_for(file):
    path = file("主诉,现病史,随访\n发热,咳嗽,复查胸片好转。\n")
    assert outline(read(path)) == ["Unread at column 3", "主诉：发热\n现病史：咳嗽"]
    assert outline(read(path, columns={"text": "主诉+随访"})) == ["主诉：发热\n随访：复查胸片好转。"]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("病案号,住院号", "P1,Z100", ("P1", "Z100", False)),
        ("病案号,住院号", "无,Z100", (None, "Z100", False)),
        ("住院号", "Z100", ("Z100", "Z100", True)),
        ("住院号,就诊流水号", "Z100,V1", ("Z100", "V1", True)),
        ("住院号,住院次数", "Z100,2", ("Z100", "Z100#2", True)),
        ("病案号,住院次数", "P1,2", ("P1", "P1#2", False)),
        ("patient_id,visit_id", "P1,1", ("P1", "P1#1", False)),
        ("住院次数", "1", (None, None, False)),
        ("身份证号,住院号", "11010119900307002x,Z100", ("11010119900307002X", "Z100", False)),
        ("身份证号,住院号", "1101**********4477,Z100", ("Z100", "Z100", True)),
        ("身份证号,病案号", "1.10101E+17,P1", ("P1", None, False)),
    ],
)
def test_patient_and_visit(file, header, cells, expected):
    [note] = read(file(f"{header},text\n{cells},发热\n"))
    assert (note.patient_id, note.visit_id, note.patient_is_visit) == expected


def test_identifiers_come_from_the_columns_that_hold_them(file):
    header = "患者姓名,联系电话,现住址,主治医师,病理号,床号,药品名称,联系人,text"
    [note] = read(file(f"{header}\n张三,13800138000.0,某市某路1号,李四、王五,B2601,12,阿司匹林,无,发热\n"))
    assert set(note.identifiers) == {"张三", "13800138000", "某市某路1号", "李四", "王五", "B2601"}


def test_a_deletion_needs_an_id_but_no_text(file):
    items = read(file("id,deleted,text\nn1,是,\n,1,\nn3,也许,发热\nn4,,发热\n"))
    assert outline(items) == ["", "BadRow at row 3", "BadRow at row 4", "发热"]
    assert (items[0].deleted, items[3].deleted) == (True, False)
    assert read(file("id,deleted\nn1,true\n"))[0].deleted
