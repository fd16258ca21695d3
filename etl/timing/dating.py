"""Reads a batch of notes, and looks each entity up in its note's timeline."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.timing.passage import Passage
from etl.timing.reading import read_note
from etl.timing.timeline import Timeline, Track
from etl.timing.wordlists import ALLERGIES, PAST_SECTIONS
from extraction.ragged import Ints, Mask, expand, row_starts
from extraction.text.cleaning import clean

# Raise this with any change to the date that a note gives an entity, so that `emrkb reprocess` redoes the stored ones.
RULES_VERSION = 2

DATES = pa.schema({"date": pa.date32(), "date_precision": pa.string(), "historical": pa.bool_()})


def date_entities(entities: pa.Table, texts: Sequence[str], noted: Sequence[date | None]) -> pa.Table:
    """A DATES row for each entity of a `Findings` table. `noted` is each note's own date."""
    if not len(entities):
        return DATES.empty_table()
    # Positions count characters of the cleaned notes, laid end to end.
    cleaned = [clean(text) for text in texts]
    firsts = row_starts(np.array([len(note.text) for note in cleaned]))
    source_firsts = row_starts(np.array([len(text) for text in texts]))
    sources = np.concatenate([note.starts + first for note, first in zip(cleaned, source_firsts, strict=True)])
    notes = entities["note"].to_numpy()
    starts, ends = (sources.searchsorted(source_firsts[notes] + entities[end].to_numpy()) for end in ("start", "end"))

    covered = _paint(starts, ends, len(sources)).tobytes()
    turns = _section_turns(entities["section"], notes, starts - firsts[notes])
    timelines = []
    for number, (note, first, day) in enumerate(zip(cleaned, firsts.tolist(), noted, strict=True)):
        passage = Passage(note.text, covered[first : first + len(note.text)])
        timelines.append(read_note(passage, turns.get(number, ()), day))
    return _look_up(entities, starts, timelines, firsts)


def _section_turns(
    sections: pa.ChunkedArray, notes: Ints, starts: Ints
) -> dict[int, list[tuple[int, int, str | None]]]:
    """By note: the stretches from one entity's start to the next one's in which the section changes."""
    codes = pc.index_in(sections, sections.drop_null().unique()).fill_null(-1).to_numpy()
    opens_note = np.diff(notes, prepend=-1) != 0
    (rows,) = np.nonzero(codes != np.where(opens_note, -1, np.roll(codes, 1)))
    previous = np.where(opens_note, 0, np.roll(starts, 1))
    turns = defaultdict(list)
    stretches = zip(previous[rows].tolist(), starts[rows].tolist(), sections.take(rows).to_pylist(), strict=True)
    for note, stretch in zip(notes[rows].tolist(), stretches, strict=True):
        turns[note].append(stretch)
    return turns


def _look_up(entities: pa.Table, starts: Ints, timelines: list[Timeline], firsts: Ints) -> pa.Table:
    def rows_of(tracks: Sequence[Track]) -> Ints:
        changes = np.array([start for track in tracks for start in track.starts])
        changes += firsts.repeat([len(track.starts) for track in tracks])
        return changes.searchsorted(starts, side="right") - 1

    def within(spans_by_note: list[list[tuple[int, int]]]) -> Mask:
        spans = np.array([span for spans in spans_by_note for span in spans], dtype=np.int64).reshape(-1, 2)
        spans += firsts.repeat([len(spans) for spans in spans_by_note])[:, None]
        return np.isin(starts, expand(spans[:, 0], spans[:, 1] - spans[:, 0])[1])

    def is_in(column: str, *values: str) -> Mask:
        return pc.is_in(entities[column], pa.array(values)).to_numpy()

    history = np.array([value for timeline in timelines for value in timeline.history.values])
    historical = history[rows_of([timeline.history for timeline in timelines])]
    historical |= within([timeline.past_spans for timeline in timelines]) | is_in("section", *PAST_SECTIONS)

    whens = [when or (None, None, False) for timeline in timelines for when in timeline.dates.values]
    days, precisions, stated = zip(*whens, strict=True)
    rows = rows_of([timeline.dates for timeline in timelines])
    undated = within([timeline.undated_spans for timeline in timelines]) | (historical & ~np.array(stated)[rows])
    undated |= is_in("assertion", "hypothetical") | is_in("section", ALLERGIES)
    chosen = pa.array(rows, mask=undated)
    columns = [pa.array(days, pa.date32()).take(chosen), pa.array(precisions, pa.string()).take(chosen), historical]
    return pa.table(columns, schema=DATES)


def _paint(starts: Ints, ends: Ints, length: int) -> Mask:
    painted = np.zeros(length, dtype=bool)
    painted[expand(starts, ends - starts)[1]] = True
    return painted
