import pytest

from identifinder.support.labels import usual_name


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("PERSON", "PER person Pessoa"),
        ("ORGANIZATION", "ORG Organisation ORGANIZACAO organização Organización company"),
        ("LOCATION", "loc GPE Place Lugar"),
        ("ORGANISM", "Organism"),
        ("PERCENT", "percent"),
    ],
)
def test_labels_of_one_meaning_have_one_name(name, labels):
    assert set(map(usual_name, labels.split())) == {name}
