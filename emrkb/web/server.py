"""Listens until it is stopped, and then lets the last verdicts reach the graph."""

import errno
import os
import re
import secrets
import signal
import socket
from collections.abc import Collection, Iterator
from contextlib import suppress
from ipaddress import ip_address

import uvicorn

from emrkb import terminal
from emrkb.web.app import create_app
from emrkb.web.parameters import snapshot
from emrkb.web.publisher import Publisher
from etl.errors import SettingsError
from etl.terms import find_concepts
from etl.workspace import Workspace
from warehouse.errors import StoreError


class Server:
    def __init__(
        self, workspace: Workspace, host: str = "127.0.0.1", port: int = 0, host_names: Collection[str] = ()
    ) -> None:
        chosen = _chosen_token()
        self.token = chosen or secrets.token_urlsafe(24)
        self._workspace, self._publisher = workspace, Publisher(workspace)
        self._listener = workspace.enter_context(_listen(host, port))
        _ = workspace.extractor  # a wrong model or device should fail now

        address, port = self._listener.getsockname()[:2]
        self._address = ip_address(address)
        shown = "localhost" if self._address.is_unspecified else f"[{address}]" if ":" in address else address
        self.url = f"http://{shown}:{port}/"
        # A browser never sends what follows the #. A lasting token is not printed, since a service's output is logged.
        self.link = self.url if chosen else f"{self.url}#token={self.token}"

        app = create_app(workspace, self._publisher, self.token, [host, *host_names])
        quiet = uvicorn.Config(app, log_level="error", access_log=False, server_header=False, lifespan="off", ws="none")
        self._uvicorn = uvicorn.Server(quiet)

    def cautions(self) -> Iterator[str]:
        if not self._address.is_loopback:
            yield "other machines can connect, and notes and the token travel unencrypted. Put a TLS proxy in front."
        try:
            _ = self._workspace.existing_warehouse
        except StoreError as error:
            yield f"only POST /extract works for now. {error}"

    def serve_until_stopped(self) -> None:
        """By Ctrl+C or SIGTERM."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.serve()

    def serve(self) -> None:
        with suppress(StoreError), snapshot(self._workspace) as session:
            find_concepts(session, "痛")  # reads the synonyms, which the first search would otherwise wait for
        self._publisher.start()
        with suppress(KeyboardInterrupt):
            self._uvicorn.run([self._listener])
        if self._publisher.state != "idle":
            terminal.say("Bringing the last verdicts to the graph. Ctrl+C leaves that to the next serve or run.")
        self._publisher.finish()

    def stop(self) -> None:
        """From another thread."""
        self._uvicorn.should_exit = True


def _chosen_token() -> str | None:
    if (token := os.environ.get("EMRKB_TOKEN")) and not re.fullmatch(r"[!-~]{16,}", token):
        raise SettingsError("EMRKB_TOKEN needs at least 16 ASCII characters and no spaces: `openssl rand -hex 24`.")
    return token


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(f"Port {port} is taken. Stop what uses it, or choose another with --port.") from None
        raise OSError(f"Cannot listen on {host}, port {port}. Check --host and --port. {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body waits 40 ms for an ACK
    return listener
