"""The routes of the review queues and of verdicts. A verdict is answered once the warehouse has it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict

from emrkb.web.parameters import Count, Id, Name, Served, snapshot
from etl.reviewing.reviewer import Reviewer
from warehouse import review_queues
from warehouse.browsing import Rows
from warehouse.reviews import Kind, Queue

router = APIRouter(prefix="/api", tags=["pages"])


class Signed(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reviewer: Name = ""


class EntityVerdict(Signed):
    accept: bool
    queue: Queue | None = None


class RelationVerdict(EntityVerdict):
    head_id: Id
    tail_id: Id
    type: Name


class NewEntity(Signed):
    start: Id
    end: Id
    type: Name
    assertion: Name | None = None


class Change(NewEntity):
    queue: Queue | None = None


class Recorded(BaseModel):
    review_id: int


@router.get("/queue")
def list_queue(workspace: Served, kind: Kind = "entity", queue: Queue = "least_certain", count: Count = 1) -> Rows:
    draw = review_queues.random_sample if queue == "random" else review_queues.least_certain
    with snapshot(workspace) as session:
        return draw(session, kind, count)


@router.get("/precision")
def measure_precision(workspace: Served) -> Rows:
    with snapshot(workspace) as session:
        return [measured._asdict() for measured in review_queues.measure_precision(session)]


@router.get("/graph")
async def show_graph_state(request: Request) -> dict[str, Any]:
    """Whether verdicts are still on their way to the graph."""
    return {"state": request.app.state.publisher.state, "problem": request.app.state.publisher.problem}


@router.post("/entities/{entity_id}/verdict")
def judge_entity(request: Request, entity_id: Id, verdict: EntityVerdict) -> Recorded:
    with _reviewing(request, verdict.reviewer) as reviewer:
        return Recorded(review_id=reviewer.judge_entity(entity_id, verdict.accept, verdict.queue))


@router.post("/entities/{entity_id}/change")
def change_entity(request: Request, entity_id: Id, change: Change) -> Recorded:
    with _reviewing(request, change.reviewer) as reviewer:
        return Recorded(review_id=reviewer.change_entity(entity_id, **change.model_dump(exclude={"reviewer"})))


@router.post("/notes/{note_id}/entities")
def add_entity(request: Request, note_id: Id, entity: NewEntity) -> Recorded:
    with _reviewing(request, entity.reviewer) as reviewer:
        return Recorded(review_id=reviewer.add_entity(note_id, **entity.model_dump(exclude={"reviewer"})))


@router.post("/relations/verdict")
def judge_relation(request: Request, verdict: RelationVerdict) -> Recorded:
    with _reviewing(request, verdict.reviewer) as reviewer:
        return Recorded(review_id=reviewer.judge_relation(**verdict.model_dump(exclude={"reviewer"})))


@router.delete("/reviews/{review_id}")
def undo(request: Request, review_id: Id) -> Recorded:
    with _reviewing(request) as reviewer:
        reviewer.undo(review_id)
    return Recorded(review_id=review_id)


@contextmanager
def _reviewing(request: Request, name: str = "") -> Iterator[Reviewer]:
    yield Reviewer(request.app.state.workspace, name.strip(), publishes=False)
    request.app.state.publisher.ask()
