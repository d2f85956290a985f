"""The protocol against a real llama-server, which `.ci/llama-server PORT` starts.

Its model is too small to be right, so these check only the form of what comes back.
"""

import os
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from reverie import Memory
from reverie.errors import ModelError
from reverie.models.chat import ChatModel
from reverie.settings import Settings

URL = os.environ.get("REVERIE_TEST_CHAT_URL")
pytestmark = pytest.mark.skipif(not URL, reason="set REVERIE_TEST_CHAT_URL, such as http://127.0.0.1:8080/v1")


class Label(BaseModel):
    kind: Literal["zq-one", "zq-two"]


class Labels(BaseModel):
    labels: list[Label] = Field(min_length=1, max_length=1)


@pytest.fixture
def model():
    return ChatModel(Settings(chat_base_url=URL, chat_model="small", chat_timeout=300))


def test_the_server_enforces_a_nested_schema(model):
    answer = model.ask("Write a poem.", "The sea.", Labels, 120)
    assert [label.kind for label in answer.labels] in (["zq-one"], ["zq-two"])


def test_the_token_cap_is_obeyed_and_reported(model):
    with pytest.raises(ModelError, match="cut off at 3 tokens"):
        model.ask("Label the text.", "The sea.", Labels, 3)


def test_a_prompt_past_the_context_is_reported_in_the_servers_words(model):
    with pytest.raises(ModelError, match=r"HTTP 400 .*context"):
        model.ask("Label the text.", "The sea. " * 3000, Labels, 20)


def test_every_schema_of_sleep_and_recall_is_served(sqlite_db):
    settings = Settings(chat_base_url=URL, chat_model="small", chat_timeout=300)
    with Memory(sqlite_db, settings=settings) as memory:
        said = memory.remember("The kiln is hot.", author="Ana", channel="studio")
        memory.state("Ana", "owns", "glaze shelf")
        memory.state("Raj", "owns", "glaze rack")
        assert memory.sleep().failures == []
        assert memory.episode(said.episode_id).provider == "small"
        details = memory.recall("Is the kiln hot?", channel="studio").score_details
        # Either way, the reply had the form that was asked for.
        assert "chat_model" in details or "do not bear out" in details["notice"]
