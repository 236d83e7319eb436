"""Playing Label Studio's part."""

import re
import time

CONFIG = """<View>
  <Labels name="ents" toName="doc">
    <Label value="PER"/><Label value="Place" alias="loc"/><Label value="Ship"/>
    <Label value="Money"/>
  </Labels>
  <Text name="doc" value="$body"/>
</View>"""
PROJECT = {"id": 1, "label_config": CONFIG, "created_at": "2026-01-01T00:00:00.123456Z"}
PROJECT_KEY = "1.1767225600"
SHIPS = ["Kestrel", "Grey Heron", "Marigold", "Osprey", "Northern Star", "Petrel", "Halcyon"]
VOYAGES = [
    "The {} docks on Friday.",
    "They sailed the {} out of the harbour.",
    "Cargo from the {} was unloaded at dawn.",
]


def annotation(number, marked, **others):
    """Of a text such as "The [Kestrel|Ship] docks"; gives the annotation and its task."""
    text, result = "", []
    for plain, name, label in re.findall(r"([^[]*)(?:\[(.*?)\|(.*?)\])?", marked):
        text += plain + name
        if name:
            value = {"start": len(text) - len(name), "end": len(text), "text": name}
            place = {"from_name": "ents", "to_name": "doc", "type": "labels"}
            result.append({**place, "value": {**value, "labels": [label]}})
    made = {"id": number, "task": number, "result": result, **others}
    return made, {"id": made["task"], "data": {"body": text}}


def event(number, marked, action="ANNOTATION_CREATED", **others):
    made, task = annotation(number, marked, **others)
    return {"action": action, "annotation": made, "task": task, "project": PROJECT}


def voyages():
    """Marked sentences, from which a model learns the label Ship."""
    return [pattern.format(f"[{ship}|Ship]") for ship in SHIPS for pattern in VOYAGES]


def predict(client, *texts, config=CONFIG):
    tasks = [{"id": number, "data": {"body": text}} for number, text in enumerate(texts)]
    reply = client.post("/predict", json={"tasks": tasks, "label_config": config})
    assert reply.status_code == 200, reply.text
    return reply.json()["results"]


def names(prediction):
    return [(item["value"]["text"], *item["value"]["labels"]) for item in prediction["result"]]


def settled(client):
    """The server's health, once it has learnt all that it was sent."""
    deadline = time.monotonic() + 600
    while (health := client.get("/health").json())["learning"]["training"]:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return health
