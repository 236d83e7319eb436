import pickle
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import identifinder
from identifinder import Document, Entity, InputError
from identifinder.redaction import Redactor
from identifinder.redaction.documents import as_record

# What must be hidden is in braces, with its class where that is not the model's to choose.
HIDDEN = """
Write to {jamal_w88@mail.example.co.uk|EMAIL}, or {jo dot lee at example dot com|EMAIL}.
See {https://x.example.org/a?b=1|URL} or ({example.com/u/kx|URL}).
Call {(555) 123-4567 ext. 22|PHONE}, {555.987.6543|PHONE} or {+41 (0)96 471 07 95|PHONE}.
Try {555-0123|PHONE} 3 times, or {905-674-3793|PHONE} 24 hours a day, or {2025550143|PHONE}.
It is on {192.168.0.12:8080|IP}, {fe80::1ff:fe23:4567:890a|IP} and {ab:cd:2B:3C:4D:5E|IP}.
I paid with {4111 1111 1111 1111|CARD}, the card ending in {7729|CARD}.
Send it to {DE89 3704 0044 0532 0130 00|BANK}, sort code {20-00-00|BANK}.
MRN: {4471|ID}, ticket {302|ID}, case #{77|ID}, member ID {CS-45A7|ID}, booking ref {QWZXTP|ID}.
He quoted {123-45-6789|ID}, {A8X92K|ID} and {550e8400-e29b-41d4-a716-446655440000|ID}.
Note:{AB12345|ID} was sent by {@kx_dragon|ID} with password: {hunter2|ID}
He lives at {12 Elm Street, Apt 4B, Springfield, IL 62704|ADDRESS}. He is well.
send it to {12 elm street apt 4b|ADDRESS} please
Post to {Flat 2, 221B Baker Street, London NW1 6XE|ADDRESS} or {PO Box 123|ADDRESS} by noon.
Meet at {the corner of Fifth and Main|ADDRESS} or in {Hauptstraße 5, 10115 Berlin|ADDRESS}.
It went to {12 rue de la Paix, 75002 Paris|ADDRESS} and {C/ Gran Vía, 66, 2 A|ADDRESS}.
His ZIP is {33101|POSTCODE} and hers is {SW1A 1AA|POSTCODE}.
A {93|AGE}-year-old woman, aged {102|AGE}, and a man who is {ninety-four|AGE} years old.
Seen on {Feb 3rd '21|DATE}, {03/14/2022|DATE}, {2021-05-03T10:22:00Z|DATE} and {5th of June|DATE}.
Mr. {James T.|PERSON} was seen by Dr. {Zyxwell|PERSON} at {Riverside Community Hospital}.
She works at {Baker, Lee and Hall|ORGANIZATION}, and was seen at {MD Anderson} {last July|DATE}.
It is {S-M-I-T-H|PERSON}, on {five five five, one two three four|ID}, at {40.7128, -74.0060}.
Patient name: {hope williams|PERSON}
Seen {3/5|DATE}, admitted {12/25/19-1/2/20|DATE}, back on the {14th|DATE}; user={jdoe|ID}
the last 4 digits are {4432|CARD}, and i am in {p.o. box 149|ADDRESS}
omg poor {emily|PERSON}, it was signed by {Young|PERSON}, {Grace|PERSON} RN
> To: {young hope|PERSON} <{a@b.org|EMAIL}>, "{long, art|PERSON}" <{c@d.org|EMAIL}>
Drs. {Cook|PERSON} and {Black|PERSON}, of {9 Old Mill Road|ADDRESS}; acct ****{1234|ID}
She is {96|AGE} yrs, and on {t.me/kx|URL}
Hey {Will|PERSON}, I will call. Thanks, {Ngozi|PERSON}
{Maria Sandoval|PERSON} left. We saved {sandoval|PERSON}_notes and {mariasandoval|PERSON}.
{Maria Sandoval|PERSON} signed as {SANDÓVAL|PERSON} and {Sand&oacute;val|PERSON}.
ask {okonkwo|PERSON} at {okonkwo@example.com|EMAIL}
Ms. {Parkinson|PERSON} has Parkinson's disease.
{Maria Sandoval|PERSON} left\\n{Sandoval|PERSON}; see {msandoval|PERSON} and {oldMariaNotes|PERSON}
Ring {202-555-0143|PHONE}, saved as x{12025550143}, or ( {202 ) 555 - 0177|PHONE} .
Mail {rq77 @ mail.example|EMAIL} or {rq (at) example.com|EMAIL}, from /home/{xgarza|ID}/.ssh
[10:02] {wolf_k|PERSON}: it is at lat={51.5074|LOCATION}&lon=-{0.1278|LOCATION}
{12/3/21, 10:02 PM|DATE} - {Dawn|PERSON}: I'm {Will|PERSON}, spelled {W I L L|PERSON}
He left {Portland}, {OR|LOCATION} on {07JAN2020|DATE}. Or so says his wife, {94|AGE}, today.
She was born {12 Sep 31|DATE}.
Address: {Calle Rivadavia 12, 4 izq|ADDRESS}
She is {92|AGE} years old, weighs 92 kg, and has a pressure of 140/92.
""".strip().splitlines()

