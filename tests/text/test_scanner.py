import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identifinder import Document, Entity, InputError
from identifinder.text import characters, rules, tokenize
from identifinder.text.scanner import scan
from identifinder.text.tokenizer import tokenize_as
from identifinder.text.vocabulary import describe, folded_words, vocabulary
from identifinder.text.words import WORD_FEATURES

PIECES = [
    *"aAnNtTsSéÉñ东ひ한19٣.....,,;:-/'’\"“”()!?…_&@#+$<",
    *"  \n\n\r\t\xa0\u0301\u200d\xad\ufe0f👩🏽🇪🇸\ud800",
    *["Mr", "MR", "inc", "Inc", "Mass", "Cía", "http://", "WWW.", "n't", "'ll", "U.S", "Ph.D"],
    *["l'", "D'", "qu’", "dell'", "h", "am ", "I ", "der ", "3", "3. ", "Mai", "XIV", "No", "art"],
    *["bzw", "MM", "Exmo", "str", "Hauptstr", "und", "×", "ÿ", "ß", "%", "\x01", "-", "x" * 17],
    *["\r\n", "Then", "word", "a long stretch of running text ", "A Heading Of Some Length "],
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text(max_size=30)


def scanned(tokens, document):
    """One document's token and sentence spans, as ``tokenize`` gives them."""
    offset = tokens.offsets[document]
    starts, ends = (tokens.starts - offset).tolist(), (tokens.ends - offset).tolist()
    first, stop = tokens.document_bounds[document : document + 2]
    bounds = tokens.sentence_bounds[first : stop + 1].tolist()
    spans = list(zip(starts, ends, strict=True))[bounds[0] : bounds[-1]]
    return spans, [(starts[start], ends[end - 1]) for start, end in pairwise(bounds)]


def words(text):
    return [text[start:end] for start, end in scanned(scan([text]), 0)[0]]


def sentences(text):
    return [text[start:end] for start, end in scanned(scan([text]), 0)[1]]


@settings(max_examples=1500)
@given(st.lists(texts, max_size=3), st.sampled_from([1, 2]))
def test_scanner_equals_the_regular_expressions(batch, version):
    tokens = scan(batch, version)
    expected = [tokenize_as(text, version) for text in batch]
    assert [scanned(tokens, index) for index in range(len(batch))] == expected
    spelled = [
        characters.decode(tokens.codes[a:b])
        for a, b in zip(tokens.starts, tokens.ends, strict=True)
    ]
    keys = tokens.keys.tolist()
    assert len(set(spelled)) == len(set(keys)) == len(set(zip(spelled, keys, strict=True)))
    bounds = pairwise(tokens.sentence_bounds.tolist())
    sentence_texts = ["".join(spelled[first:stop]) for first, stop in bounds]
    assert tokens.sentence_case.tolist() == [
        characters.UPPER * bool(rules.compiled(rules.UPPER).search(text))
        + characters.LOWER * bool(rules.compiled(rules.LOWER).search(text))
        for text in sentence_texts
    ]


@pytest.mark.parametrize(
    "expected",
    [
        "Lt.| Gen.| O'Neill| did|n't| pay| $|4,000.50|.",
        "AT&T|'s| U.S.| unit|,| J.| Smith| Jr.",
        "(|see| http://a.example/c?d=1|)|.",
        "@bob| #win| me@mail.example| C++| 👩‍👩‍👧|🇪🇸",
        "¿|La| Sra.| Jose\u0301|\xa0Núñez| de| EE.UU.|?",
        "Drevna|-|based| 11/9/89| left|.|Then| 东|京",
        "L'|Allemagne| et| l’|Italie|,| jusqu'|à| aujourd'hui| dell'|Università| D'Angelo",
        "Am| 3.| Tag|,| 4.| Mai|,| bzw.| Hauptstr.| 5| Ludwig| XIV.| war| I| am| 25|.| We",
        "No.| 5|,| Rs.| 500|,| MM.| Exmo.| Ltda.| janv.| 5| mm|.| CIA|.| art|.| No|.",
    ],
)
def test_tokens(expected):
    assert words(expected.replace("|", "")) == [word.strip() for word in expected.split("|")]


@pytest.mark.parametrize(
    "expected",
    [
        'Mr. Rose left.| "Why?"| nobody knew',
        "She met Ada\nLovelace there.",
        "Attendees|\r\nBrannock Teel|\r\nIsaura Venn|\r\n\r\nThey met.",
        "A line that is as long as most are in this text, by Ada\nLovelace, ends here|"
        "\nSuvi wrote back",
        "He joined Kestrow Inc.|\nyesterday it rained",
        "Er kam am 3. Oktober zum 1. FC Köln.| Sie wurde 30.| Dann ging sie.",
        "Ada Lovelace|\tthe first of three cells|\tLondon|\nParis",
    ],
)
def test_sentences(expected):
    assert sentences(expected.replace("|", "")) == [part.strip() for part in expected.split("|")]


def test_an_ordinal_or_elision_given_as_a_token_is_one():
    given = Document.from_tokens([["l'", "3.", "Art.", "XIV."]])
    assert scanned(scan([given]), 0)[0] == given.tokens


def test_given_tokens_are_split_but_stay_glued_and_keep_their_sentences():
    tokens = scan([Document.from_tokens([["Castilla-La", "Mancha", ".", "Sí"], ["no"]])])
    assert tokens.glued.tolist() == [False, True, True, False, False, False, False]
    assert tokens.sentence_bounds.tolist() == [0, 6, 7]
    assert tokens.sentence_case.tolist() == [characters.CASED, characters.LOWER]


@pytest.mark.parametrize("spans", [[(0, 9)], [(-1, 1)], [(2, 3), (0, 1)], [(0, 2), (1, 3)]])
def test_tokens_outside_the_text_never_reach_the_kernel(spans):
    with pytest.raises(InputError, match="document d: its tokens"):
        scan([Document("abc", id="d", tokens=spans)])


def test_tokenize_respects_entities():
    entities = [Entity(0, 11, "ORG", "Yahoo! Mail"), Entity(19, 21, "REF", "QX")]
    tokens, sentence_spans = tokenize(Document("Yahoo! Mail invoiceQX", entities))
    assert tokens[-2:] == [(12, 19), (19, 21)]
    assert sentence_spans == [(0, 21)]


def test_word_features_in_the_papers_order():
    examples = [
        "90",
        "1990",
        "A8956-67",
        "09-96",
        "11/9/89",
        "23,000.00",
        "1.00",
        "456789",
        "BBN",
        "M.",
        "Sally",
        "can",
        ",",
    ]
    found = [WORD_FEATURES[feature] for feature in describe(examples).features]
    assert found == [name for name in WORD_FEATURES if name != "firstWord"]


def test_word_features_in_other_scripts():
    found = [
        WORD_FEATURES[f] for f in describe(["Москва", "ООН", "Ж.", "١٩٩٠", "שלום", "东"]).features
    ]
    assert found == ["initCap", "allCaps", "capPeriod", "fourDigitNum", "lowerCase", "lowerCase"]


def test_a_word_has_one_spelling_however_it_was_typed():
    typed = f"O'Núñez O’Nú\xadñez {unicodedata.normalize('NFD', 'O’Núñez')} o'núñez O'Núñez"
    tokens = scan([typed])
    ids, firsts, described = vocabulary(tokens)
    assert ids.tolist() == [0, 1, 2, 3, 0]
    assert len(set(described.form_keys[:3])) == 1
    assert described.form_keys[3] != described.form_keys[0]
    assert len(set(described.folded_keys)) == 1
    assert folded_words(tokens, firsts) == ["o'núñez"] * 4
