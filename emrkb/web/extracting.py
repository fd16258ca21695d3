"""The route that serves the model. Its classes describe `extraction.records` to OpenAPI."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from emrkb.web.guard import MAX_BODY_BYTES
from emrkb.web.parameters import Served
from etl.annotation import annotate

MAX_CHARACTERS = 100_000
router = APIRouter(tags=["model"])


class Note(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = Field(None, min_length=1, description="Given back as it came.")
    text: str = Field(
        min_length=0,  # any constraint makes pydantic refuse half a surrogate pair
        strict=True,
        json_schema_extra={"maxLength": MAX_CHARACTERS},
        examples=["诊为高血压，予氨氯地平。"],
    )


class Entity(BaseModel):
    start: int = Field(description="In code points of the text, from 0.")
    end: int = Field(description="Exclusive.")
    type: str
    text: str
    assertion: str | None = Field(None, description="Left out if the type has none.")
    score: float


class Relation(BaseModel):
    head: int = Field(description="An index of `entities`, as is `tail`.")
    tail: int
    type: str
    score: float


class Record(Note):
    entities: list[Entity]
    relations: list[Relation]


@router.post(
    "/extract",
    response_model=Record,
    response_model_exclude_none=True,
    responses={413: {"description": f"Over {MAX_CHARACTERS:,} characters, or {MAX_BODY_BYTES:,} bytes."}},
)
async def extract(request: Request, workspace: Served, note: Note) -> dict[str, Any]:
    """One note's entities and relations. Nothing is masked or stored."""
    if len(note.text) > MAX_CHARACTERS:
        raise HTTPException(413, f"A text may have at most {MAX_CHARACTERS:,} characters. `emrkb extract` takes more.")
    # One at a time, as the model uses every core; waiting here leaves the threads to the pages.
    async with request.app.state.model_lock:
        (record,) = await run_in_threadpool(lambda: [*annotate(workspace.extractor, [note.text])])
    return {"id": note.id, **record}
