import xlsxwriter

from tests.etl.sources.forms import xlsx_bytes
from tests.etl.sources.reading import failure, outline, read


def test_numbers_as_ids(file):
    lines = [["病案号", "text"], [123, "发热"], [110101199003074477, "咳嗽"]]
    note, rounded = read(file(xlsx_bytes(lines), ".xlsx"))
    assert note.patient_id == "123"
    assert (rounded.position, "rounded" in rounded.reason) == ("sheet 1, row 3", True)


def test_a_sheet_without_text_is_reported_beside_notes_and_fails_alone(file):
    patients = [["姓名", "性别"], ["张三", "男"]]
    assert outline(read(file(xlsx_bytes(patients, [["原文"], ["发热"]]), ".xlsx"))) == [
        "发热",
        "Unread at sheet 1",
    ]
    assert "--column text=NAME" in failure(file(xlsx_bytes(patients), ".xlsx"))


def test_a_patient_merged_over_several_rows_belongs_to_each(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "notes.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("C2", ["text", "发热", "咳嗽", "头痛"])
        sheet.write("B2", "病案号")
        sheet.merge_range("B3:B4", "P1", None)
    assert [note.patient_id for note in read(tmp_path)] == ["P1", "P1", None]


def test_a_note_that_excel_cut_short_is_refused(file):
    assert outline(read(file(xlsx_bytes([["text"], ["咳" * 32_767]]), ".xlsx"))) == ["BadRow at sheet 1, row 2"]


def test_a_web_page_posing_as_a_workbook_fails(file):
    assert "not really Excel" in failure(file("<html><table><tr><td>张三", ".xls"))


def test_a_stray_cell_in_the_far_corner_is_named_as_the_cause(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "notes.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["text", "发热"])
        sheet.write("XFD20000", "x")
    assert "stray" in failure(tmp_path)
