"""Our JSONL and the annotation tools' JSON."""

import json

import pytest

TEXT = "Ada left Rome"
NAMES = [("Ada", "PER"), ("Rome", "LOC")]
TRIPLES = [[0, 3, "PER"], [9, 13, "LOC"]]
OBJECTS = [{"start": start, "end": end, "label": label} for start, end, label in TRIPLES]
OFFSETS = [
    {"start_offset": start, "end_offset": end, "label": label} for start, end, label in TRIPLES
]
VALUES = [{"start": s, "end": e, "text": TEXT[s:e], "labels": [label]} for s, e, label in TRIPLES]
TAGS = ["B-PER", "O", "B-LOC"]


def annotation(values, **more):
    return {"result": [{"type": "labels", "value": value} for value in values], **more}


RECORDS = [
    {"text": TEXT, "entities": OBJECTS},
    {"text": TEXT, "entities": [["0", 3.0, "PER"], TRIPLES[1]]},
    {"content": TEXT, "spans": OBJECTS, "labels": []},
    {"text": TEXT, "ents": OBJECTS},
    {"text": TEXT, "labels": TRIPLES},
    {"data": TEXT, "label": TRIPLES},
    {"text": TEXT, "entities": OFFSETS, "relations": [], "Comments": []},
    {"text": TEXT, "spans": OBJECTS, "answer": "accept"},
    {"data": {"title": "A trip", "story": TEXT}, "annotations": [annotation(VALUES)]},
    {"data": {"text": TEXT}, "completions": [annotation(VALUES)]},
    {"text": TEXT, "my_names": VALUES, "annotation_id": 1},
    [TEXT, {"entities": TRIPLES}],
    [TEXT, {"words": TEXT.split(), "entities": ["U-PER", "O", "U-LOC"]}],
    {"tokens": TEXT.split(), "chunk_tags": ["B-NP", "B-VP", "B-NP"], "ner_tags": TAGS},
    {"words": TEXT.split(), "my_tags": TAGS},
    {"text": TEXT, "tokens": TEXT.split(), "labels": TAGS},
    {"tokens": [["Ada", "left"], ["Rome"]], "ner_tags": [TAGS[:2], TAGS[2:]]},
]
CONTAINERS = {
    "lines": lambda record: f"{json.dumps(record)}\n" * 2,
    "array": lambda record: json.dumps([record] * 2),
    "indented array": lambda record: json.dumps([record] * 2, indent=2),
    "indented values": lambda record: f"{json.dumps(record, indent=2)}\n" * 2,
    "wrapped": lambda record: json.dumps({"classes": ["PER"], "annotations": [record] * 2}),
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("record", RECORDS)
def test_each_shape_in_each_container(read, record, container):
    result = read(CONTAINERS[container](record))
    assert (result.texts, result.names, result.warning) == ([TEXT] * 2, NAMES * 2, "")


def test_python_pairs_are_parsed_and_never_run(read, refusal):
    pairs = f"# Mine\nTRAIN_DATA = [\n    {(TEXT, {'entities': list(map(tuple, TRIPLES))})},\n"
    assert read(pairs + "]\n").names == NAMES
    assert refusal(pairs + "    (str(1), {}),\n]\n").startswith("4: ")


def test_ids_and_fields_are_carried_through(run, save):
    record = {
        "id": 7,
        "text": "a\u2028b",
        "label": "spam",
        "tokens": 2,
        "meta": {"n": [2**70, None]},
    }
    odd_id = {"id": {"$oid": "f"}, "text": "\ud83d", "entities": {"hashtags": []}}
    _, out, _ = run("convert", save([record, odd_id]))
    assert [json.loads(line) for line in out.split("\n")[:-1]] == [record, odd_id]


def test_keys_can_be_named(read, refusal):
    content = [{"key": "k", "note": TEXT, "found": TRIPLES}]
    assert "--text-key" in refusal(content)
    result = read(content, text_key="note", label_key="found", id_key="key")
    assert (result[0].id, result[0].fields, result.names) == ("k", {}, NAMES)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": None}, "must be a string"),
        (5, "expected a JSON object"),
        ({"text": TEXT, "entities": "Ada"}, "must be a list"),
        ({"text": TEXT, "entities": ["Ada"]}, "needs a start"),
        ({"text": TEXT, "entities": [[0, 99, "X"]]}, "past the end"),
        ({"text": TEXT, "entities": [{**VALUES[1], "end": 99}]}, "past the end"),
        ({"text": TEXT, "entities": [[3, 0, "X"]]}, "cannot run"),
        ({"text": TEXT, "entities": [[-4, 13, "X"]]}, "cannot run"),
        ({"text": TEXT, "entities": [[0, 2.5, "X"]]}, "whole numbers"),
        ({"text": TEXT, "entities": [[0, 3, " "]]}, "empty label"),
        ({"text": TEXT, "entities": [[0, 3, "A\nB"]]}, "line break"),
        ({"text": TEXT, "entities": [[0, 3, 4]]}, "--id-labels"),
        ({"text": TEXT, "entities": [{**OBJECTS[0], "text": "Bob"}]}, "quotes 'Bob'"),
        ({"text": TEXT, "tokens": [[4, 8], [0, 3]]}, "out of order"),
        ({"tokens": ["Ada", "left"], "ner_tags": ["B-PER"]}, "2 tokens but tags for 1"),
        ({"data": {"text": "s3://a/b"}, "annotations": [annotation(OBJECTS)]}, "address"),
    ],
)
def test_a_bad_record_stops_the_run_or_is_skipped(read, refusal, record, cause):
    content = [{"text": "one"}, record, {"text": "three"}]
    message = refusal(content)
    assert message.startswith("2: ")
    assert cause in message
    result = read(content, skip_bad=True)
    assert result.texts == ["one", "three"]
    assert f"input:{message}" in result.warning


