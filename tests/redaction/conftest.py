import pytest

import identifinder
from identifinder.redaction import Redactor


@pytest.fixture(scope="session")
def en():
    return identifinder.load("en")


@pytest.fixture(scope="session")
def redactor(en):
    return Redactor(en)
