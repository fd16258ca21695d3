"""Notes with the expected dates inline: [胃癌 2024-03], [高血压 H], [发热 today], [化疗] for none.

H is history, and ~ a plan.
"""

import re
from datetime import date

import pyarrow as pa

from etl.timing import date_entities
from extraction.text.cleaning import clean
from extraction.text.sections import SECTIONS, find_sections

NOTED = date(2025, 6, 15)
_MARK = re.compile(r"\[([^] ]+) ?([^]]*)]")
_ENTITIES = pa.schema(
    dict.fromkeys(("note", "start", "end"), pa.int32()) | dict.fromkeys(("assertion", "section"), pa.string())
)


def parse(marked, note=0):
    """The text, and its entities' rows."""
    text = _MARK.sub(r"\1", marked)
    cleaned = clean(text)
    sections = find_sections(cleaned.text)
    rows, removed = [], 0
    for mark in _MARK.finditer(marked):
        start = mark.start() - removed
        removed += len(mark[0]) - len(mark[1])
        section = SECTIONS[sections[cleaned.starts.searchsorted(start)]]
        assertion = "hypothetical" if mark[2] == "~" else "present"
        rows.append(dict(zip(_ENTITIES.names, (note, start, start + len(mark[1]), assertion, section), strict=True)))
    return text, rows


def as_table(rows):
    return pa.Table.from_pylist(rows, _ENTITIES)


def dates_of(notes, noted):
    texts, rows = zip(*(parse(marked, note) for note, marked in enumerate(notes)), strict=True)
    return date_entities(as_table([row for note in rows for row in note]), texts, noted)


def redated(marked, noted=NOTED):
    """The same markup, with the dates that the rules give."""
    rows = iter(dates_of([marked], [noted]).to_pylist())

    def rewrite(mark):
        row = next(rows)
        day = str(row["date"] or "")[: {"year": 4, "month": 7}.get(row["date_precision"])]
        parts = (mark[1], "today" if day == str(noted) else day, "H" * row["historical"], "~" * (mark[2] == "~"))
        return f"[{' '.join(filter(None, parts))}]"

    return _MARK.sub(rewrite, marked)
