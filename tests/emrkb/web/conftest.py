from contextlib import ExitStack, contextmanager
from threading import Thread

import pytest

from emrkb.web import publisher
from emrkb.web.server import Server


@contextmanager
def _running(workspace, **options):
    server = Server(workspace, **options)
    thread = Thread(target=server.serve)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


@pytest.fixture
def serve(new_workspace, monkeypatch):
    """Starts a server on a free port. It stops before the workspaces close."""
    monkeypatch.setattr(publisher, "GATHER_SECONDS", 0)
    monkeypatch.setattr(publisher, "RETRY_SECONDS", 0.05)
    with ExitStack() as stack:
        yield lambda workspace, **options: stack.enter_context(_running(workspace, **options))
