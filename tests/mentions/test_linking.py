import pytest

from benchmarks.marked import document_of
from identifinder.mentions.linking import fullest_names


def fullest(marked, label="PERSON"):
    document = document_of(marked, label)
    return fullest_names(document.text, document.entities)


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("[Sandoval] left. [Maria Sandoval], or Ms. [Sandoval], or [Maria]", "Maria Sandoval"),
        ("[Ms. Sandoval] is [Maria Sandoval]; [Sandoval's] car", "Maria Sandoval"),
        ("[M. Sandoval], [Maria E. Sandoval], [Maria Elena Sandoval]", "Maria Elena Sandoval"),
        ("[MARIA SANDOVAL], [Maria\n  Sandoval], [maria sandoval]", "Maria Sandoval"),
        ("[Jos&eacute; PÃ©rez], [Jose Perez], [Pérez]", "José Pérez"),
        ("[Helen Garrow-\nby] and [Garrowby]", "Helen Garrowby"),
        ("[García Márquez], [Gabriel García Márquez], [García]", "Gabriel García Márquez"),
        ("[Sandoval, Maria] and [Maria Sandoval] and [Sandoval]", "Sandoval, Maria"),
        ("[Martin Luther King, Jr.] or Dr. [King]", "Martin Luther King, Jr."),
        (
            "[Angela Merkels] Plan ist nicht der, den [Merkel] auch mit sich und für uns hat",
            "Angela Merkel",
        ),
        ("[President Obama] is [Barack Obama]", "Barack Obama"),
        ("Mr. [Maria Sandoval], or Mr. [Sandoval]", "Maria Sandoval"),
        ("[Ursula von der Leyen], [von der Leyen]", "Ursula von der Leyen"),
    ],
)
def test_one_person(marked, name):
    assert set(fullest(marked)) == {name}


@pytest.mark.parametrize(
    "marked",
    [
        "[Maria Sandoval], [Luis Sandoval] and [Sandoval]",
        "[Maria Sandoval], [Mario Sandoval] and [M. Sandoval]",
        "[Ron Paul], [Paul Ryan] and [Paul]",
        "[Maria Sandoval] came. Mr. [Sandoval] and Mrs. [Sandoval] left",
        "Mrs. [Maria Sandoval] and Mr. [Sandoval]",
        "[Maria Sandoval] and her husband, Mr. [Sandoval]",
        "[George W. Bush] and [George H. W. Bush]",
        "[Ann Wood] and [Woods]",
        "[Tom Pask Jr.] and [Tom Pask]",
        "[George Washington] went to [Washington|LOCATION]",
        "[Maria Sandoval] and [M.] and [Sandoval Maria Ruiz]",
    ],
)
def test_people_who_may_differ_stay_apart(marked):
    assert fullest(marked) == [entity.text for entity in document_of(marked).entities]


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("[WHO] is the [World Health Organization], or [W.H.O.]", "World Health Organization"),
        ("[Department of Justice], [DOJ], [DoJ]", "Department of Justice"),
        ("[Federal Bureau of Investigation], [FBI]", "Federal Bureau of Investigation"),
        ("[IBM], [International Business Machines Corp.]", "International Business Machines Corp."),
        ("[BND]: der [Bundesnachrichtendienst] ([BND])", "Bundesnachrichtendienst"),
        ("[Fennow Glass Ltd], [Fennow Glass Limited], [Fennow]", "Fennow Glass Ltd"),
        ("[Harvard] and [Harvard University]", "Harvard University"),
    ],
)
def test_one_organisation(marked, name):
    assert set(fullest(marked, "ORG")) == {name}


@pytest.mark.parametrize(
    "marked",
    [
        "[American Bar Association], [American Bankers Association], [ABA]",
        "[Senate] and [Senate Finance Committee]",
        "[Acme Inc.], [Acme Ltd] and [Acme]",
        "[Virgin Atlantic Airways Ltd], [Virgin Media] and [Virgin]",
        "[Siemens] ([DAX])",
        "[General Aviation Partners] and [Gap]",
        "[New York|LOCATION] and [York|LOCATION] and [New York Harbor|LOCATION]",
    ],
)
def test_organisations_and_places_that_may_differ_stay_apart(marked):
    assert fullest(marked, "ORG") == [entity.text for entity in document_of(marked).entities]


def test_brackets_settle_an_acronym_that_fits_two():
    marked = "[American Bar Association] ([ABA]), [American Bankers Association], [ABA]"
    assert fullest(marked, "ORG")[3] == "American Bar Association"


def test_a_firm_is_nearer_than_its_daughter():
    assert fullest("[Siemens Energy AG], [Siemens AG], [Siemens]", "ORG")[2] == "Siemens AG"


def test_a_place_has_an_acronym():
    assert fullest("[U.S.] or [United States] or [US]", "LOCATION") == ["United States"] * 3
