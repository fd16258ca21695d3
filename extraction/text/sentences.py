"""Splits notes into the sentences that a model reads, in training and in production alike."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from extraction.ragged import expand
from extraction.text.cleaning import clean
from extraction.text.relatives import find_relatives
from extraction.text.sections import FAMILY, SECTIONS, find_sections

MAX_WINDOW = 384
# A window looks far back so that 否认 keeps its whole list, and far enough ahead to finish a name.
LOOK_BACK, LOOK_AHEAD = 160, 32

# An ASCII full stop ends nothing: in notes it is a decimal point, an abbreviation or a comma.
_SENTENCE = re.compile(r'[^\s。!?][^\n。!?]*(?:[。!?]+[")]*)?')
_CLAUSE_MARKS = (";", ",", " ", "、")

# The lists have one item for each character of `text`.
SENTENCES = pa.schema(
    {
        "note": pa.int32(),
        "text": pa.string(),
        "starts": pa.list_(pa.int32()),
        "ends": pa.list_(pa.int32()),
        "sections": pa.list_(pa.int8()),
        "of_relative": pa.list_(pa.bool_()),
        "own_start": pa.int32(),
        "own_end": pa.int32(),
    }
)


class Window(NamedTuple):
    """The model reads start:end, and answers for the entities that start in own_start:own_end."""

    start: int
    end: int
    own_start: int
    own_end: int


def find_windows(text: str) -> Iterator[Window]:
    """One window a sentence, or overlapping ones where a sentence is longer than MAX_WINDOW."""
    for sentence in _SENTENCE.finditer(text):
        first, last = sentence.start(), sentence.start() + len(sentence[0].rstrip())
        if last - first <= MAX_WINDOW:
            yield Window(first, last, first, last)
            continue
        own_start = first
        while own_start < last:
            start = max(first, own_start - LOOK_BACK)
            fits = last - start <= MAX_WINDOW
            own_end = last if fits else _cut(text, own_start, start + MAX_WINDOW - LOOK_AHEAD)
            yield Window(start, min(last, own_end + LOOK_AHEAD), own_start, own_end)
            own_start = own_end


def _cut(text: str, start: int, limit: int) -> int:
    """Just after the strongest clause mark in the second half of start:limit."""
    after_marks = (text.rfind(mark, (start + limit) // 2, limit) + 1 for mark in _CLAUSE_MARKS)
    return next(filter(None, after_marks), limit)


def split_notes(texts: Iterable[str]) -> pa.Table:
    """A SENTENCES table, whose `note` is the position in `texts`."""
    rows, characters, offset = [], [], 0
    for note, source in enumerate(texts):
        cleaned = clean(source)
        sections = find_sections(cleaned.text)
        of_relative = find_relatives(cleaned.text) | (sections == SECTIONS.index(FAMILY))
        characters.append((cleaned.starts, cleaned.ends, sections, of_relative))
        rows += [
            (note, cleaned.text[start:end], offset + start, end - start, own_start - start, own_end - start)
            for start, end, own_start, own_end in find_windows(cleaned.text)
        ]
        offset += len(cleaned.text)
    if not rows:
        return SENTENCES.empty_table()
    notes, windows, firsts, lengths, own_starts, own_ends = zip(*rows, strict=True)
    _, positions = expand(np.array(firsts), np.array(lengths))
    bounds = np.cumsum([0, *lengths], dtype=np.int32)
    lists = [pa.ListArray.from_arrays(bounds, np.concatenate(c)[positions]) for c in zip(*characters, strict=True)]
    return pa.table([list(notes), list(windows), *lists, list(own_starts), list(own_ends)], schema=SENTENCES)
