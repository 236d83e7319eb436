import json
from pathlib import Path

import pytest

from tests.integrations.server.talking import CONFIG, event, names, predict, settled

TEXT = "😀 Ada Lovelace left London for Microsoft on 5 June 1833."


def config(labels, text='<Text name="doc" value="$body"/>'):
    return f'<View><Labels name="ents" toName="doc">{labels}</Labels>{text}</View>'


def test_names_and_labels_come_from_the_configuration(client):
    found, nothing = predict(client, TEXT, "It rained.")
    assert names(found) == [("Ada Lovelace", "PER"), ("London", "loc")]
    for item in found["result"]:
        assert (item["from_name"], item["to_name"], item["type"]) == ("ents", "doc", "labels")
        assert TEXT[item["value"]["start"] : item["value"]["end"]] == item["value"]["text"]
    assert found["score"] == min(item["score"] for item in found["result"])
    version = client.post("/setup", json={"schema": CONFIG}).json()["model_version"]
    assert nothing == {"model_version": version, "result": [], "score": 1.0}
    assert client.get("/versions").json() == {"versions": [version]}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ('<Label value="date"/>', [("5 June 1833", "date")]),
        ('<Label value="Person"/><Label value="PERSON"/>', [("Ada Lovelace", "PERSON")]),
        ('<Label value="Patient" predicted_values="X, PERSON"/>', [("Ada Lovelace", "Patient")]),
        ("<View><label>Organisation</label></View>", [("Microsoft", "Organisation")]),
        ('<Label value="Drug"/>', []),
    ],
)
def test_labels_match_by_name_synonym_or_request(client, labels, expected):
    assert names(predict(client, TEXT, config=config(labels))[0]) == expected


def test_each_text_of_a_task_has_its_own_controls(client):
    two = """<View><Text name="a" value="$mail.subject"/><Text name="b" value="Re: $body"/>
    <Labels name="people" toName="a,b"><Label value="PER"/></Labels>
    <Labels name="places" toName="b"><Label value="LOC"/></Labels></View>"""
    data = {"mail": {"subject": "Charles Babbage is in Paris."}, "$undefined$": TEXT}
    reply = client.post("/predict", json={"tasks": [{"data": data}], "label_config": two})
    items = reply.json()["results"][0]["result"]
    placed = [(item["to_name"], item["from_name"], item["value"]["start"]) for item in items]
    assert placed == [("a", "people", 0), ("b", "people", 6), ("b", "places", 24)]
    assert len({item["id"] for item in items}) == 3


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ("<View>", "not XML"),
        ('<!DOCTYPE View [<!ENTITY a "b">]><View/>', "DOCTYPE"),
        (config('<Label value="A"/>', '<Image name="doc" value="$url"/>'), "<Text>"),
        (config('<Label value="A"/>', '<Text name="doc" value="$u" valueType="url"/>'), "fetches"),
        (config(""), "<Label>"),
    ],
)
def test_a_configuration_that_cannot_work_is_refused(client, schema, cause):
    reply = client.post("/setup", json={"schema": schema})
    assert reply.status_code == 422
    assert cause in reply.json()["error"]


def test_a_task_without_its_text_is_refused(client):
    reply = client.post("/predict", json={"tasks": [{"data": {"x": "y"}}], "label_config": CONFIG})
    assert (reply.status_code, "'body'" in reply.text) == (422, True)


def test_a_project_with_none_of_the_models_labels_is_pointed_out(client, caplog):
    client.post("/setup", json={"schema": config('<Label value="Gene"/>')})
    assert "none of the model's labels" in caplog.text


def test_webhooks_are_acknowledged_when_nothing_is_learnt(client):
    assert client.post("/webhook", json=event(1, "The [Kestrel|Ship] docks.")).json() == {}


def test_a_recorded_session_with_a_real_label_studio(connect, tmp_path):
    """``real_label_studio.py`` records these requests, and what the project held between them."""
    recorded = Path(__file__).with_name("recorded.jsonl").read_text(encoding="utf-8")
    counts, predictions = [], []
    with connect(learn=tmp_path, token="recorded-token") as client:
        for line in map(json.loads, recorded.splitlines()):
            if "annotated" in line:
                client.auth = ("", "recorded-token")
                counts.append(settled(client)["learning"]["documents"])
                client.auth = None
                assert counts[-1] == line["annotated"]
                continue
            reply = client.request(
                line["method"], line["path"], headers=line["headers"], json=line["body"]
            )
            assert reply.status_code == 200, reply.text
            if line["path"] == "/predict":
                predictions += reply.json()["results"]
    before, after = predictions[0], predictions[-1]
    assert len(set(counts)) > 3
    assert before["model_version"] != after["model_version"]
    assert ("Ada Lovelace", "PER") in names(before)
    assert ("Albatross", "Ship") in set(names(after)) - set(names(before))
