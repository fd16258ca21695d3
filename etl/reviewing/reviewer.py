"""Records verdicts. Each is one transaction, which also changes the facts and their counts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, get_args

from etl.coding import code_new_names
from etl.errors import GoneError, ReviewError
from etl.reviewing.labels import Label, is_blank
from etl.reviewing.revising import revise
from etl.workspace import Workspace
from extraction.schema import ASSERTIONS, Schema
from extraction.text.sentences import MAX_WINDOW
from warehouse import reviewed_notes, reviews
from warehouse.graph.store import update_graph
from warehouse.reviewed_notes import StoredNote
from warehouse.reviews import Kind, Queue, Review, Verdict
from warehouse.sessions import Session

_GONE = "That {} is no longer there: its note has changed since. Open the note again."


@dataclass(frozen=True)
class Reviewer:
    """Each method returns the id that undoes it. `queue` says how the finding came before the reviewer."""

    workspace: Workspace
    name: str = ""
    publishes: bool = True  # or else the caller calls `publish`, which may have to wait for a run

    def judge_entity(self, entity_id: int, accept: bool, queue: Queue | None = None) -> int:
        with self._writing() as session:
            note, labels = _find_entities(session, entity_id)
            verdict: Verdict = "accept" if accept else "reject"
            return self._record(session, note, "entity", verdict, labels[0]._asdict(), None, str(entity_id), queue)

    def change_entity(
        self,
        entity_id: int,
        queue: Queue | None = None,
        *,
        type: str | None = None,
        assertion: str | None = None,
        start: int | None = None,
        end: int | None = None,
    ) -> int:
        """What is not given stays. Entities that clash with the new one go, as do relations that do not fit it."""
        with self._writing() as session:
            note, (seen,) = _find_entities(session, entity_id)
            span = seen.start if start is None else start, seen.end if end is None else end
            wanted = _checked(note, Label(*span, type or seen.type, assertion), seen.assertion)
            verdict: Verdict = "accept" if wanted == seen else "change"
            return self._record(session, note, "entity", verdict, seen._asdict(), wanted, str(entity_id), queue)

    def add_entity(self, note_id: int, start: int, end: int, type: str, assertion: str | None = None) -> int:
        """One that the model missed."""
        with self._writing() as session:
            if not reviewed_notes.has_note(session, note_id):
                raise GoneError(_GONE.format("text"))
            note = reviewed_notes.read_note(session, note_id)
            added = _checked(note, Label(start, end, type, assertion), None)
            return self._record(session, note, "entity", "add", added._asdict(), None, "", None)

    def judge_relation(self, head_id: int, tail_id: int, type: str, accept: bool, queue: Queue | None = None) -> int:
        with self._writing() as session:
            note, (head, tail) = _find_entities(session, head_id, tail_id)
            if [head_id, tail_id, type] not in (relation[:3] for relation in note.shown["relations"]):
                raise GoneError(_GONE.format("relation"))
            seen = {"head": head._asdict(), "tail": tail._asdict(), "type": type}
            verdict: Verdict = "accept" if accept else "reject"
            return self._record(session, note, "relation", verdict, seen, None, f"{head_id} {tail_id} {type}", queue)

    def undo(self, review_id: int) -> None:
        """As if that verdict had never been given. Later ones on the same note stand."""
        with self._writing() as session:
            note_ids = reviews.notes_under(session, review_id)
            if not reviews.remove_review(session, review_id):
                raise GoneError(f"There is no verdict {review_id}: it may have been undone already.")
            revise(session, note_ids)

    def publish(self) -> None:
        """Codes any new names, and brings the graph up to date."""
        code_new_names(self.workspace.warehouse)
        if self.workspace.settings.load_graph:
            update_graph(self.workspace.graph, self.workspace.warehouse)

    @contextmanager
    def _writing(self) -> Iterator[Session]:
        with self.workspace.existing_warehouse.writing() as session:
            yield session
        if self.publishes:
            self.publish()

    def _record(
        self,
        session: Session,
        note: StoredNote,
        kind: Kind,
        verdict: Verdict,
        seen: dict[str, Any],
        wanted: Label | None,
        finding: str,
        queue: Queue | None,
    ) -> int:
        if queue not in (None, *get_args(Queue)):
            raise ReviewError(f"A queue is {' or '.join(get_args(Queue))}.")
        review_id, now = session.take_ids("review", 1)[0], self.workspace.settings.now()
        result = wanted._asdict() if wanted and verdict == "change" else None
        review = Review(review_id, kind, verdict, seen, result, finding, note.model, queue, self.name, now)
        reviews.add_review(session, note.id, review)
        revise(session, reviews.notes_under(session, review_id))
        return review_id


def _find_entities(session: Session, *entity_ids: int) -> tuple[StoredNote, list[Label]]:
    if note_id := reviewed_notes.note_of_entity(session, entity_ids[0]):
        note = reviewed_notes.read_note(session, note_id)
        labels = {own: Label(*label) for own, *label, _ in note.shown["entities"]}
        if labels.keys() >= set(entity_ids):
            return note, [labels[own] for own in entity_ids]
    raise GoneError(_GONE.format("entity"))


def _checked(note: StoredNote, label: Label, former_assertion: str | None) -> Label:
    """Without the white space that a selection catches at its ends."""
    types = Schema.from_dict(note.schema).entities
    if label.type not in types:
        raise ReviewError(f"Choose a type among {', '.join(types)}.")
    asserted = types[label.type].asserted
    if label.assertion and not (asserted and label.assertion in ASSERTIONS):
        raise ReviewError(f"{label.type} takes {'one of ' + ', '.join(ASSERTIONS) if asserted else 'no assertion'}.")
    text = note.text[label.start : label.end]
    if not 0 <= label.start < label.end <= len(note.text) or is_blank(text) or len(text) > MAX_WINDOW:
        raise ReviewError(f"Choose a span of the note that holds words, of at most {MAX_WINDOW} characters.")
    start = label.end - len(text.lstrip())
    assertion = (label.assertion or former_assertion or "present") if asserted else None
    return Label(start, start + len(text.strip()), label.type, assertion)
