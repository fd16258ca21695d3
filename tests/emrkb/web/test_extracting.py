import json

import pytest

from emrkb.web.extracting import MAX_CHARACTERS
from emrkb.web.guard import MAX_BODY_BYTES
from etl.annotation import annotate
from tests.emrkb.web.calls import call, get


@pytest.fixture
def server(new_workspace, extractor, serve):
    workspace = new_workspace()
    workspace.extractor = extractor
    yield serve(workspace)
    assert not workspace.settings.home.exists()


def test_records_without_a_knowledge_base(server, extractor):
    text = "𠮷😀诊为高血压，予氨氯地平5mg。\r\n无发热\0。"
    (record,) = annotate(extractor, [text])
    assert record["relations"]
    assert call(server, "POST", "/extract", {"id": 7, "text": text}).data == {"id": "7", **record}
    assert call(server, "POST", "/extract", {"text": ""}).data == {"text": "", "entities": [], "relations": []}

    described = get(server, "/openapi.json")
    assert described["components"]["schemas"]["Note"]["properties"]["text"]["maxLength"] == MAX_CHARACTERS
    assert described["paths"]["/extract"]["post"]["security"] == [{"HTTPBearer": []}]
    missing = call(server, "GET", "/api/notes")
    assert (missing.status, "There is no knowledge base" in missing.data["detail"]) == (503, True)


def test_bad_requests_say_why_and_quote_nothing(server):
    def refusal(body, **headers):
        answer = call(server, "POST", "/extract", body, **headers)
        assert "发热" not in answer.data["detail"]
        return answer.status, answer.data["detail"]

    assert refusal({"正文": "发热"}) == (422, "body.text: Field required")
    for body in ({"text": ["发热"]}, {"text": 1}, {"text": "发热\ud800"}, '{"text": "发热'.encode()):
        assert refusal(body)[0] == 422
    assert refusal(json.dumps({"text": "发热"}), content_type="text/plain")[0] == 415
    assert "100,000 characters" in refusal({"text": "热" * (MAX_CHARACTERS + 1)})[1]
    # No body follows this header, so the answer cannot have waited for one.
    assert refusal(None, content_length=str(10**10)) == (413, "A request may have at most 2,000,000 bytes.")
    assert refusal(iter([b" " * MAX_BODY_BYTES, b" "]))[0] == 413
