import pytest
from hypothesis import given
from hypothesis import strategies as st

from identifinder import Document, Entity, train
from identifinder.text import characters
from identifinder.text.repair import in_copy, in_text
from identifinder.text.scanner import scan
from tests.made_up import labelled_documents


def read(text, version=2):
    return characters.decode(scan([text], version, repaired=True).codes[:-1])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("O&#39;Garrow &amp; Jos&eacute; &#x141;&amp;oacute;d&zacute;", "O'Garrow & José Łódź"),
        ("in Man-\nchester, above", "in Manchester,\nabove"),
        ("in Septem-\nber 2019 to Ada", "in September 2019\nto Ada"),
        ("Zü\xad\r\n   rich", "Zürich"),
        ("JosÃ©â€™s â‚¬450 Å\x81Ã³dÅº Ð\x9cÐ¸Ñ€ ðŸ˜€", "José’s €450 Łódź Мир 😀"),
        ("Sheﬃeld Ｔｏｋｙｏ ＄２５", "Sheffield Tokyo $25"),
    ],
)
def test_damage_is_read_as_it_was_meant(written, meant):
    assert read(written) == meant
    assert read(written, version=1) == written


@pytest.mark.parametrize(
    "text",
    [
        "AT&T; R&D &nosuch; &notit; a & b &#0",
        "London-\nbased Rolls-\nRoyce 1990-\n91 one -\ntwo end-\n\nnext",
        "«IRMÃ» „groß“ «\xa0café\xa0» SÃO âme",
    ],
)
def test_sound_text_is_left_alone(text):
    assert read(text) == text


PIECES = ["&amp;", "&#233;", "Ã©", "â€™", "ﬁ", "Ｔ", "a-\nb", "a", " ", "-", "\n", "&", "Ã", "."]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=3))
def test_each_token_is_the_repair_of_its_place_in_the_text(texts):
    tokens, joined = scan(texts, repaired=True), "\0".join(texts)
    starts, ends = in_text(tokens.edits, tokens.starts), in_text(tokens.edits, tokens.ends)
    assert in_copy(tokens.edits, ends).tolist() == tokens.ends.tolist()
    for token, (start, end) in enumerate(zip(starts, ends, strict=True)):
        copied = tokens.codes[tokens.starts[token] : tokens.ends[token]]
        assert read(joined[start:end]) == characters.decode(copied)


def damaged(document):
    def spoil(text):
        return text.replace("a", "&#97;").replace("o", "ｏ")

    def moved(offset):
        return len(spoil(document.text[:offset]))

    entities = [
        Entity(moved(e.start), moved(e.end), e.label, spoil(e.text)) for e in document.entities
    ]
    return Document(spoil(document.text), entities)


def test_damaged_text_has_the_same_names_at_its_own_offsets(full_tagger):
    clean = [full_tagger.tag(document.text[:300]) for document in labelled_documents()[:5]]
    expected = list(map(damaged, clean))
    assert any("&" in entity.text for document in expected for entity in document.entities)
    assert list(full_tagger.tag_many([document.text for document in expected])) == expected
    assert [full_tagger.tag(document.text) for document in expected] == expected


def test_training_reads_through_damage():
    clean = [Document(document.text, document.entities) for document in labelled_documents()[:20]]
    taggers = [train(documents, preset="classic") for documents in (clean, map(damaged, clean))]
    first, second = (tagger.posteriors(clean[0].text).tolist() for tagger in taggers)
    assert first == second


def test_given_tokens_keep_their_edges():
    tokens = scan([Document.from_tokens([["Jos&eacute;", "Man-\nchester", "x"]])], repaired=True)
    assert in_text(tokens.edits, tokens.ends).tolist() == [11, 24, 26]
