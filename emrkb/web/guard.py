"""What every request passes: the checks of its host, token and size, and the headers of its answer.

The token travels in a header and never in a cookie, so another site cannot make a browser send it.
"""

import secrets
import traceback
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emrkb import terminal

MAX_BODY_BYTES = 2_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def refusal(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


class Guard:
    def __init__(self, app: ASGIApp, token: str, host_names: Collection[str]) -> None:
        self._app, self._token = app, token.encode()
        self._host_names = {"localhost", *(name.lower() for name in host_names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "max-age=31536000, immutable" if _is_static(scope) and message["status"] < 400 else "no-store"
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": caching})
            await send(message)

        request = Request(scope)
        try:
            await (self._refuse(request) or self._app)(scope, _limited(request, receive), send_with_headers)
        except Exception as error:
            # Its message may quote a note, so only its kind and its place are logged.
            terminal.complain(f"{type(error).__name__} at\n{''.join(traceback.format_tb(error.__traceback__))}")
            await refusal(500, "emrkb failed. Its terminal shows where.")(scope, receive, send_with_headers)

    def _refuse(self, request: Request) -> JSONResponse | None:
        if not self._is_own(request.headers.get("host", "")):
            return refusal(400, "This server does not go by that name. Use its address, or give it --allow-host NAME.")
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        admitted = scheme.lower() == "bearer" and secrets.compare_digest(token.encode(), self._token)
        holds_no_data = request.scope["path"] == "/" or _is_static(request.scope)
        if not (admitted or holds_no_data):
            return refusal(401, "Send the header `Authorization: Bearer TOKEN`, with the token of `emrkb serve`.")
        return None

    def _is_own(self, host: str) -> bool:
        """Another site can point its own name at this machine, but it cannot be an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._host_names or bool(ip_address(name))
        except ValueError:
            return False


def _is_static(scope: Scope) -> bool:
    return scope["path"].startswith("/static/")


def _limited(request: Request, receive: Receive) -> Receive:
    """A body that says it is too large is refused unread; one that does not say, as soon as it is."""
    received = 0

    def check(size: int) -> None:
        if size > MAX_BODY_BYTES:
            raise HTTPException(413, f"A request may have at most {MAX_BODY_BYTES:,} bytes.")

    async def receive_some() -> Message:
        nonlocal received
        check(int(request.headers.get("content-length", 0)))
        message = await receive()
        check(received := received + len(message.get("body", b"")))
        return message

    return receive_some
