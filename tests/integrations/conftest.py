import pytest

import identifinder
from benchmarks import corpora as benchmark
from tests.evaluation.news import news


@pytest.fixture(scope="session")
def tagger():
    return identifinder.train(news(100), preset="classic")


@pytest.fixture(scope="session")
def real_texts(corpora):
    return [document.text for document in benchmark.load("uner-en-ewt-raw", "dev", corpora)]
