"""Calls a running server as any HTTP client would."""

import json
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

from tests.stores import sql

MARKED = "诊为{D1|贫血}，予{M2>1|顺铂}{Q>2|40mg}，伴{S|头痛}加重。"
TREATED = "MATCH (d)-[:TREATED_WITH]->(m) RETURN d.name, m.name"


def call(server, method, path, body=None, **headers):
    """A dict is sent as JSON, and anything else as it is. A header that is None is left out."""
    given = {"authorization": f"Bearer {server.token}", "content_type": "application/json"} | headers
    sent = {name.replace("_", "-"): value for name, value in given.items() if value is not None}
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=30)) as connection:
        connection.request(method, quote(path, "/?&=%"), json.dumps(body) if isinstance(body, dict) else body, sent)
        response = connection.getresponse()
        content = response.read()
    data = json.loads(content) if "json" in response.headers["content-type"] else content
    return SimpleNamespace(status=response.status, headers=response.headers, data=data)


def get(server, path):
    answer = call(server, "GET", path)
    assert answer.status == 200, answer.data
    return answer.data


def id_of(workspace, text):
    return sql(workspace, "SELECT min(id) FROM entities WHERE text = :text", text=text)[0][0]
