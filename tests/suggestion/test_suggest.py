import json
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import identifinder
from identifinder import Document, IdentifinderWarning, InputError, suggest
from identifinder.formats.registry import WRITERS
from identifinder.suggestion import batch, shortlist, suggesting
from identifinder.suggestion.labelled_text import LabelledText, squeezed
from identifinder.text import tokenize
from tests.made_up import TEXTS, labelled_documents

POOL = [Document(each.text, id=f"d{each.id}") for each in labelled_documents(80, seed=1)]
KNOWN = "Ada Lovelace left London on Monday ."
DOUBTFUL = "Zorblat Quex of Vremm and the Ulthar Deep ."
FRUIT = ["quince", "medlar", "damson", "loquat", "persimmon", "guava", "lychee", "papaya"]
FILLER = ["it", "was", "late", "and", "we", "all", "went", "home", "to", "sleep", "then"]


def texts(documents):
    return [each.text for each in documents]


def orchard():
    """Each document is about one fruit, which half of its sentences name."""
    chance = random.Random(0)

    def sentence(fruit):
        filler = " ".join(chance.choices(FILLER, k=6))
        return (
            f"They ate a ripe {fruit} and {filler}." if chance.random() < 0.5 else f"So {filler}."
        )

    return [" ".join(sentence(fruit) for _ in range(10)) for fruit in FRUIT * 4]


@pytest.mark.parametrize("tokenised", [False, True])
def test_each_sentence_points_to_its_source(each_tagger, tokenised):
    long = Document(
        " ".join(texts(labelled_documents(500, seed=2))), id="long", fields={"offset": "x"}
    )
    sources = [*POOL[:5], long, *(Document(text) for text in TEXTS)]
    for source in sources if tokenised else ():
        sources[sources.index(source)] = Document(source.text, [], source.id, *tokenize(source))
    with pytest.warns(IdentifinderWarning, match="has only"):
        chosen = suggest(sources, each_tagger, n=10_000)
    by_id = {source.id or number: source for number, source in enumerate(sources, 1)}
    assert len(set(texts(chosen))) == len(chosen)
    assert max(each.fields["offset"] for each in chosen) > 40_000
    for each in chosen:
        assert by_id[each.id].text.startswith(each.text, each.fields["offset"])
        assert all(each.text[name.start : name.end] == name.text for name in each.entities)
        assert len(tokenize(each)[1]) == 1 or not tokenised
        assert each.tokens == (tokenize(each.text)[0] if tokenised else None)
    assert any(name.confidence for each in chosen for name in each.entities)


def test_the_doubtful_come_first_and_a_repeated_name_waits(full_tagger):
    alike = [DOUBTFUL.replace(" .", f" {word} .") for word in ("too", "again", "now")]
    other = "Grimble Yarr in Ixthos and the Nubbly Sea ."
    chosen = texts(suggest([KNOWN, "Nothing happened at all .", *alike, other], full_tagger, n=4))
    assert other in chosen[:2]
    assert set(chosen) == {*alike, other}


def test_a_name_that_is_common_in_the_collection_counts_for_more(full_tagger):
    rare, common = (f"We saw the {name} there ." for name in ("Ulthar", "Vremm"))
    for first, second in [(rare, common), (common, rare)]:
        padded = [f"{first} {'Nothing happened at all . ' * 100}"] * 30
        assert texts(suggest([second, *padded], full_tagger, n=1)) == [first]


@pytest.mark.parametrize("format", ["jsonl", "conll", "label-studio", "brat", "sgml"])
def test_rounds_never_repeat_whatever_the_labelled_file(run, full_tagger, tmp_path, format):
    full_tagger.save(tmp_path / "m.idf")
    identifinder.write([Document(d.text.replace(" .", "."), id=d.id) for d in POOL], tmp_path / "p")
    command = ("suggest", tmp_path / "p", "-m", tmp_path / "m.idf", "-n", 20)
    assert run(*command, "--to", format, "-o", tmp_path / "done")[0] == 0
    first, second = (
        {json.loads(line)["text"] for line in run(*command, *more)[1].splitlines()}
        for more in ((), ("--skip", tmp_path / "done"))
    )
    assert len(first) == len(second) == 20
    assert first.isdisjoint(second)


@pytest.mark.parametrize("format", sorted({*WRITERS} - {"eml", "mbox"}))
def test_suggestions_can_be_written_in_every_format(full_tagger, tmp_path, format):
    if format == "docbin":
        pytest.importorskip("spacy")
    chosen = suggest([Document(f"{KNOWN} {DOUBTFUL}", id="same")], full_tagger, n=2)
    identifinder.write(chosen, tmp_path / "out", format=format)
    written = list((tmp_path / "out").glob("*.txt")) or [tmp_path / "out"]
    assert len(written) == (2 if format == "brat" else 1)
    assert all(path.stat().st_size for path in written)


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
@pytest.mark.parametrize("model", ["en", "none"])
def test_a_table_of_suggestions_holds_the_sentences(run, tmp_path, name, model):
    lines = ["@bo Ada Lovelace left, and came to London.", 'She said "no" to Charles Babbage.']
    (tmp_path / "in.txt").write_text("\n\n".join(lines))
    assert run("suggest", tmp_path / "in.txt", "-m", model, "-n", 2, "-o", tmp_path / name)[0] == 0
    first, second = sorted(identifinder.read(tmp_path / name), key=lambda each: each.text)
    assert [first.text, second.text] == [f"'{lines[0]}", lines[1]]
    assert ("London" in [name.text for name in first.entities]) == first.labelled == (model == "en")
    assert run("suggest", tmp_path / "in.txt", "-m", "none", "--skip", tmp_path / name)[1] == ""


