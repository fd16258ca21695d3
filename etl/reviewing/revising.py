"""Makes a stored note's findings what its model found and its reviewers then said."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.facts import interpret
from etl.grouping import settle_synonyms
from etl.reviewing.labels import Label, Labels
from extraction.schema import Schema
from extraction.text.cleaning import clean
from extraction.text.sections import SECTIONS
from extraction.text.sentences import split_notes
from warehouse import reviewed_notes
from warehouse.reviewed_notes import StoredNote
from warehouse.reviews import Review, notes_under, reviews_of
from warehouse.sessions import Session

_NOTES = pa.schema({"text": pa.string(), "note_type": pa.string(), "noted_at": pa.timestamp("s")})
_JUDGED = {"type": pa.string(), "score": pa.float64(), "reviewed": pa.bool_()}
_ENTITIES = pa.schema(
    dict.fromkeys(("id", "note_id", "note", "start", "end"), pa.int64())
    | dict.fromkeys(("text", "name", "assertion", "section"), pa.string())
    | {"of_relative": pa.bool_(), **_JUDGED}
)
_RELATIONS = pa.schema({"head": pa.int64(), "tail": pa.int64(), **_JUDGED})


def apply_reviews(session: Session, note_ids: Collection[int]) -> None:
    """To those of the notes that have any."""
    revise(session, reviews_of(session, note_ids).keys())


def revise(session: Session, note_ids: Collection[int]) -> None:
    """Entities keep their ids, so that a page or a queue that shows them stays valid."""
    if not note_ids:
        return
    preferred, reviews = settle_synonyms(session), reviews_of(session, note_ids)
    for note_id in note_ids:
        note = reviewed_notes.read_note(session, note_id)
        labels = _replay(note, reviews.get(note_id, []))
        taken = {own for own, *_ in note.found["entities"]}
        added_before = {tuple(label[:3]): own for own, *label in note.shown["entities"] if own not in taken}
        for mention in labels.mentions:
            mention.id = mention.id or added_before.get(mention.label[:3]) or session.take_ids("entity", 1)[0]
        row = pa.Table.from_pylist([note._asdict()], _NOTES)
        entities, relations = interpret(row, *_as_findings(note, labels), Schema.from_dict(note.schema))
        reviewed_notes.rewrite(session, note, entities, relations, preferred, still_reviewed=note_id in reviews)


def find_misapplied(session: Session) -> list[int]:
    """The notes whose stored findings are not what `revise` would make them."""

    def is_right(note: StoredNote) -> bool:
        labels, shown = (
            _replay(note, reviews.get(note.id, [])),
            Labels(note.text, note.shown, Schema.from_dict(note.schema)),
        )
        return _contents(labels) == _contents(shown)

    note_ids = {*notes_under(session), *reviewed_notes.find_revised(session)}
    reviews = reviews_of(session, note_ids)
    return [note_id for note_id in sorted(note_ids) if not is_right(reviewed_notes.read_note(session, note_id))]


def _contents(labels: Labels) -> set[Any]:
    links = {(link.head.label, link.tail.label, link.type, link.score) for link in labels.links}
    return links | {(mention.label, mention.score) for mention in labels.mentions}


def _replay(note: StoredNote, reviews: Sequence[Review]) -> Labels:
    labels = Labels(note.text, note.found, Schema.from_dict(note.schema))
    for review in reviews:
        labels.apply(review)
    return labels


def _as_findings(note: StoredNote, labels: Labels) -> tuple[pa.Table, pa.Table]:
    """The tables that a model gives."""
    sentences = split_notes([note.text])
    starts, sections, of_relative = (
        pc.list_flatten(sentences[column]).to_numpy() for column in ("starts", "sections", "of_relative")
    )

    def placed(label: Label) -> dict[str, Any]:
        text, at = note.text[label.start : label.end], np.argmax(starts >= label.start)
        context = {"section": SECTIONS[sections[at]], "of_relative": bool(of_relative[at])}
        return {**label._asdict(), "note": 0, "note_id": note.id, "text": text, "name": clean(text).text, **context}

    entities = [vars(mention) | placed(mention.label) for mention in labels.mentions]
    row = {mention: number for number, mention in enumerate(labels.mentions)}
    relations = [vars(link) | {"head": row[link.head], "tail": row[link.tail]} for link in labels.links]
    return pa.Table.from_pylist(entities, _ENTITIES), pa.Table.from_pylist(relations, _RELATIONS)
