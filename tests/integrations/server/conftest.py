import pytest

import identifinder
from identifinder.integrations.server import create_app


@pytest.fixture(scope="session")
def connect():
    """A client for an application in this process. As a context, it starts and stops it."""
    testclient = pytest.importorskip("starlette.testclient")

    def client_for(model="en", address="127.0.0.1", **options):
        app = create_app(model, **options)
        return testclient.TestClient(app, "http://localhost:9090", client=(address, 50000))

    return client_for


@pytest.fixture(scope="session")
def english():
    return identifinder.load()


@pytest.fixture(scope="session")
def client(connect, english):
    return connect(english)