def test_a_record_of_a_one_line_array_is_named_by_number(refusal):
    assert refusal(json.dumps([{"text": "a"}, {"text": 1}])).endswith("(record 2)")


def test_the_span_policy(read):
    spans = [[0, 4, "PER"], [0, 3, "PER"], [0, 3, "ORG"], [4, 4, "X"], [4, 11, "A"], [9, 13, "B"]]
    result = read([{"text": TEXT, "entities": spans}])
    assert result.names == [("Ada", "PER"), ("left Ro", "A")]
    for kind in ("trimmed", "repeated", "second label", "empty", "overlapping", "inside a token"):
        assert kind in result.warning


@pytest.mark.parametrize(
    "spans", [[(0, 3), (9, 13)], [(9, 13), (0, 3)], [(0, 8), (4, 8)], [(0, 4)], [(0, 2)], [(3, 3)]]
)
def test_the_short_cut_for_our_own_records_changes_nothing(read, spans):
    entities = [{"start": s, "end": e, "label": "X", "text": TEXT[s:e]} for s, e in spans]
    record = {"id": 1, "text": TEXT, "entities": entities, "year": 1843}
    by_line, in_array = read([record]), read(json.dumps([record]))
    assert (by_line, by_line.warning) == (in_array, in_array.warning)


def test_only_labels_comes_before_overlaps(read):
    content = [{"text": TEXT, "entities": [[0, 13, "CLAUSE"], *TRIPLES]}]
    assert read(content, only_labels=["PER", "L*"]).names == NAMES


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("😀😀 é Ada", 5),
        ("😀😀 é Ada", 7),
        ("😀😀 é Ada", 12),
        ("e\u0301e\u0301 Ada", 3),
        ("a\r\n\r\nAda", 3),
    ],
)
def test_a_quote_tells_what_offsets_count(read, text, start):
    span = {"start": start, "end": start + 3, "label": "PER", "text": "Ada"}
    [document] = read([{"text": text, "entities": [span]}])
    assert document.entities[0].start == text.index("Ada")


def test_without_quotes_word_edges_tell_and_then_the_tool(read):
    assert read([{"text": "😀 Ada left", "label": [[2, 5, "PER"]]}]).names == [("Ada", "PER")]
    assert read([{"text": "😀 Ada left", "entities": [[3, 6, "PER"]]}]).names == [("Ada", "PER")]
    doubtful = {"text": "😀東京大阪", "label": [[2, 4, "LOC"]]}
    assert read([doubtful]).names == [("東京", "LOC")]
    assert read([doubtful], offsets="code-points").names == [("京大", "LOC")]
    assert read([[doubtful["text"], {"entities": doubtful["label"]}]]).names == [("京大", "LOC")]


@pytest.mark.parametrize(
    ("record", "labelled"),
    [
        ({"text": TEXT}, False),
        ({"text": TEXT, "entities": None}, False),
        ({"text": TEXT, "entities": []}, True),
        ({"text": TEXT, "label": ["news"]}, False),
        ({"text": TEXT, "label": []}, False),
        ({"text": TEXT, "entities": [], "Comments": []}, False),
        ({"data": {"text": TEXT}, "annotations": []}, False),
        ({"data": {"text": TEXT}, "predictions": [annotation(VALUES)]}, False),
        ({"data": {"text": TEXT}, "annotations": [annotation([])]}, True),
        ({"text": TEXT, "answer": "accept"}, True),
        ({"text": TEXT, "answer": "accept", "_view_id": "choice"}, False),
        ({"text": TEXT, "answer": "reject", "spans": OBJECTS}, False),
        ({"tokens": TEXT.split()}, False),
        ([TEXT, {"cats": {}}], False),
    ],
)
def test_unannotated_text_is_not_free_of_names(run, save, read, record, labelled):
    result = read([record])
    assert (result[0].labelled, result.names) == (labelled, [])
    assert read(run("convert", save([record]))[1])[0].labelled == labelled


def test_keep_empty(read):
    assert read([{"text": TEXT, "label": []}], keep_empty=True)[0].labelled


