import pytest


@pytest.fixture
def agent(memory):
    return memory.agent
