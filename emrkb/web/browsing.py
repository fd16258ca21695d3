"""The routes that only read."""

import json
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from emrkb.web.parameters import Count, Id, Name, Served, Skip, snapshot
from etl.evidence import Sentence, find_sentences
from etl.terms import find_concepts
from extraction.schema import ASSERTIONS, Schema
from warehouse import history
from warehouse.browsing import Rows, find_neighbours, find_triple_mentions, read_findings
from warehouse.reviewed_notes import read_note
from warehouse.reviews import reviews_of

router = APIRouter(prefix="/api", tags=["pages"])


@router.get("/notes")
def list_notes(workspace: Served, patient: Id | None = None, count: Count = 20, skip: Skip = 0) -> Rows:
    with snapshot(workspace) as session:
        return history.list_notes(session, count, skip, patient)


@router.get("/notes/{note_id}")
def show_note(workspace: Served, note_id: Id) -> Response:
    """With its findings, its verdicts, and the assertions that each type of its schema may have."""
    with snapshot(workspace) as session:
        if not (about := history.describe_note(session, note_id)):
            raise HTTPException(404, f"There is no note {note_id}. A note that is edited gets a new id.")
        note, (entities, relations) = read_note(session, note_id), read_findings(session, note_id)
        reviews = reviews_of(session, [note_id]).get(note_id, [])
    types = Schema.from_dict(note.schema).entities
    shown = about | {
        "text": note.text,
        "entities": entities,
        "relations": relations,
        "reviews": [*map(asdict, reviews)],
        "types": {name: ASSERTIONS if own.asserted else () for name, own in types.items()},
    }
    # For a long note, FastAPI's own encoding takes several times as long as reading it.
    content = json.dumps(shown, ensure_ascii=False, default=lambda time: time.isoformat())
    return Response(content, media_type="application/json")


@router.get("/concepts")
def search_concepts(workspace: Served, word: Name, count: Count = 60) -> Rows:
    with snapshot(workspace) as session:
        return [concept._asdict() for concept in find_concepts(session, word, within_names=True, limit=count)]


@router.get("/concepts/{concept_id}")
def show_concept(workspace: Served, concept_id: Id, count: Count = 24) -> dict[str, Any]:
    """With its strongest triples."""
    with snapshot(workspace) as session:
        concept = history.describe_concept(session, concept_id)
        # A name outlives its last mention, and may be all that is left of a forgotten patient.
        if not (concept and history.list_mentions(session, concept["id"], 1)):
            raise HTTPException(404, f"No note mentions a concept {concept_id}. Search for it by name.")
        return concept | {"triples": find_neighbours(session, concept["id"], count)}


@router.get("/concepts/{concept_id}/sentences")
def list_mentions(workspace: Served, concept_id: Id, count: Count = 10) -> Rows:
    with snapshot(workspace) as session:
        mentions = history.list_mentions(session, concept_id, count)
        sentences = find_sentences(session, [mention["id"] for mention in mentions])
    return [_quote(mention, sentences[mention["id"]]) for mention in mentions]


@router.get("/triples/sentences")
def list_evidence(workspace: Served, head: Id, tail: Id, type: Name, count: Count = 10) -> Rows:
    """The sentences that the triple of two concepts counts, last loaded first."""
    with snapshot(workspace) as session:
        relations = find_triple_mentions(session, head, tail, type, count)
        sentences = find_sentences(session, {own[end] for own in relations for end in ("head_id", "tail_id")})
    return [_quote(own, sentences[own["head_id"]], sentences[own["tail_id"]]) for own in relations]


def _quote(finding: dict[str, Any], *ends: Sentence) -> dict[str, Any]:
    """The later end's sentence holds the earlier end too."""
    shown = max(ends, key=lambda end: end.start + end.entity_start)
    spans = [[end.start - shown.start + at for at in (end.entity_start, end.entity_end)] for end in ends]
    return {"note_id": shown.note_id, "finding": finding, "text": shown.text, "spans": spans}


@router.get("/runs")
def list_runs(workspace: Served, count: Count = 20, skip: Skip = 0) -> Rows:
    with snapshot(workspace) as session:
        return history.list_runs(session, count, skip)


@router.get("/failed-sources")
def list_failed_sources(workspace: Served, count: Count = 20, skip: Skip = 0) -> Rows:
    with snapshot(workspace) as session:
        return history.list_failed_sources(session, count, skip)


@router.get("/rejects")
def list_rejects(workspace: Served, count: Count = 20, skip: Skip = 0) -> Rows:
    with snapshot(workspace) as session:
        return history.list_rejects(session, count, skip)
