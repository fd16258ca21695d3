import json

import pytest

from etl.sources import limits
from tests.etl.sources.forms import json_lines
from tests.etl.sources.reading import failure, outline, read


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".json", '{"text": "发热"}\n{"text": "咳嗽"}'),
        (".txt", '\ufeff{"text": "发热"}\n\n{"text": "咳嗽"}\n'),
        (".jsonl", '[{"text": "发热"},\n{"text": "咳嗽"}]'),
        (".json", '[\n{"text": "发热", "age": NaN},\n{"text": "咳嗽"}\n]'),
        (".json", '{"code": 0, "data": {"list": [{"text": "发热"}, {"text": "咳嗽"}]}}'),
        (".json", '{\n "entities": [{"text": "热"}],\n "text": "发热"\n}\n{\n "text": "咳嗽"\n}'),
    ],
)
def test_shapes(file, suffix, content):
    assert outline(read(file(content, suffix))) == ["发热", "咳嗽"]


def test_an_array_without_notes_is_reported(file):
    content = '{"patients": [{"姓名": "张三"}], "notes": [{"text": "发热"}]}'
    assert outline(read(file(content, ".json"))) == ["发热", "Unread at array 1"]


def test_each_patient_may_have_an_array(file):
    content = json.dumps({"P1": [{"text": "发热"}, {"text": "咳嗽"}], "total": 3, "P2": [{"原文": "头痛"}]})
    assert [(note.position, note.text) for note in read(file(content, ".json"))] == [
        ("array 1, record 1", "发热"),
        ("array 1, record 2", "咳嗽"),
        ("array 2, record 1", "头痛"),
    ]


def test_a_late_key_counts_if_it_is_chosen_or_identifies(file):
    records = [*[{"主诉": "发热", "#": ""}] * limits.HEAD_ROWS, {"主诉": "咳嗽", "#": "P1", "家属电话": "66668888"}]
    note = read(file(json_lines(records), ".jsonl"), columns={"patient_id": "#"})[-1]
    assert (note.text, note.patient_id, note.identifiers) == ("主诉：咳嗽", "P1", ("66668888",))


def test_an_array_longer_than_a_block(file):
    records = [{"id": 10**18 + number, "text": "咳" * (number % 700 + 1)} for number in range(1000)]
    notes = read(file(json.dumps(records), ".json"))
    assert [{"id": int(note.note_id), "text": note.text} for note in notes] == records


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ("", "")])
def test_odd_characters_do_not_stop_a_load(file, opening, closing):
    [note] = read(file(opening + '{"text": "发\\u0000\\ud800\t热", "科室": "\\udc00"}' + closing, ".json"))
    assert (note.text, note.department) == ("发\ufffd\ufffd\t热", "\ufffd")


def test_a_bad_line_costs_only_itself(file):
    lines = [
        '{"text": "发热"}',
        '{"text": "张三',
        "[1]",
        '{"text": ["张三"]}',
        "{}",
        "[" * 5000,
        '{"text": "咳嗽"}',
    ]
    bad = [f"BadRow at line {number}" for number in range(2, 7)]
    assert outline(read(file("\n".join(lines), ".jsonl"))) == ["发热", *bad, "咳嗽"]


def test_a_key_may_first_appear_late_or_nested(file):
    records = [*[{"text": "发热"}] * limits.HEAD_ROWS, {"text": "咳嗽", "patient": {"id": 123.0}}]
    assert read(file(json_lines(records), ".jsonl"))[-1].patient_id == "123"


@pytest.mark.parametrize("content", ['[{"text": "发热"}', '[{"text": "发热"},', '{"text": "发热"}\n{"text": "张三'])
def test_a_truncated_file_fails(file, content):
    message = failure(file(content, ".json"))
    assert "truncated" in message
    assert "张三" not in message


def test_pages_joined_end_to_end_are_one_table(file):
    notes = [{"patient_id": "P1", "住院号": "Z1", "text": "发热"}, {"住院号": "Z2", "text": "咳嗽"}]
    pages = (json.dumps({"notes": [note], "links": [{"rel": "next"}]}, indent=1) for note in notes)
    first, second, _links = read(file("\n".join(pages), ".json"))
    assert (first.patient_id, second.patient_id, second.position) == ("P1", None, "array 1, record 2")
