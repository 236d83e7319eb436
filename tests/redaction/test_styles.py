import re

import pytest

from identifinder import IdentifinderWarning, InputError
from identifinder.redaction import Redactor
from identifinder.redaction.finding import classes
from identifinder.redaction.finding.shapes import passes_luhn
from identifinder.redaction.surrogates import plain, surrogate

KEY = b"0123456789abcdef"
TEXT = "Maria Sandoval met John Whitfield. Ms. Sandoval left, and Whitfield stayed."


def test_mask_keeps_white_space_and_length(en):
    masked = Redactor(en, style="mask").redact("Dr. Maria Sandoval: a@b.example")
    assert masked == "Dr. ***** ********: ***********"


def test_one_number_for_one_person(en):
    first, second = Redactor(en, style="numbered").redact_many([TEXT, "John Whitfield left."])
    assert first.text == "[PERSON_1] met [PERSON_2]. Ms. [PERSON_1] left, and [PERSON_2] stayed."
    assert second.text == "[PERSON_1] left."


def test_a_surrogate_is_shared_by_the_mentions_of_one_person(en):
    redacted = Redactor(en, style="surrogate").redact(TEXT)
    match = re.fullmatch(r"\w+ (\w+) met \w+ (\w+)\. Ms\. \1 left, and \2 stayed\.", redacted)
    assert match and not set(match.groups()) & {"Sandoval", "Whitfield"}


def test_a_label_that_means_a_place_gets_a_place_s_surrogate(en):
    def redacted(label):
        tagger = en.with_pattern(label, "Dunsk")
        return Redactor(tagger, style="surrogate", key=KEY).redact("We left Dunsk.")

    assert redacted("Town") == redacted("loc") == redacted("LOCATION") != redacted("Ship")


@pytest.mark.parametrize("style", ["numbered", "surrogate"])
def test_a_key_gives_the_same_stand_in_everywhere(en, style):
    def stand_in(text, key, place):
        (document,) = Redactor(en, style=style, key=key).redact_many([text])
        return document.entities[place].text

    whitfield = stand_in(TEXT, KEY, 1)
    assert stand_in("We saw John  Whitfield.", KEY + b"\n", 0).split() == whitfield.split()
    assert stand_in(TEXT, KEY[::-1], 1) != whitfield


def test_with_no_key_surrogates_differ_from_run_to_run(en):
    assert len({Redactor(en, style="surrogate").redact(TEXT) for _ in range(2)}) == 2


def test_keyed_stand_ins_do_not_change_between_releases(en):
    """Users join files that were redacted years apart."""
    text = "Maria Sandoval, MRN 4471"
    assert Redactor(en, style="surrogate", key=KEY).redact(text) == "Nerinda Baracre, MRN 2829"
    assert (
        Redactor(en, style="numbered", key=KEY).redact(text)
        == "[PERSON_3774111551], MRN [ID_7148474017]"
    )


@pytest.mark.parametrize(
    ("text", "kind", "form"),
    [
        ("J. O'Neill-SMITH", classes.PERSON, r"[A-IK-Z]\. [A-Z][a-z]+-[A-Z]+"),
        ("March 3rd, 2021", classes.DATE, r"(?!March)[A-Z][a-z]+ \d\d?(st|nd|th), 20(?!21)\d\d"),
        ("03/14/2022", classes.DATE, r"(0\d|1[012])/[12]\d/20\d\d"),
        ("(555) 123-4567", classes.PHONE, r"\(\d{3}\) \d{3}-\d{4}"),
        ("ab@c.org", classes.EMAIL, r"[a-z]+\.[a-z]+@example\.com"),
        ("CS-45a7", classes.ID, r"[A-Z]{2}-\d\d[a-z]\d"),
        ("8.8.8.8", classes.IP, r"10(\.\d+){3}"),
        ("1 Elm St, York", classes.ADDRESS, r"\d+ \w+ \w+, \w+"),
    ],
)
def test_surrogates_are_plausible(text, kind, form):
    for key in range(30):
        assert re.fullmatch(form, surrogate(bytes([key]), text, kind, {plain(text)}))


def test_a_surrogate_card_has_its_check_digit():
    assert passes_luhn(surrogate(KEY, "4111111111111111", classes.CARD, set()))
    assert passes_luhn("4111111111111111") and not passes_luhn("4111111111111112")


def test_a_surrogate_is_never_another_hidden_name():
    usual = surrogate(KEY, "Sandoval", classes.PERSON, set())
    assert surrogate(KEY, "Sandoval", classes.PERSON, {plain(usual)}) != usual


def test_bad_keys_and_styles(en):
    with pytest.raises(InputError, match="the key is empty"):
        Redactor(en, style="surrogate", key=b"\n")
    with pytest.warns(IdentifinderWarning, match="can be guessed"):
        Redactor(en, style="surrogate", key="secret")
    with pytest.warns(IdentifinderWarning, match="uses no key"):
        Redactor(en, key=KEY)
    with pytest.raises(InputError, match="style must be one of"):
        Redactor(en, style="blur")
