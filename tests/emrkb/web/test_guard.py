"""Who gets an answer, and what an answer and the log give away."""

import re
from types import SimpleNamespace

import pytest

from tests.emrkb.web.calls import call, get


@pytest.fixture
def workspace(new_workspace, extractor):
    workspace = new_workspace()
    workspace.extractor = extractor
    return workspace


def test_all_but_the_static_files_need_the_token_in_its_header(workspace, serve):
    server = serve(workspace)
    described = get(server, "/openapi.json")["paths"]
    routes = [(method.upper(), path.format_map(_Ones())) for path in described for method in described[path]]
    assert len(routes) > 15
    for method, path in [*routes, ("GET", "/openapi.json"), ("OPTIONS", "/extract")]:
        for given in (None, "Bearer wrong", "Bearer é", f"Basic {server.token}"):
            answer = call(server, method, f"{path}?token={server.token}", authorization=given)
            assert (answer.status, answer.headers["access-control-allow-origin"]) == (401, None)
    assert call(server, "GET", "/docs").status == 404

    page = call(server, "GET", "/", authorization=None)
    assert page.status == 200
    assert server.token.encode() not in page.data
    folder = re.search(r"static/\w+", page.data.decode())[0]
    files = [call(server, "GET", f"/{folder}/{name}", authorization=None) for name in ("main.js", "../guard.py")]
    assert [(own.status, "max-age" in own.headers["cache-control"]) for own in files] == [(200, True), (404, False)]
    for answer in (page, call(server, "GET", "/api/graph"), call(server, "GET", "/api/graph", authorization=None)):
        assert answer.headers["content-security-policy"].startswith("default-src 'none'")
        assert (answer.headers["cache-control"], answer.headers["set-cookie"]) == ("no-store", None)


class _Ones(dict):
    def __missing__(self, _):
        return 1


def test_only_its_own_names_are_answered(workspace, serve):
    server = serve(workspace, host_names=["KB.example"])
    for host in ("localhost:8000", "127.0.0.1", "[::1]:8000", "kb.example:443"):
        assert call(server, "GET", "/api/graph", host=host).status == 200
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example:8000"):
        refused = call(server, "GET", "/", host=host)
        assert (refused.status, "--allow-host" in refused.data["detail"]) == (400, True)


def test_a_crash_logs_no_text(workspace, serve, capfd):
    def crash(_, texts):
        raise ValueError(texts)

    workspace.extractor = SimpleNamespace(extract=crash)
    server = serve(workspace)
    answer = call(server, "POST", "/extract", {"text": "张某的病历"})
    logged = "".join(capfd.readouterr())
    assert (answer.status, "ValueError" in logged) == (500, True)
    assert "张某" not in logged + answer.data["detail"]
    assert server.token not in logged
