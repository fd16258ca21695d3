from extraction.markup import parse_markup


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
