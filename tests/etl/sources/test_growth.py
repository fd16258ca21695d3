"""No shape of file takes more than linear time."""

import json
import time

import pytest

from etl.sources import limits
from tests.etl.sources.forms import ROWS, cda_document, cda_entry, csv_text, json_lines
from tests.etl.sources.reading import failure, outline, read

SHAPES = {
    "an array a patient": (".json", lambda n: json.dumps({f"P{i}": [{"text": "发热"}] for i in range(n)})),
    "new keys in every record": (".jsonl", lambda n: json_lines({"text": "发热", f"k{i}": 1} for i in range(n))),
    "many columns": (".csv", lambda n: csv_text([["id", "text", *map("c{}".format, range(n))], [1, "发热", *[0] * n]])),
    "spaces in a date": (".csv", lambda n: csv_text([["text", "noted_at"], ["发热", f"2026-03-04{' ' * n}x"]])),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_time_is_linear(file, shape):
    suffix, content = SHAPES[shape]

    def seconds(size):
        path = file(content(size), suffix)
        start = time.process_time()
        assert read(path)
        return time.process_time() - start

    assert seconds(1000) < 30 * seconds(100) + 0.15


def test_a_row_with_too_many_values_to_mask_is_rejected(file):
    names = "、".join(f"name{number}" for number in range(limits.IDENTIFYING_VALUES + 1))
    content = csv_text([["text", "姓名"], ["发热", names], ["咳嗽", "张三"]])
    assert outline(read(file(content))) == ["BadRow at row 2", "咳嗽"]


def test_a_section_with_too_many_entries_fails(file, monkeypatch):
    monkeypatch.setattr(limits, "SECTION_STATEMENTS", 2)
    section = f"<component><section><text>发热</text>{cda_entry('主诉', '咳嗽') * 3}</section></component>"
    assert "over 2 entries" in failure(file(cda_document(ROWS[0], sections=[section]), ".xml"))
