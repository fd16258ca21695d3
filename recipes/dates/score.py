"""Scores the rules for dates against the labels beside this file: python -m recipes.dates.score DATA

DATA holds clinical/dev.jsonl and train.jsonl, whose entities are taken as given.
docs/dates.md says how the dates were labelled.
"""

import csv
import sys
import time
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa

from etl.timing import date_entities
from extraction.text.cleaning import clean
from extraction.text.sections import SECTIONS, find_sections
from recipes.clinical.prepare import read_json_lines, read_lines

LABELS = Path(__file__).with_name("dev-model-labelled.csv")
_ENTITIES = pa.schema(
    dict.fromkeys(("note", "start", "end"), pa.int32()) | dict.fromkeys(("assertion", "section"), pa.string())
)
_WIDTH = {"year": 4, "month": 7, "day": 10, None: 0}


def main(data: Path) -> None:
    notes, labels = read_json_lines(data / "clinical/dev.jsonl"), list(csv.DictReader(read_lines(LABELS)))
    noted = {label["note"]: date.fromisoformat(label["noted"]) for label in labels}
    entities = entities_of(notes)
    dates = date_entities(entities, [note["text"] for note in notes], [noted.get(note["id"]) for note in notes])
    found = {
        (notes[entity["note"]]["id"], entity["start"], entity["end"]): row
        for entity, row in zip(entities.to_pylist(), dates.to_pylist(), strict=True)
    }
    rows = [found[label["note"], int(label["start"]), int(label["end"])] for label in labels]

    pairs = [(written(row), label["date"]) for row, label in zip(rows, labels, strict=True)]
    report("Dates given that agree", [given == true for given, true in pairs if given])
    report("Labelled dates that are given", [given == true for given, true in pairs if true])
    report("Entities that get a date", [bool(given) for given, _ in pairs])
    marks = [(row["historical"], label["historical"] == "true") for row, label in zip(rows, labels, strict=True)]
    report("History marks that agree", [true for given, true in marks if given])
    report("Labelled history that is marked", [given for given, true in marks if true])
    print(f"Characters a second: {speed(read_json_lines(data / 'clinical/train.jsonl')):,.0f}")


def entities_of(notes: Sequence[Any]) -> pa.Table:
    rows = []
    for number, note in enumerate(notes):
        cleaned = clean(note["text"])
        sections = find_sections(cleaned.text)
        for entity in sorted(note["entities"], key=lambda entity: (entity["start"], -entity["end"])):
            section = SECTIONS[sections[cleaned.starts.searchsorted(entity["start"])]]
            rows.append({**entity, "note": number, "section": section})
    return pa.Table.from_pylist(rows, _ENTITIES)


def written(row: dict[str, Any]) -> str:
    """As in the labels: 2016, 2016-06, 2016-06-14, or empty."""
    return str(row["date"])[: _WIDTH[row["date_precision"]]]


def report(name: str, hits: Sequence[bool]) -> None:
    print(f"{name}: {sum(hits)} of {len(hits)}, {sum(hits) / len(hits):.1%}")


def speed(notes: Sequence[Any]) -> float:
    """In CPU time, at the best of five runs."""
    entities, texts, seconds = entities_of(notes), [note["text"] for note in notes], []
    for _ in range(5):
        start = time.process_time()
        date_entities(entities, texts, [date(2018, 12, 31)] * len(notes))
        seconds.append(time.process_time() - start)
    return sum(map(len, texts)) / min(seconds)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
