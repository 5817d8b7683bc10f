"""The page's routes, called as the page calls them."""

import pytest
from fastapi.testclient import TestClient

from nosolink.server import create_app


@pytest.fixture(scope="session")
def client(tiny):
    return TestClient(create_app(tiny), "http://localhost")
