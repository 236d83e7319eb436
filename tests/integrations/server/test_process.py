"""The command, as a process on loopback, with its page in a real browser."""

import socket
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from benchmarks.serving import running_server
from tests.integrations.server.talking import event, names, predict, settled, voyages

httpx = pytest.importorskip("httpx2")
pytest.importorskip("uvicorn")

TOKEN = "a-token-for-the-test"
MARKUP = '<img src=x onerror=alert(1)></script><b>&amp; "😀"\n'


def test_nothing_is_lost_in_a_kill_and_no_request_fails_in_a_swap(tmp_path):
    (tmp_path / "token").write_text(f"{TOKEN}\r\n")
    options = ("--learn", tmp_path / "learnt", "--token-file", tmp_path / "token")

    def client_of(port):
        return httpx.Client(base_url=f"http://user:{TOKEN}@127.0.0.1:{port}", timeout=300)

    *earlier, last = (event(*each) for each in enumerate(voyages(), 1))
    with running_server(*options) as (server, port), client_of(port) as client:
        for each in earlier:
            assert client.post("/webhook", json=each).status_code == 200
        server.kill()

    versions, done = set(), Event()
    with running_server(*options) as (server, port), client_of(port) as client:

        def keep_asking():
            while not done.wait(0.01):
                versions.add(predict(client, "The Petrel docks.")[0]["model_version"])

        with ThreadPoolExecutor() as pool:
            asking = pool.submit(keep_asking)
            try:
                assert settled(client)["learning"]["documents"] == len(earlier)
                client.post("/webhook", json=last)
                assert settled(client)["learning"]["documents"] == len(earlier) + 1
            finally:
                done.set()
            asking.result()
        assert len(versions) > 1
        assert names(predict(client, "The Albatross docks.")[0]) == [("Albatross", "Ship")]
        assert client.post("/tag?Albatross", content='{"Albatross').status_code == 400
        server.terminate()
        log = server.stderr.read()
    assert "Trained" in log
    assert not any(secret in log for secret in (TOKEN, "Albatross", "Kestrel", "Traceback"))


def test_a_port_in_use_is_an_error(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, said = run("serve", "--port", taken.getsockname()[1])
    assert (status, "cannot listen on 127.0.0.1" in said) == (1, True)


@pytest.fixture(scope="module")
def address():
    with running_server() as (_, port):
        yield f"http://127.0.0.1:{port}/"


def test_a_client_that_sends_too_much_is_told_so(address):
    with pytest.raises(HTTPError) as refused:
        urlopen(f"{address}tag", b" " * 17 * 2**20)
    assert b"16 MiB" in refused.value.read()
    with socket.create_connection(("127.0.0.1", urlsplit(address).port), 60) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nCookie: ".ljust(2**20 + 1, b"a"))
        assert b"1 MiB" in connection.makefile("rb").read()


@pytest.fixture
def tab(browser):
    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        yield page


def test_the_page_shows_names_and_keeps_markup_as_text(address, tab):
    trouble = []
    tab.on("pageerror", lambda error: trouble.append(error))
    tab.on("console", lambda message: trouble.append(message.text))
    tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    tab.goto(address)
    text = f"{MARKUP}\nAda Lovelace left London.\n\n{MARKUP}"
    tab.get_by_label("Text", exact=True).fill(text)
    tab.locator("mark").first.wait_for()
    assert tab.locator("#result").text_content() == text
    assert tab.locator("mark[data-label=PERSON]").all_text_contents() == ["Ada Lovelace"]
    assert tab.locator("#result :not(mark)").count() == 0

    tab.get_by_label("Show").select_option("mask")
    tab.get_by_text("*** ********").wait_for()
    assert "Lovelace" not in tab.locator("#result").text_content()
    assert trouble == []

    tab.route("**/tag", lambda route: route.fulfill(status=413, json={"error": MARKUP}))
    tab.get_by_label("Show").select_option("")
    assert tab.locator("#status.failed").text_content() == MARKUP


def test_a_page_of_another_site_cannot_post(address, tab):
    class Blank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    # With these options, a browser sends the request without asking the server first.
    post = (
        "url => fetch(url, {method: 'POST', mode: 'no-cors', body: new Blob(['{\"texts\":[]}'])})"
    )
    with HTTPServer(("127.0.0.1", 0), Blank) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        for page, status in [(address, 200), (f"http://localhost:{other.server_port}/", 403)]:
            tab.goto(page)
            with tab.expect_response("**/tag") as replied:
                tab.evaluate(post, f"{address}tag")
            assert replied.value.status == status
        tab.close()
        other.shutdown()
