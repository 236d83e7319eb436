"""Arbitrary documents survive each format, and damaged files get a refusal and no traceback."""

import json
import random
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import identifinder
from identifinder import Document, Entity
from tests.formats.test_cases import CASES, EXPECTED
from tests.formats.test_json import RECORDS

pytestmark = pytest.mark.filterwarnings("ignore::identifinder.IdentifinderWarning")

AWKWARD = [
    *" \t\n\r\x00\x85\xa0\u2028\ufeff😀<>&\"'#|,;=\\",
    *("\r\n", "O", "B-X", "-DOCSTART-", "&amp;", "</DOC>", '<ENAMEX TYPE="X">', "# text = ", "Ada"),
]
LABELS = st.sampled_from(["PER", "DATE", "creative-work", "B-B", 'a<&">|b', "名前", "7"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@st.composite
def documents(draw, surrogates):
    characters = st.characters(exclude_categories=["Cs"]) | st.sampled_from(AWKWARD)
    # A low surrogate alone, because JSON reads a high one before a low one as one character.
    characters |= st.just("\udc80") if surrogates else st.nothing()
    text, entities = "", []
    for piece in draw(st.lists(st.lists(characters, max_size=5).map("".join), max_size=6)):
        name = piece.strip()
        if name and draw(st.booleans()):
            start = len(text) + len(piece) - len(piece.lstrip())
            confidence = draw(st.sampled_from([None, 0.5, 1.0, 1e-05]))
            entities.append(Entity(start, start + len(name), draw(LABELS), name, confidence))
        text += piece
    fields = draw(st.dictionaries(st.sampled_from(["meta", "DOCTYPE", "a <b>"]), JSON, max_size=2))
    id = draw(st.none() | st.sampled_from(["a", "<b> & é"]))
    return Document(
        text, entities, id, fields=fields, labelled=bool(entities) or draw(st.booleans())
    )


def round_trip(originals, format, /, **options):
    with tempfile.TemporaryDirectory() as folder:
        identifinder.write(originals, Path(folder, "file"), format=format)
        return identifinder.read(Path(folder, "file"), **options)


@pytest.mark.parametrize(
    ("format", "options"),
    [("jsonl", {}), ("sgml", {}), ("label-studio", {"label_key": "predictions"})],
)
@settings(max_examples=60)
@given(st.lists(documents(surrogates=True), min_size=1, max_size=3))
def test_round_trip(format, options, originals):
    assert round_trip(originals, format, **options) == originals


@given(documents(surrogates=False))
def test_round_trip_through_brat(original):
    [copy] = round_trip([original], "brat", format="brat", encoding="utf-8")
    assert (copy.text, copy.entities) == (original.text, original.entities)
    assert copy.labelled == original.labelled


@settings(max_examples=60)
@given(st.lists(documents(surrogates=False), min_size=1, max_size=3))
def test_round_trip_through_conll(originals):
    """CoNLL records no spacing, so texts are compared without it or control codes."""

    def essence(document):
        names = [("".join(entity.text.split()), entity.label) for entity in document.entities]
        return "".join(filter(str.isprintable, "".join(document.text.split()))), names

    for original in originals:
        original.labelled = True
    copies = round_trip(originals, "conll")
    assert list(map(essence, copies)) == list(map(essence, originals))
    assert round_trip(copies, "conll") == copies


def test_jsonl_keeps_tokens_and_what_is_unknown():
    document = Document.from_tokens([["Ada", "left"], ["Rome"]], id=1)
    document.pos, document.classes = ["N", "V", "N"], frozenset({"PER"})
    document.unlabelled_spans = [(9, 13)]
    assert round_trip([document], "jsonl") == [document]


def assert_sound_or_refused(path, **options):
    with suppress(identifinder.InputError):
        for document in identifinder.read(path, **options):
            end = 0
            for entity in document.entities:
                assert end <= entity.start < entity.end
                assert document.text[entity.start : entity.end] == entity.text
                end = entity.end


SEEDS = {name: (CASES / name).read_bytes() for name in EXPECTED if not name.startswith("text_")} | {
    "a.csv": b'Title\nid,text,entities\n1,"Ada, left","[[0, 3, ""PER""]]"\n2,Bob,\n',
    "b.csv": b"Sentence #,Word,POS,Tag\n1,Ada,NNP,B-PER\n,left,VBD,O\n2,Hi,UH,O\n",
    "c.tsv": b"text\tstart\tend\tlabel\nAda left\t0\t3\tPER\n",
    "d.py": b'DATA = [("Ada", {"entities": [(0, 3, "PER")]})]\n',
}


@pytest.mark.parametrize("name", SEEDS)
def test_mutated_files(save, name, mutations=80):
    chance = random.Random(name)
    if name.endswith(".ann"):
        save((CASES / name).with_suffix(".txt").read_bytes(), name.replace(".ann", ".txt"))
    inserts = [
        b"",
        b"",
        b"\xff",
        b"-1",
        b"9" * 30,
        b"[",
        b"{",
        "²".encode(),
        *map(str.encode, AWKWARD),
    ]
    for _ in range(mutations):
        data = bytearray(SEEDS[name])
        for _ in range(chance.randint(1, 4)):
            start, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
            replacement = chance.choice([*inserts, *[data[other : other + 20]] * 5])
            data[start : start + chance.choice([0, 1, 1, 5, 40, 10_000])] = replacement
        assert_sound_or_refused(save(bytes(data), name), skip_bad=chance.random() < 0.3)


@settings(max_examples=400)
@given(st.sampled_from(RECORDS), st.randoms(), JSON)
def test_json_with_any_value_in_any_place(record, chance, value):
    holder = parent = [json.loads(json.dumps(record))]
    key = 0
    while isinstance(parent[key], dict | list) and parent[key] and chance.random() < 0.8:
        parent = parent[key]
        key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    parent[key] = value
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.jsonl").write_text(json.dumps(holder[0]))
        assert_sound_or_refused(Path(folder, "a.jsonl"))
