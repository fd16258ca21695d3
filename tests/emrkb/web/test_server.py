"""Starting and stopping."""

import os
import socket
import subprocess
import sys
from types import SimpleNamespace

from emrkb.web.server import Server
from etl.reviewing.reviewer import Reviewer
from tests.emrkb.web.calls import MARKED, TREATED, call, id_of
from tests.etl.findings import run_marked
from tests.stores import ROOT, cypher, note


def test_a_verdict_reaches_the_graph_though_the_server_stops_at_once(new_workspace, schema):
    workspace = new_workspace()
    run_marked(workspace, schema, note("1", MARKED))
    variables = os.environ | {"EMRKB_HOME": str(workspace.settings.home), "EMRKB_DEVICE": "cpu"}
    command = [sys.executable, "-m", "emrkb", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url, _, token = process.stdout.readline().decode().strip().partition("#token=")
            assert url.startswith("http://127.0.0.1:")
            server = SimpleNamespace(url=url, token=token)
            answer = call(server, "POST", f"/api/entities/{id_of(workspace, '顺铂')}/verdict", {"accept": False})
        finally:
            process.terminate()
        rest, logged = process.communicate()
    assert (answer.status, process.returncode, rest) == (200, 0, b"")
    assert token.encode() not in logged
    assert cypher(workspace, TREATED) == []


def test_the_next_server_publishes_what_a_killed_one_left(new_workspace, schema):
    workspace = new_workspace()
    run_marked(workspace, schema, note("1", MARKED))
    Reviewer(workspace, publishes=False).judge_entity(id_of(workspace, "顺铂"), False)
    assert cypher(workspace, TREATED) == [("贫血", "顺铂")]
    server = Server(workspace)
    server.stop()
    server.serve()
    assert cypher(workspace, TREATED) == []


def test_what_stops_it_from_starting(emrkb, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in emrkb("serve", "--port", port, code=1).err
    assert "no-such-model" in emrkb("serve", "--port", 0, "--model", "no-such-model", code=1).err
    monkeypatch.setenv("EMRKB_TOKEN", "short")
    assert "at least 16" in emrkb("serve", "--port", 0, code=2).err


def test_a_lasting_token_is_not_printed(new_workspace, extractor, monkeypatch):
    monkeypatch.setenv("EMRKB_TOKEN", "0123456789abcdef")
    workspace = new_workspace()
    workspace.extractor = extractor
    server = Server(workspace)
    assert (server.token, server.link) == ("0123456789abcdef", server.url)
    (caution,) = server.cautions()
    assert "There is no knowledge base" in caution
