from itertools import repeat

import pytest

from identifinder.lexicon.languages import language_of, other_language

TEXTS = {
    "en": "The ferry left at noon, and by the time we were in the harbour it had begun to rain.",
    "es": "El barco salió a las doce y, cuando llegamos al puerto, ya llovía con fuerza en el mar.",
    "de": "Die Fähre legte um zwölf ab, und als wir im Hafen waren, hat es auch noch geregnet.",
    "fr": "Le bac est parti à midi et, quand nous sommes entrés dans le port, il a gelé.",
    "pt": "O barco saiu ao meio-dia e, quando chegámos ao porto, já não havia luz em casa do pai.",
}
OTHERS = [
    "Il traghetto è partito a mezzogiorno e, quando siamo entrati nel porto, non si vedeva più.",
    "De veerboot vertrok om twaalf uur, en toen we in de haven waren, was het al gaan regenen.",
    "El vaixell va sortir a les dotze i, en arribar al port amb els amics, ja no hi havia llum.",
    "Паром отошёл в полдень, и в гавани уже шёл дождь. The end of a day.",
    "Anna Berg; Luis de la Torre; Marie Roux",
    "https://example.org/the/of/and/to/in/is @the #and",
    "",
]


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("recase", [str, str.lower, str.upper])
def test_a_sentence_shows_its_language(language, recase):
    assert language_of([recase(TEXTS[language])]) == language


@pytest.mark.parametrize("text", OTHERS)
def test_other_text_has_none(text):
    assert language_of([text]) is None


@pytest.mark.parametrize(
    ("text", "called"),
    [
        (OTHERS[0] + " Il mare della sera è più calmo.", "Italian"),
        (OTHERS[1], "Dutch"),
        ("Паром отошёл в полдень, и когда мы вошли в гавань, уже шёл дождь.", "in another script"),
        ("フェリーは正午に出発し、港に着いたときにはもう雨が降っていた。" * 2, "in another script"),
        ("Ｔｈｅ ｆｅｒｒｙ ｌｅｆｔ Ｔｏｋｙｏ ａｔ ｎｏｏｎ. " * 3, None),
        ("Москва", None),
        ("A V I S O: S U S V I Z I N H O S", None),
        *((text, None) for text in [*TEXTS.values(), *OTHERS[4:]]),
    ],
)
def test_a_language_with_no_model_is_named_if_it_is_plain(text, called):
    assert other_language([text]) == called


def test_an_even_mixture_has_none():
    assert language_of([TEXTS["en"], TEXTS["de"]]) is None


def test_an_endless_stream_is_not_read_to_its_end():
    assert language_of(repeat(TEXTS["fr"])) == "fr"
    assert language_of(repeat("")) is None
