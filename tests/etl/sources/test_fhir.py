import pytest

from tests.etl.sources.forms import ROWS, fhir_resource, json_lines
from tests.etl.sources.reading import outline, read

RESOURCE = fhir_resource(ROWS[0])
HTML = fhir_resource(ROWS[0] | {"text": "<p>发热</p>"}, "text/html")


@pytest.fixture
def read_resources(file):
    return lambda *resources: read(file(json_lines(resources), ".ndjson"))


def test_html_is_left_as_it_is_and_plain_text_is_preferred(read_resources):
    both = RESOURCE | {"content": HTML["content"] + RESOURCE["content"]}
    assert outline(read_resources(HTML, both)) == ["<p>发热</p>", ROWS[0]["text"]]


def test_entered_in_error_is_a_deletion(read_resources):
    [note] = read_resources(RESOURCE | {"status": "entered-in-error", "content": []})
    assert (note.deleted, note.note_id, note.patient_id) == (True, "D0001", "00123")


@pytest.mark.parametrize(
    ("code", "replaces"), [("replaces", "D0"), ({"coding": [{"code": "replaces"}]}, "D0"), ("appends", None)]
)
def test_relates_to(read_resources, code, replaces):
    relation = {"code": code, "target": {"reference": "DocumentReference/D0/_history/2"}}
    assert read_resources(RESOURCE | {"relatesTo": [relation]})[0].replaces == replaces


def test_a_local_reference_is_not_a_patient_id(read_resources):
    patient = {"id": "p", "identifier": [{"value": "P100"}], "name": [{"text": "张三"}]}
    [note] = read_resources(RESOURCE | {"subject": {"reference": "#p"}, "contained": [patient]})
    assert (note.patient_id, "张三" in note.identifiers) == ("P100", True)


@pytest.mark.parametrize(
    "attachment",
    [{"url": "Binary/1"}, {"contentType": "application/pdf", "data": "AAAA"}, {"data": "发热"}, 7],
)
def test_an_attachment_without_text_is_a_bad_row(read_resources, attachment):
    assert outline(read_resources(RESOURCE | {"content": [{"attachment": attachment}]})) == ["BadRow at line 1"]


def test_other_resources_are_reported_and_never_read_as_notes(read_resources):
    patient = {"resourceType": "Patient", "id": "1", "text": "张三"}
    assert outline(read_resources(patient, HTML)) == ["<p>发热</p>", "Unread at whole file"]