LEFT = """
A 72-year-old man with T2DM, COPD and HbA1c 8.2%, on Metformin 500 mg BID and Lipitor 2x20mg.
She has Crohn's, Hashimoto thyroiditis, Guillain-Barré syndrome and a positive Babinski sign.
BP 120/80, HR 72, Temp 101 F, WBC 12,500, pain 8/10, strength 5/5, O2 sat 91%, 25000 IU daily.
Glasgow Coma Scale 14, Wells score 3, CHA2DS2-VASc 4, CA-125 35, ICD-10 E11.9, COVID-19 negative.
I paid $1,250.00 for 3 items yesterday, version 2.10.3, at 10:30 am, for three weeks.
Platelets 150000/uL, glucose 110. He is on 1/2 tablet, on the 3rd floor.
10:02:11 ERROR: go home at 10:30 tomorrow: it is granted, from 100 - 250 mg.
It opens at 14h30, and on other days 9h30-12h00.
It is 2 blocks down the road. In that case 120 people may march, so reset your password today.
""".strip().splitlines()


def hidden_in(redactor, text):
    (result,) = redactor._redacted([as_record(text, None)])
    return [(text[edit.start : edit.end], edit.label) for edit in result.edits(0)]


@pytest.mark.parametrize("marked", HIDDEN)
def test_what_is_hidden(redactor, marked):
    marks = re.findall(r"\{([^|}]*)\|?(\w*)\}", marked)
    found = hidden_in(redactor, re.sub(r"\{|\|\w+\}|\}", "", marked))
    assert [text for text, _ in found] == [text for text, _ in marks]
    assert all(label in ("", got) for (_, label), (_, got) in zip(marks, found, strict=True))


@pytest.mark.parametrize("text", LEFT)
def test_what_is_left(redactor, text):
    assert redactor.redact(text) == text


def test_the_line_above_an_address_goes_with_it(redactor):
    text = "Please send it, and don't wait.\nSimple Things\n12 Elm Street"
    assert redactor.redact(text).endswith("don't wait.\n[ORGANIZATION]\n[ADDRESS]")


def test_the_rules_work_with_any_model(each_tagger):
    redacted = Redactor(each_tagger, classes=["DATE", "ID"]).redact("on 3 May 2021, MRN 4471")
    assert redacted == "on [DATE], MRN [ID]"


def test_a_name_of_one_ideograph_is_no_stray_letter():
    rows = [Document(f"we saw {c} there", [Entity(7, 8, "LOCATION", c)]) for c in "東京北" * 9]
    redactor = Redactor(identifinder.train(rows, preset="classic"))
    assert redactor.redact("we saw 東 there") == "we saw [LOCATION] there"


TEXT = "Ada Lovelace of London paid $5 from ada@example.com."


def test_classes_are_chosen(en):
    assert Redactor(en, classes=["email", "MON*"]).redact(TEXT) == (
        "Ada Lovelace of London paid [MONEY] from [EMAIL]."
    )
    assert (
        Redactor(en, keep=["LOCATION"]).redact(TEXT) == "[PERSON] of London paid $5 from [EMAIL]."
    )
    with pytest.raises(InputError, match="no class is called 'PEOPLE'"):
        Redactor(en, classes=["PEOPLE"])


def test_the_users_rules_bind_the_patterns_and_outrank_them(en):
    tagger = en.never_tag(["ada@example.com", "London"]).always_tag({"DRUG": ["Lipitor"]})
    redactor = Redactor(tagger.with_pattern("LOT", r"lot \K\d+"), classes=["EMAIL", "ID", "LOC*"])
    assert redactor.redact(f"{TEXT} Lipitor lot 1234567, b@example.com") == (
        f"{TEXT} [DRUG] lot [LOT], [EMAIL]"
    )


PIECES = [*" ,.\n\0#@-/:($%", *re.split(r"[\s{}|]+", " ".join(HIDDEN + LEFT)), "é", "😀", "\ud800"]
texts = st.lists(st.sampled_from(PIECES), max_size=25).flatmap(
    lambda pieces: st.sampled_from([" ".join(pieces), "".join(pieces)])
)


@pytest.fixture(scope="module")
def masker(en):
    return pickle.loads(pickle.dumps(Redactor(en, style="mask")))


@settings(max_examples=150)
@given(st.lists(texts, max_size=6))
def test_a_text_is_redacted_alike_in_any_batch(masker, batch):
    together = [document.text for document in masker.redact_many(batch)]
    assert together == [masker.redact(text) for text in batch]
    for text, masked in zip(batch, together, strict=True):
        assert all(new in (old, "*") for old, new in zip(text, masked, strict=True))


@pytest.mark.parametrize(
    "unit", ["1-", "id-1", "a.com.", "@a", "1s-", "Apt 1 ", "a dot ", "Ab ", "1:"]
)
def test_long_repetitive_text_is_got_through(masker, unit):
    assert len(masker.redact(unit * 5000)) == len(unit) * 5000


def test_one_call_returns_what_it_was_given(en):
    document = Document("Ada Lovelace left.", id="lovelace-1", fields={"by": ["ADA"]})
    text, redacted = identifinder.redact([TEXT[:12], document], model=en)
    assert text == "[PERSON]"
    assert (redacted.text, redacted.id) == ("[PERSON] left.", "[PERSON]-1")
    assert (redacted.fields, document.fields) == ({"by": ["[PERSON]"]}, {"by": ["ADA"]})
