"""What the routes have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import Field

from etl.workspace import Workspace
from warehouse.sessions import Session

_LARGEST = 2**53  # that JavaScript counts to


def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


Served = Annotated[Workspace, Depends(_workspace)]
Id = Annotated[int, Field(ge=0, le=_LARGEST)]
Count = Annotated[int, Query(ge=1, le=1000)]
Skip = Annotated[int, Query(ge=0, le=_LARGEST)]
Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]


@contextmanager
def snapshot(workspace: Workspace) -> Iterator[Session]:
    """One moment of the warehouse, so that a page is whole beside a running load."""
    with workspace.existing_warehouse.reading() as session:
        session.freeze()
        yield session
