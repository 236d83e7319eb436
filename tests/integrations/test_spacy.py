import pickle
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

import identifinder
from identifinder import IdentifinderWarning, ModelError
from tests.evaluation.news import news

spacy = pytest.importorskip("spacy")
pytest.importorskip("identifinder.integrations.spacy")

TEXT = "Ada Lovelace left London on a train."
FOUND = [(0, 12, "PER"), (18, 24, "LOC")]


@pytest.fixture
def pipeline(tagger, tmp_path):
    tagger.save(tmp_path / "news.idf")

    def make(**config):
        nlp = spacy.blank("en")
        nlp.add_pipe("identifinder", config={"model": str(tmp_path / "news.idf"), **config})
        return nlp

    return make


def ents(doc):
    return [(span.start_char, span.end_char, span.label_) for span in doc.ents]


def spans(document):
    return [(entity.start, entity.end, entity.label) for entity in document.entities]


def test_the_entry_point_registers_the_component_without_numba():
    if not entry_points(group="spacy_factories", name="identifinder"):
        pytest.skip("the package is not installed, so spaCy cannot find its entry point")
    code = "import spacy, sys; spacy.blank('en').add_pipe('identifinder'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numba" not in modules


@pytest.mark.parametrize("processes", [1, 2])
def test_pipe_equals_the_library(pipeline, tagger, processes):
    texts = ["", " ", *(document.text for document in news(30, seed=1))]
    docs = list(pipeline(confidence=True).pipe(texts, batch_size=7, n_process=processes))
    expected = list(tagger.tag_many(texts, confidence=True))
    assert list(map(ents, docs)) == list(map(spans, expected))
    assert [span._.confidence for doc in docs for span in doc.ents] == [
        entity.confidence for document in expected for entity in document.entities
    ]


@pytest.mark.filterwarnings("ignore::identifinder.IdentifinderWarning")
def test_the_default_model_equals_the_library_on_a_real_corpus(real_texts):
    nlp = spacy.blank("en")
    nlp.add_pipe("identifinder")
    kept = total = 0
    for doc, document in zip(
        nlp.pipe(real_texts), identifinder.load().tag_many(real_texts), strict=True
    ):
        assert ents(doc) == [span for span in spans(document) if doc.char_span(*span[:2])]
        kept, total = kept + len(doc.ents), total + len(document.entities)
    assert kept > 0.9 * total > 500


def test_a_saved_pipeline_carries_its_model(pipeline, tmp_path):
    nlp = pipeline()
    nlp.to_disk(tmp_path / "saved")
    content, pickled = nlp.to_bytes(), pickle.dumps(nlp)
    (tmp_path / "news.idf").unlink()
    for copy in (
        spacy.load(tmp_path / "saved"),
        pipeline().from_bytes(content),
        pickle.loads(pickled),
    ):
        assert ents(copy(TEXT)) == FOUND
        assert copy.pipe_labels["identifinder"] == ["LOC", "PER"]


@pytest.mark.parametrize(
    ("overwrite", "expected"), [(False, [(4, 12, "FAMILY"), FOUND[1]]), (True, FOUND)]
)
def test_earlier_entities_win_unless_overwritten(pipeline, overwrite, expected):
    nlp = pipeline(overwrite=overwrite)
    nlp.add_pipe("entity_ruler", first=True).add_patterns(
        [{"label": "FAMILY", "pattern": "Lovelace"}]
    )
    assert ents(nlp(TEXT)) == expected


@pytest.mark.parametrize("overwrite", [False, True])
def test_blocked_tokens_stay_out_of_every_entity(pipeline, overwrite):
    nlp = pipeline(overwrite=overwrite)
    doc = nlp.make_doc(TEXT)
    doc.set_ents([], blocked=[doc[1:3]], default="unmodified")
    assert ents(nlp(doc)) == FOUND[1:]
    assert [token.ent_iob_ + token.ent_type_ for token in doc[:4]] == ["O", "B", "B", "BLOC"]


@pytest.mark.parametrize("unpickled", [False, True])
def test_confidence_comes_back_from_other_processes(pipeline, unpickled):
    if spacy.tokens.Span.has_extension("confidence"):
        spacy.tokens.Span.remove_extension("confidence")
    nlp = pipeline(confidence=True)
    if unpickled:
        spacy.tokens.Span.remove_extension("confidence")
        nlp = pickle.loads(pickle.dumps(nlp))
    [doc] = nlp.pipe([TEXT], n_process=2)
    assert [0 < span._.confidence <= 1 for span in doc.ents] == [True, True]


def test_values_become_an_extension():
    nlp = spacy.blank("en")
    nlp.add_pipe("identifinder", config={"values": True})
    doc = nlp("Ada Lovelace left on 5 June 1833.")
    assert [span._.value for span in doc.ents] == [None, "1833-06-05"]


def test_a_name_inside_a_spacy_token_is_reported_or_widened(pipeline):
    def one_token(nlp):
        return nlp(spacy.tokens.Doc(nlp.vocab, ["Ada Lovelace left", "London", "on a train."]))

    with pytest.warns(IdentifinderWarning, match="'Ada Lovelace'; alignment=\"expand\""):
        assert ents(one_token(pipeline())) == FOUND[1:]
    assert ents(one_token(pipeline(alignment="expand"))) == [(0, 17, "PER"), FOUND[1]]


def test_spacy_can_score_the_component(pipeline):
    nlp = pipeline()
    example = spacy.training.Example.from_dict(nlp.make_doc(TEXT), {"entities": FOUND[:1]})
    assert nlp.evaluate([example])["ents_p"] == 0.5


def test_a_missing_model_is_named(pipeline):
    with pytest.raises(ModelError, match=r"absent\.idf: no such model"):
        pipeline(model="absent.idf")(TEXT)
