import pytest

import identifinder
from identifinder import InputError
from tests.integrations.server.talking import (
    CONFIG,
    PROJECT,
    PROJECT_KEY,
    annotation,
    event,
    names,
    predict,
    settled,
    voyages,
)

NEW = "Ada Lovelace paid $250. The Albatross docks on Friday."
DOCKS = "The [Kestrel|Ship] docks."


def post(client, *events):
    for each in events:
        reply = client.post("/webhook", json=each)
        assert reply.status_code == 200, reply.text


def teach(client):
    made, tasks = zip(*(annotation(*each) for each in enumerate(voyages(), 1)), strict=True)
    bulk = {"action": "ANNOTATIONS_CREATED", "annotation": made, "task": tasks[::-1]}
    post(client, {**bulk, "project": PROJECT})
    return settled(client)


def learnt(client, folder):
    settled(client)
    documents = identifinder.read(folder / "annotations.jsonl")
    return [[entity.text for entity in document.entities] for document in documents]


@pytest.fixture
def learning(connect, full_tagger, tmp_path):
    with connect(full_tagger, learn=tmp_path) as client:
        yield client


def test_a_new_label_is_learnt_and_unused_ones_are_still_predicted(connect, tmp_path):
    with connect(learn=tmp_path) as client:
        [before] = predict(client, NEW)
        health = teach(client)
        [after] = predict(client, NEW)
        tagged = client.post("/tag", json={"texts": [NEW]}).json()
        redacted = client.post("/redact", json={"texts": [NEW]}).text
    assert health["learning"] == {"documents": 21, "training": False, "error": None}
    assert before["model_version"] != after["model_version"] == health["model_version"]
    assert ("Albatross", "Ship") not in names(before)
    assert {("$250", "Money"), ("Albatross", "Ship")} <= set(names(after))
    assert tagged["documents"][0]["entities"][-1]["label"] == "Ship"
    assert "Lovelace" not in redacted
    assert identifinder.load(tmp_path / "model.idf").labels == ("Ship",)


def test_a_users_own_model_is_improved(learning, full_tagger):
    assert teach(learning)["labels"] == [*full_tagger.labels, "Ship"]


def test_updates_skips_and_deletions_are_followed(learning, tmp_path):
    first = settled(learning)["model_version"]
    post(learning, *(event(n, f"The [Ship{n}|Ship] docks.", updated_at="2") for n in range(1, 6)))
    post(
        learning,
        event(1, "[The Ship1|Ship] docks.", "ANNOTATION_UPDATED", updated_at="4"),
        event(1, "The Ship1 [docks|Ship].", "ANNOTATION_UPDATED", updated_at="3"),
        event(2, DOCKS, "ANNOTATION_UPDATED", was_cancelled=True, updated_at="3"),
        event(6, DOCKS, was_cancelled=True),
        event(7, "No names."),
        {"action": "ANNOTATIONS_DELETED", "annotations": [{"id": 3}]},
        {"action": "TASKS_DELETED", "tasks": [{"id": 4}], "project": PROJECT},
        {"action": "TASKS_DELETED", "tasks": [{"id": 5}], "project": {**PROJECT, "id": 2}},
        {"action": "PROJECT_UPDATED", "project": PROJECT},
    )
    assert learnt(learning, tmp_path) == [["The Ship1"], ["Ship5"], []]
    assert not any(b"Ship3" in path.read_bytes() for path in tmp_path.glob("annotations*"))
    post(learning, {"action": "TASKS_DELETED", "tasks": [{"id": 1}, {"id": 5}], "project": PROJECT})
    assert settled(learning)["model_version"] == first
    assert not (tmp_path / "model.idf").exists()


def test_of_a_tasks_annotations_the_ground_truth_counts_and_then_the_latest(learning, tmp_path):
    post(learning, event(1, "[A|Ship] B C", task=9, updated_at="1", ground_truth=True))
    post(learning, event(2, "A [B|Ship] C", task=9, updated_at="3"))
    post(learning, event(3, "A B [C|Ship]", task=9, updated_at="2"))
    assert learnt(learning, tmp_path) == [["A"]]
    post(
        learning, {"action": "ANNOTATIONS_DELETED", "annotations": [{"id": 1}], "project": PROJECT}
    )
    assert learnt(learning, tmp_path) == [["B"]]


def test_a_prediction_brings_missed_annotations_but_not_deleted_ones(learning, tmp_path):
    post(learning, event(1, DOCKS, updated_at="1"))
    post(
        learning, {"action": "ANNOTATIONS_DELETED", "annotations": [{"id": 1}], "project": PROJECT}
    )
    pairs = [annotation(1, DOCKS, updated_at="1"), annotation(2, "😀 [Petrel|Ship] left.")]
    tasks = [{**task, "annotations": [made]} for made, task in pairs]
    learning.post("/predict", json={"tasks": tasks, "label_config": CONFIG, "project": PROJECT_KEY})
    assert learnt(learning, tmp_path) == [["Petrel"]]


def test_an_annotation_that_does_not_fit_its_text_is_refused(learning):
    stale = event(1, DOCKS)
    stale["task"]["data"]["body"] = "Quite another text."
    for body, cause in [(stale, "annotation 1"), ({"action": "ANNOTATION_CREATED"}, "payload")]:
        reply = learning.post("/webhook", json=body)
        assert (reply.status_code, cause in reply.json()["error"]) == (422, True)


def test_a_failed_training_leaves_the_old_model_serving(learning, caplog):
    good = teach(learning)
    post(learning, event(99, " ".join(f"[secret{n}|L{n}]" for n in range(201))))
    health = settled(learning)
    assert health["model_version"] == good["model_version"]
    assert "can hold 200" in health["learning"]["error"]
    assert ("Albatross", "Ship") in names(predict(learning, NEW)[0])
    assert "InputError" in caplog.text
    assert "secret" not in caplog.text
    post(learning, {"action": "TASKS_DELETED", "tasks": [{"id": 99}], "project": PROJECT})
    assert settled(learning) == good


def test_a_restart_serves_the_learnt_model_and_replaces_a_damaged_one(
    connect, full_tagger, tmp_path
):
    with connect(full_tagger, learn=tmp_path) as client:
        version = teach(client)["model_version"]
    with connect(full_tagger, learn=tmp_path) as client:
        assert client.get("/health").json()["model_version"] == version
        settled(client)
    (tmp_path / "model.idf").write_bytes(b"damaged")
    with connect(full_tagger, learn=tmp_path) as client:
        assert settled(client)["model_version"] == version


def test_a_folder_is_not_shared_and_no_other_file_is_replaced(connect, full_tagger, tmp_path):
    with connect(full_tagger, learn=tmp_path), pytest.raises(InputError, match="another server"):
        connect(full_tagger, learn=tmp_path)
    for name in ("annotations.jsonl", "model.idf"):
        (tmp_path / name).write_text("mine")
        with pytest.raises(InputError, match=f"{name}: learning would replace"):
            connect(full_tagger, learn=tmp_path)
