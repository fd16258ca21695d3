from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq

from tests.etl.sources.reading import read


def test_the_types_that_data_frames_write(tmp_path):
    columns = {
        "text": pa.array(["发热".encode(), "咳嗽".encode()]),
        "patient_id": [123.0, float("nan")],
        "sex": pa.array(["男", "女"]).dictionary_encode(),
        "noted_at": pa.array([1772580600_000_000_001, None], pa.timestamp("ns", "UTC")),
    }
    pq.write_table(pa.table(columns), tmp_path / "notes.parquet")
    assert [(note.text, note.patient_id, note.sex, note.noted_at) for note in read(tmp_path)] == [
        ("发热", "123", "M", datetime(2026, 3, 4, 7, 30)),
        ("咳嗽", None, "F", None),
    ]
