import pytest

from etl.sources import limits
from etl.sources.formats.cda_codes import SECTION_HEADINGS
from extraction.text.sections import HEADINGS
from tests.etl.sources.forms import ROWS, cda_document, cda_entry, cda_section
from tests.etl.sources.reading import failure, outline, read

ROW = ROWS[0]


def test_every_section_gets_a_heading_that_the_splitter_knows():
    assert set(SECTION_HEADINGS.values()) <= HEADINGS.keys()


@pytest.mark.parametrize(
    ("section", "text"),
    [
        (cda_section("10154-3", cda_entry("", "发热")), "主诉：发热"),
        (cda_section("11535-2", cda_entry("入院诊断-西医诊断名称", "肺炎")), "入院诊断：肺炎"),
        (cda_section("29545-1", cda_entry("腹部检查结果", "腹软")), "体格检查：腹部检查：腹软"),
        (cda_section("10157-6", cda_entry("疾病史", "高血压")), "家族史：高血压"),
        (
            cda_section("10154-3", "<text><paragraph>发热</paragraph>咳嗽</text>", cda_entry("", "发热")),
            "主诉：发热\n咳嗽",
        ),
        (
            cda_section("10154-3", cda_entry("", "发\x04热"), cda_entry("责任医师", "李四", "DE02.01.039.00")),
            "主诉：发\ufffd热",
        ),
        (
            cda_section("29548-5", '<entry><observation><value displayName="肺炎"/></observation></entry>'),
            "诊断：肺炎",
        ),
        (
            cda_section("29548-5", '<entry><observation negationInd="true"><value>肺炎</value></observation></entry>'),
            "诊断：无肺炎",
        ),
    ],
)
def test_sections(file, section, text):
    assert outline(read(file(cda_document(ROW, sections=[section]), ".xml"))) == [text]


def test_the_header_gives_the_replaced_note_and_the_identifiers(file):
    header = """
        <authenticator><assignedEntity><telecom value="tel:13800138000"/>
          <assignedPerson><name><family>李</family> <given>四</given></name></assignedPerson>
        </assignedEntity></authenticator>
        <relatedDocument typeCode="RPLC">
          <parentDocument><id extension="D0000"/></parentDocument>
        </relatedDocument>
    """
    [note] = read(file(cda_document(ROW, header), ".xml"))
    assert note.replaces == "D0000"
    assert set(note.identifiers) == {"00123", "ZY2026001", "13800138000", "李四"}


def test_empty_ids_of_a_template_are_no_ids(file):
    [note] = read(file(cda_document(ROW | {"note_id": "", "patient_id": ""}), ".xml"))
    assert (note.note_id, note.patient_id, note.patient_is_visit) == (None, "ZY2026001", True)


def test_gbk(file):
    content = cda_document(ROW).replace("UTF-8", "GBK").encode("gbk")
    assert outline(read(file(content, ".xml"))) == [ROW["text"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY name "张三">]><a>&name;</a>', "entities"),
        ("<a>" * (limits.XML_DEPTH + 1), "nested"),
        (cda_document(ROW)[:-30], "truncated"),
    ],
)
def test_bad_xml_fails(file, content, cause):
    message = failure(file(content, ".xml"))
    assert cause in message
    assert "张三" not in message
