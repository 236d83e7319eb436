"""Start a real Label Studio on loopback, connect it, annotate, and see the model change.

    python -m tests.integrations.server.real_label_studio PATH/TO/label-studio [--record]

Label Studio needs an environment of its own, of about 900 MB. With --record, the requests that it
sent replace recorded.jsonl, which the tests replay.
"""

import argparse
import json
import os
import secrets
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

import httpx2
import uvicorn

from identifinder.integrations.server import create_app
from tests.integrations.server.talking import CONFIG, annotation, names, settled, voyages

TOKEN = "recorded-token"
NEW = "😀 Ada Lovelace waved as they sailed the Albatross out of the harbour."
# Label Studio refuses a backend on loopback without the first two. The rest keep it off the web.
ENVIRONMENT = {
    "ML_BLOCK_LOCAL_IP": "false",
    "SSRF_PROTECTION_ENABLED": "false",
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "PYTHONPATH": "",
}


@contextmanager
def label_studio(program, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token, log = secrets.token_hex(20), folder / "label-studio.log"
    command = [
        *(program, "start", "--no-browser", "--internal-host", "127.0.0.1", "-p", str(port)),
        *("--data-dir", folder, "--username", "someone@example.com"),
        *("--password", secrets.token_hex(8), "--user-token", token, "--enable-legacy-api-token"),
    ]
    environment = {**os.environ, **ENVIRONMENT, "LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
    client = httpx2.Client(
        base_url=f"http://127.0.0.1:{port}",
        headers={"Authorization": f"Token {token}"},
        timeout=120,
    )
    with log.open("w") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        while process.poll() is None:
            with suppress(httpx2.TransportError):
                client.get("/health")
                break
            time.sleep(1)
        else:
            raise SystemExit(f"Label Studio did not start:\n{log.read_text()}")
        yield client
    finally:
        process.terminate()
        process.wait()


@contextmanager
def backend(folder, record):
    app = create_app(learn=folder, token=TOKEN)

    async def recording(scope, receive, send):
        body = bytearray()

        async def noting():
            message = await receive()
            body.extend(message.get("body", b""))
            return message

        await app(scope, noting, send)
        headers = {key.decode(): value.decode() for key, value in scope.get("headers", ())}
        if "httpx" not in headers.get("user-agent", "httpx"):
            headers.pop("content-length", None)
            content = json.loads(body or "null")
            for part, key in [(content, "access_token"), ((content or {}).get("project"), "token")]:
                if isinstance(part, dict) and key in part:
                    part[key] = "withheld"
            place = {"method": scope["method"], "path": scope["path"]}
            record.append({**place, "headers": headers, "body": content})

    server = uvicorn.Server(uvicorn.Config(recording, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://user:{TOKEN}@127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def session(studio, url, record):
    ours = httpx2.Client(base_url=url, timeout=120)

    def call(method, path, body=None):
        reply = studio.request(method, f"/api/{path}", json=body)
        assert reply.is_success, f"{method} {path}: {reply.text}"
        return reply.json() if reply.content else None

    def expect(count, step):
        health = settled(ours)
        print(f"{step}: {health['model_version']}, {health['learning']}")
        assert health["learning"] == {"documents": count, "training": False, "error": None}
        record.append({"annotated": count})

    def next_prediction():
        [prediction] = call("GET", f"projects/{project}/next/")["predictions"]
        print(f"Predicted by {prediction['model_version']}: {names(prediction)}")
        return prediction

    def annotate(task, marked, **others):
        body = {"result": annotation(0, marked)[0]["result"], **others}
        return call("POST", f"tasks/{task}/annotations/", body)["id"]

    project = call("POST", "projects/", {"title": "Ships", "label_config": CONFIG})["id"]
    marked = ["[Grace Hopper|PER] boarded the [Petrel|Ship].", "A skipped task.", *voyages()]
    texts = [NEW, *(annotation(0, each)[1]["data"]["body"] for each in marked)]
    imported = call(
        "POST", f"projects/{project}/import?return_task_ids=true", [{"body": t} for t in texts]
    )
    _, early, skipped, *tasks = imported["task_ids"]
    annotate(early, marked[0])
    connected = call("POST", "ml/", {"project": project, "url": url, "title": "identifinder"})
    expect(0, "Connected")
    before = next_prediction()

    made = [annotate(task, each) for task, each in zip(tasks, voyages(), strict=True)]
    annotate(skipped, "", was_cancelled=True)
    expect(len(made), "Annotated, and skipped one")
    version = ours.get("/health").json()["model_version"]
    corrected = annotation(0, "The [Kestrel|Ship] docks on [Friday|loc].")[0]["result"]
    call("PATCH", f"annotations/{made[0]}/", {"result": corrected})
    expect(len(made), "Updated one")
    assert ours.get("/health").json()["model_version"] != version
    call("DELETE", f"annotations/{made[0]}/")
    expect(len(made) - 1, "Deleted an annotation")
    call("DELETE", f"tasks/{tasks[1]}/")
    expect(len(made) - 2, "Deleted a task")

    def act(action, task):
        selected = {"selectedItems": {"all": False, "included": [task]}}
        call("POST", f"dm/actions?project={project}&id={action}", selected)

    act("retrieve_tasks_predictions", early)
    expect(len(made) - 1, "Caught up on an annotation from before the connection")
    act("predictions_to_annotations", early)
    call("POST", f"ml/{connected['id']}/train", {})
    expect(len(made) - 1, "Made a prediction an annotation, and asked for training")
    after = next_prediction()
    assert before["model_version"] != after["model_version"]
    assert ("Albatross", "Ship") in set(names(after)) - set(names(before))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the label-studio executable")
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    record = []
    with (
        tempfile.TemporaryDirectory() as folder,
        backend(Path(folder, "learnt"), record) as url,
        label_studio(arguments.program, Path(folder)) as studio,
    ):
        session(studio, url, record)
    if arguments.record:
        lines = "".join(f"{json.dumps(each, separators=(',', ':'))}\n" for each in record)
        Path(__file__).with_name("recorded.jsonl").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    main()
