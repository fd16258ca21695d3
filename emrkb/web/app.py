"""Puts the routes and the pages together, and turns errors into answers."""

import asyncio
import hashlib
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from emrkb.web import browsing, extracting, reviewing
from emrkb.web.guard import Guard, refusal
from emrkb.web.publisher import Publisher
from etl.errors import GoneError, ReviewError
from etl.workspace import Workspace
from extraction.errors import ExtractionError
from warehouse.errors import StoreError

STATIC = Path(__file__).with_name("static")
_STATUSES = {GoneError: 409, ReviewError: 422, StoreError: 503, ExtractionError: 503}


def create_app(workspace: Workspace, publisher: Publisher, token: str, host_names: Collection[str]) -> FastAPI:
    app = FastAPI(
        title="emrkb",
        version=version("emrkb"),
        docs_url=None,  # these two load a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.workspace, app.state.publisher, app.state.model_lock = workspace, publisher, asyncio.Lock()
    app.add_middleware(Guard, token=token, host_names=host_names)
    for routes in (extracting, browsing, reviewing):
        app.include_router(routes.router, dependencies=[Depends(HTTPBearer())])  # for OpenAPI: the guard checks it
    _add_pages(app)
    for kind in _STATUSES:
        app.exception_handler(kind)(_explain)
    app.exception_handler(RequestValidationError)(_explain_invalid)
    return app


def _add_pages(app: FastAPI) -> None:
    """The files' address changes with their content, so a browser may keep them."""
    content = b"".join(path.read_bytes() for path in sorted(STATIC.rglob("*.*")))
    folder = f"static/{hashlib.sha256(content).hexdigest()[:12]}"
    index = (STATIC / "index.html").read_text(encoding="utf-8").replace('"static/', f'"{folder}/')
    app.add_api_route("/", lambda: HTMLResponse(index), include_in_schema=False)
    app.mount(f"/{folder}", StaticFiles(directory=STATIC))


async def _explain(_: Request, error: Exception) -> JSONResponse:
    return refusal(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))


async def _explain_invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own answer quotes the input, which would put a note into the caller's log."""
    if request.method == "POST" and "json" not in request.headers.get("content-type", ""):
        return refusal(415, "Send JSON, with the header `Content-Type: application/json`.")
    return refusal(422, "; ".join(f"{'.'.join(map(str, own['loc']))}: {own['msg']}" for own in error.errors()))
