import json

import pytest

from extraction.corpora.reading import read_corpus
from extraction.errors import ExtractionError
from extraction.markup import parse_markup
from extraction.schema import Schema

HEADACHE = {"start": 0, "end": 2, "type": "Symptom"}


def test_markup_gives_a_record(schema):
    record = parse_markup("{I1|CT}示{D?>1|{A|右肺}癌}", schema)
    assert record == {
        "text": "CT示右肺癌",
        "entities": [
            {"start": 0, "end": 2, "type": "Imaging", "assertion": "present"},
            {"start": 3, "end": 6, "type": "Disease", "assertion": "possible"},
            {"start": 3, "end": 5, "type": "Anatomy"},
        ],
        "relations": [{"head": 1, "tail": 2, "type": "LOCATED_AT"}, {"head": 0, "tail": 1, "type": "INDICATES"}],
    }


def test_reads_a_file_as_windows_saves_it(tmp_path, schema):
    path = tmp_path / "labels.jsonl"
    path.write_bytes(f"\ufeff{json.dumps({'text': '头痛', 'entities': [HEADACHE]})}\r\n\r\n".encode())
    assert read_corpus([path], schema) == [{"text": "头痛", "entities": [HEADACHE], "relations": []}]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "'entities' is missing"),
        ({"entities": [HEADACHE | {"end": 3}]}, "does not lie in the text"),
        ({"entities": [HEADACHE | {"end": 1, "text": "头痛"}]}, "exclusive"),
        ({"entities": [HEADACHE | {"type": "症状"}]}, "no entity type '症状'"),
        ({"entities": [HEADACHE | {"assertion": "no"}]}, "an assertion is one of"),
        ({"entities": [HEADACHE], "relations": [{"head": 0, "tail": 1, "type": "X"}]}, "positions in"),
        ({"entities": [HEADACHE], "relations": [{"head": 0, "tail": 0, "type": "HAS_DOSE"}]}, "no relation"),
    ],
)
def test_names_the_line_and_cause_of_a_bad_label(tmp_path, schema, fields, cause):
    path = tmp_path / "labels.jsonl"
    path.write_text(f"\n{json.dumps({'text': '头痛', **fields})}")
    with pytest.raises(ExtractionError, match=f"line 2: .*{cause}"):
        read_corpus([path], schema)


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('[entities]\nHerb = { contains = ["Root"] }', "declare Root"),
        ("[entities]\nVisit = {}", "the graph's own"),
        ('[entities]\nHerb = {}\n[sections]\n"附录" = { Herb = "absent" }', "no section 附录"),
    ],
)
def test_refuses_a_schema_that_cannot_work(tmp_path, toml, cause):
    (tmp_path / "own.toml").write_text(f'name = "own"\n{toml}')
    with pytest.raises(ExtractionError, match=cause):
        Schema.load(str(tmp_path / "own.toml"))
