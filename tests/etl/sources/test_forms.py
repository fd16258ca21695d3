import pickle
import subprocess
import sys

import pytest

from etl.sources import DatabaseSource, FileSource, ReadOptions, SourceError
from tests.etl.sources.forms import FORMS, FORMS_WITHOUT_SEX_AND_AGE, ROWS, sqlite_url, text_folder
from tests.etl.sources.reading import outline, read


def as_rows(notes):
    return [{field: getattr(note, field) for field in ROWS[0]} for note in notes]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_notes(form, tmp_path):
    missing = {"sex": None, "age": None} if form in FORMS_WITHOUT_SEX_AND_AGE else {}
    assert as_rows(read(FORMS[form](tmp_path, ROWS))) == [row | missing for row in ROWS]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_hands_over_the_name_and_numbers_for_masking(form, tmp_path):
    note = read(FORMS[form](tmp_path, [row | {"姓名": "欧阳三"} for row in ROWS]))[0]
    assert note.identifiers == ("00123", "ZY2026001", "欧阳三")
    assert "欧阳三" not in repr(note)


def test_a_database_gives_the_same_notes(tmp_path):
    assert as_rows(DatabaseSource(sqlite_url(tmp_path, ROWS), "notes").read(ReadOptions())) == ROWS


def test_text_files_give_the_same_texts_and_no_ids(tmp_path):
    notes = read(text_folder(tmp_path, ROWS))
    assert outline(notes) == [row["text"] for row in ROWS]
    assert {(note.note_id, note.patient_id, note.position) for note in notes} == {(None, None, "whole file")}


@pytest.mark.parametrize("form", [form for form in FORMS if form != "cda"])
def test_a_file_cut_anywhere_never_crashes_or_gives_an_unfinished_quoted_note(form, tmp_path):
    rows = [row | {"text": row["text"] + "\n既往史：无。"} for row in ROWS]
    path = FORMS[form](tmp_path, rows)
    content, whole = path.read_bytes(), outline(read(path))
    for length in range(len(content) // 2, len(content), max(len(content) // 200, 1)):
        path.write_bytes(content[:length])
        try:
            texts = [item.text for item in read(path) if hasattr(item, "text")]
        except SourceError:
            continue
        assert form == "wide csv" or set(texts) <= set(whole)


def test_a_source_can_be_rebuilt_from_plain_data(tmp_path):
    source = FileSource(FORMS["csv"](tmp_path, ROWS))
    assert FileSource(source.location) == pickle.loads(pickle.dumps(source)) == source


def test_reading_does_not_import_pandas(tmp_path):
    for form in FORMS:
        FORMS[form](tmp_path / form, ROWS)
    script = f"""
import sys
from etl.sources import ReadOptions, discover
assert not {{"pyarrow", "sqlalchemy", "python_calamine"}} & sys.modules.keys()
assert [item for source in discover([{str(tmp_path)!r}]).sources for item in source.read(ReadOptions())]
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
