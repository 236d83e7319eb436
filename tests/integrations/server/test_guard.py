import pytest

from identifinder import InputError, Tagger
from identifinder.integrations.server import create_app, serve

TEXTS = {"texts": ["Ada left."]}
TOKEN = "correct-horse-ñ"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost:9090"}, 200),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "[::1]:9090"}, 200),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:8000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "other.example:9090", "Origin": "http://other.example:9090"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_only_programs_and_the_servers_own_page_can_post(client, headers, status):
    reply = client.post("/tag", json=TEXTS, headers=headers)
    assert reply.status_code == status
    assert "access-control-allow-origin" not in reply.headers


def test_without_a_token_no_other_machine_is_served(connect, full_tagger):
    assert connect(full_tagger, address="192.0.2.1").post("/tag", json=TEXTS).status_code == 403
    for host in ("0.0.0.0", "::", ""):
        with pytest.raises(InputError, match="needs a token"):
            serve("no such model", host=host, port=0)
    with pytest.raises(InputError, match="at least 8"):
        create_app(full_tagger, token="")


def test_with_a_token_every_route_needs_it(connect, full_tagger):
    client = connect(full_tagger, address="192.0.2.1", token=TOKEN)
    for route in client.app.routes:
        for offered in ("", "Bearer", "Bearer correct", "Basic %%%", "Basic QQ", "Basic Og=="):
            method = min(route.methods)
            reply = client.request(method, route.path, headers={"Authorization": offered})
            assert reply.status_code == 401
    bearer = {"Authorization": f"Bearer {TOKEN}".encode(), "Host": "tagger.example"}
    assert client.post("/tag", json=TEXTS, headers=bearer).status_code == 200
    assert client.post("/tag", json=TEXTS, auth=("anyone", TOKEN)).status_code == 200
    elsewhere = {"Origin": "https://other.example"}
    assert client.post("/tag", json=TEXTS, auth=("", TOKEN), headers=elsewhere).status_code == 403


def test_a_webhook_without_the_token_is_pointed_out_once(connect, full_tagger, tmp_path, caplog):
    with connect(full_tagger, token=TOKEN, learn=tmp_path) as client:
        for _ in range(2):
            assert client.post("/webhook", json={"action": "START_TRAINING"}).status_code == 401
    assert caplog.text.count("http://user:TOKEN@HOST") == 1


def test_a_failure_is_logged_without_the_text(client, monkeypatch, caplog):
    def fail(_, text):
        raise KeyError(text)

    monkeypatch.setattr(Tagger, "tag", fail)
    assert client.post("/tag", json=TEXTS).status_code == 500
    assert "KeyError" in caplog.text
    assert "Ada" not in caplog.text
