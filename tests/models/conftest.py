import pytest
from chat_script import Script, task_of
from model_server import ModelServer

from reverie import Memory


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def server(script):
    with ModelServer(chat=script) as running:
        yield running


@pytest.fixture
def assisted(db, server):
    """The store of the `memory` fixture, opened with the scripted chat model."""
    with Memory(db, settings=server.settings()) as opened:
        yield opened


@pytest.fixture
def asked(server):
    """The requests so far for one kind of reply."""
    return lambda task: [request for request in server.requests if task_of(request) == task]
