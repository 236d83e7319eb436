import json

import jsonschema
import pytest

import identifinder
from tests.made_up import TEXTS

LIMIT = 16 * 2**20


@pytest.mark.parametrize(
    "options", [{}, {"confidence": True}, {"recall": 3}, {"min_confidence": 0.95, "values": "dmy"}]
)
@pytest.mark.parametrize("texts", [TEXTS, TEXTS[:1], TEXTS[-1:], [], [TEXTS[0] * 1000]])
def test_documents_are_the_lines_that_the_library_writes(client, english, tmp_path, texts, options):
    identifinder.write(english.tag_many(texts, **options), tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_bytes().splitlines()
    reply = client.post("/tag", content=json.dumps({"texts": texts, **options}))
    assert reply.json() == {"documents": [json.loads(line) for line in lines]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_may_come_from_a_file_saved_on_windows(client, encoding):
    reply = client.post("/tag", content='{"texts": ["José left Paris."]}\r\n'.encode(encoding))
    assert reply.json()["documents"][0]["text"] == "José left Paris."


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not JSON"),
        (b'{"texts": ["a"', 400, "line 1 column 15"),
        (b'{"texts": ["\xff"]}', 400, "0xff"),
        (b'{"texts": ' + b"[" * 100_000, 400, "nested"),
        (b"[]", 422, "Expected `object`"),
        (b"{}", 422, "texts"),
        (b'{"text": "a"}', 422, "unknown field `text`"),
        (b'{"texts": "a"}', 422, "$.texts"),
        (b'{"texts": ["a", null]}', 422, "$.texts[1]"),
        (b'{"texts": ["a"], "recall": 99}', 422, "recall must be"),
        (b'{"texts": ["a"], "recall": NaN}', 422, "recall must be"),
        (b'{"texts": [' + b'"",' * 100_000 + b'""]}', 422, "100000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_body_is_refused_with_its_cause(client, body, status, cause):
    reply = client.post("/tag", content=body)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text


def test_a_body_over_the_limit_is_refused_whether_or_not_it_states_its_length(client):
    stated = client.post("/tag", content=b"{}", headers={"Content-Length": str(LIMIT + 1)})
    chunked = client.post("/tag", content=iter([b" " * LIMIT, b"{}"]))
    for reply in (stated, chunked):
        assert reply.status_code == 413
        assert "16 MiB" in reply.json()["error"]


def test_wrong_routes_and_methods_are_refused_in_json(client):
    assert client.get("/tag").json() == {"error": "Method Not Allowed"}
    assert client.get("/nothing").json() == {"error": "Not Found"}


@pytest.mark.parametrize("style", ["label", "numbered", "mask", "surrogate"])
def test_redacting_leaves_no_copy_of_what_it_hid(client, style):
    text = "Dorran Wickham wrote from dw@example.com about the rain."
    reply = client.post("/redact", json={"texts": [text, ""], "style": style})
    assert "Wickham" not in reply.text
    assert "dw@" not in reply.text
    hidden, empty = reply.json()["documents"]
    assert hidden["text"].endswith("about the rain.")
    assert empty["text"] == ""


def test_replies_fit_the_openapi_description(client):

    described = client.get("/openapi.json").json()
    texts = {"texts": ["Ada Lovelace left London."]}
    for method, path, body, status in [
        ("post", "/tag", {**texts, "confidence": True}, "200"),
        ("post", "/redact", texts, "200"),
        ("get", "/health", None, "200"),
        ("post", "/predict", {}, "4XX"),
    ]:
        content = described["paths"][path][method]["responses"][status]["content"]
        schema = {**content["application/json"]["schema"], "components": described["components"]}
        jsonschema.validate(client.request(method, path, json=body).json(), schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({}, schema)