def test_a_yes_or_no_row_says_nothing_of_the_rest(read):
    spans = [OBJECTS[0], {**OBJECTS[1], "answer": "reject"}]
    result = read([{"text": TEXT, "spans": spans, "answer": "accept", "_view_id": "ner"}])
    assert (result.names, result[0].unlabelled_spans) == (NAMES[:1], [(3, 13)])


def test_prodigy_token_spans_are_inclusive(read):
    tokens = [{"start": 0, "end": 3}, {"start": 4, "end": 8}, {"start": 9, "end": 13}]
    spans = [{"token_start": 1, "token_end": 2, "label": "X"}]
    record = {"text": TEXT, "tokens": tokens, "spans": spans, "answer": "accept"}
    assert read([record]).names == [("left Rome", "X")]


def test_prodigy_tokens_are_placed_by_their_text(read):
    tokens = [{"text": "😀", "start": 0, "end": 2}, {"text": "Ada", "start": 3, "end": 6}]
    [document] = read([{"text": "😀 Ada", "tokens": tokens, "answer": "accept"}])
    assert document.tokens == [(0, 1), (2, 5)]


def test_label_studio_reads_one_annotation_a_task(read):
    older = annotation(VALUES[:1], updated_at="2024-01-01")
    newer = annotation(VALUES[1:], updated_at="2024-02-01")
    task = {"data": {"text": TEXT}, "annotations": [older, newer]}
    assert read([task]).names == NAMES[1:]
    older["ground_truth"] = True
    assert read([task]).names == NAMES[:1]


def test_hugging_face_integers_and_unknown_tags(run, save):
    path = save(
        [{"id": "0", "tokens": ["Ada", "met", "Bob", "Cy"], "ner_tags": [1, 0, -100, None]}]
    )
    for names in ("O,B-PER", "['O', 'B-PER']", save("O\nB-PER\n", "names")):
        row = json.loads(run("convert", path, "--id-labels", names)[1])
        assert (row["entities"][0]["text"], row["unlabelled_spans"]) == ("Ada", [[8, 14]])
    assert "lists only 1" in run("convert", path, "--id-labels", "O")[2]


def test_prodigy_word_pieces_are_not_tokens(read):
    pieces = [("[CLS]", 0, 0), ("ad", 0, 2), ("##a", 2, 3), ("left", 4, 8), ("[SEP]", 0, 0)]
    tokens = [{"text": t, "start": s, "end": e, "tokenizer_id": 1} for t, s, e in pieces]
    spans = [{"token_start": 1, "token_end": 2, "label": "PER"}]
    result = read([{"text": "Ada left", "tokens": tokens, "spans": spans, "answer": "accept"}])
    assert (result.names, result[0].tokens, result[0].fields) == (
        NAMES[:1],
        None,
        {"answer": "accept"},
    )


def test_target_storage_gives_one_annotation_a_task(save, read_path, tmp_path):
    for number, task, values, cancelled in [
        (9, 1, [], 0),
        (10, 1, VALUES, 0),
        (11, 1, [], 1),
        (12, 2, [], 0),
    ]:
        stored = annotation(values, task={"id": task, "data": {"text": TEXT}})
        save(json.dumps({**stored, "was_cancelled": bool(cancelled)}), str(number))
    result = read_path(tmp_path)
    assert ([each.id for each in result], result.names) == ([1, 2], NAMES)


def test_json_min_rows_without_spans_under_the_project_s_own_key(read):
    common = {"annotation_id": 1, "title": "A trip"}
    result = read([{"ner": TEXT, "label": VALUES, **common}, {"ner": "None", **common}])
    assert [(each.text, each.labelled) for each in result] == [(TEXT, True), ("None", True)]


def test_dataturks_and_gliner_faults(read, refusal):
    unlabelled = {"label": [], "points": [{"start": 0, "end": 2, "text": "Ada"}]}
    result = read(
        [{"content": TEXT, "annotation": None}, {"content": TEXT, "annotation": [unlabelled]}]
    )
    assert [each.labelled for each in result] == [False, True]
    assert "without a label" in result.warning
    assert "token 3" in refusal([{"tokenized_text": TEXT.split(), "ner": [[2, 3, "LOC"]]}])


def test_spacy_2_keeps_the_raw_spacing(read):
    words = [[("Ada", "U-PER"), ("!", "O")], [("\n", "O"), ("Hi", "O")]]
    sentences = [{"tokens": [{"orth": w, "ner": tag} for w, tag in each]} for each in words]
    result = read([{"paragraphs": [{"raw": "Ada!\nHi", "sentences": sentences}] * 2}])
    assert (result.texts, result.names) == (["Ada!\nHi\n\nAda!\nHi"], NAMES[:1] * 2)


def test_label_studio_s_other_controls(read):
    span = {"start": 0, "end": 3}
    result = [
        {"type": "taxonomy", "value": {**span, "taxonomy": [["Being", "PER"]]}},
        {"type": "textarea", "value": {"start": 4, "end": 8, "text": ["a note"]}},
    ]
    documents = read([{"data": {"text": TEXT}, "annotations": [{"result": result}]}])
    assert documents.names == NAMES[:1]
    assert "without a label" in documents.warning