words = st.lists(st.sampled_from(["a", "ab", "b", "ba", ".", "c" * 30]), min_size=1, max_size=8)


@given(st.lists(words, max_size=3), words)
def test_labelled_text_matches_a_plain_search(labelled, sentence):
    pieces = [word for text in labelled for word in text]
    runs = {"".join(pieces[a:b]) for b in range(len(pieces) + 1) for a in range(b)}
    found = squeezed(" ".join(sentence)) in LabelledText(map(" ".join, labelled))
    assert found == ("".join(sentence) in runs)


def test_terms_lead_to_names_that_the_list_lacks():
    chosen = suggest(orchard(), terms={"Fruit": FRUIT[:3]}, n=8)
    assert all("ripe" in each.text for each in chosen)
    assert len({word for word in FRUIT[3:] if any(word in each.text for each in chosen)}) >= 4
    assert {name.label for each in chosen for name in each.entities} == {"Fruit"}
    for each in chosen:
        marked = {name.text for name in each.entities}
        assert marked >= {word for word in FRUIT[:3] if word in each.text}


def test_terms_add_a_class_beside_a_models(full_tagger):
    text = "Ada Lovelace left London with a St. Edmund. Pippin and a quince ."
    terms = {"Fruit": ["St. Edmund. Pippin", "quince"]}
    [chosen] = suggest([text], full_tagger, terms=terms, n=1)
    found = {(name.text, name.label) for name in chosen.entities}
    assert found >= {("Ada Lovelace", "PER"), *((term, "Fruit") for term in terms["Fruit"])}


def test_with_nothing_to_go_by_the_informative_words_are_covered():
    first = suggest(orchard(), None, n=4)
    with pytest.warns(IdentifinderWarning, match="no term of Fruit"):
        second = suggest(orchard(), "none", n=4, skip=first, terms={"Fruit": ["apple"]})
    assert sorted(each.text.split()[4] for each in [*first, *second]) == sorted(FRUIT)
    assert not any(each.labelled or each.entities for each in first)


def test_whole_documents_keep_their_text_and_fields(full_tagger):
    long = Document(f"{DOUBTFUL} " * 1000, id="long", fields={"year": 1990})
    sources = [Document(""), Document(KNOWN), long, Document(f" {DOUBTFUL} {KNOWN}\n")]
    chosen = suggest(sources, full_tagger, n=2, whole=True, skip=[KNOWN])
    assert [(each.id, each.fields) for each in chosen] == [(4, {}), ("long", {"year": 1990})]
    assert texts(chosen) == [sources[3].text, long.text]
    assert all(each.text[e.start : e.end] == e.text for each in chosen for e in each.entities)
    assert chosen[1].entities[-1].start > 40_000


def test_a_long_stream_takes_flat_memory_and_its_late_best_is_kept(full_tagger, monkeypatch):
    monkeypatch.setattr(batch, "_CHARACTERS", 50_000)
    monkeypatch.setattr(shortlist, "_FEWEST_KEPT", 20)
    monkeypatch.setattr(shortlist, "_SLOTS", 2**12)
    monkeypatch.setattr(suggesting, "_SAMPLE_BATCHES", 1)

    def stream(count):
        yield from (f"{KNOWN[:-1]} {number} .".ljust(2000) for number in range(count))
        yield DOUBTFUL

    def peak(count):
        tracemalloc.start()
        try:
            assert DOUBTFUL in texts(suggest(stream(count), full_tagger, n=10))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    suggest(stream(10), full_tagger, n=10)  # Compiling is slow when traced.
    assert peak(1200) < peak(600) + 300_000


def test_empty_and_bad_input(full_tagger):
    for model, terms in [(full_tagger, None), (None, None), (None, {"A": []})]:
        for sources in ([], ["", " "]):
            with pytest.warns(IdentifinderWarning):
                assert suggest(sources, model, terms=terms) == []
    with pytest.raises(InputError, match="at least 1"):
        suggest(POOL, n=0)
    with pytest.raises(TypeError, match="several texts"):
        suggest("One text.")


def test_the_default_model_is_that_of_the_language(run, tmp_path):
    text = "Ana García salió de Madrid con su hermano, y los dos llegaron a la casa por la noche. "
    (tmp_path / "es.txt").write_text(text * 5, encoding="utf-8")
    status, output, said = run("suggest", tmp_path / "es.txt", "-n", 1)
    assert (status, "model es" in said) == (0, True)
    assert json.loads(output)["entities"][0]["text"] == "Ana García"
