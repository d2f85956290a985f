import pytest
from model_server import ModelServer, streamed

from reverie import Memory


class ChatServer(ModelServer):
    """Streams `replies` in turn, the last repeatedly, and gives `verdicts` when asked for a shape."""

    def __init__(self):
        super().__init__(chat=self._reply)
        self.replies = [streamed("All ", "right", ".")]
        self.verdicts = {"title": "A written title", "thread": "main"}

    @property
    def prompts(self):
        return [request.body["messages"] for request in self.requests if request.body.get("stream")]

    def _reply(self, request):
        if not request.body.get("stream"):
            return self.verdicts
        return self.replies.pop(0) if self.replies[1:] else self.replies[0]


@pytest.fixture
def server():
    with ChatServer() as running:
        yield running


@pytest.fixture
def talking(db, server):
    """A memory with a chat model."""
    with Memory(db, settings=server.settings(chat_calls_per_sleep=0)) as opened:
        yield opened


@pytest.fixture
def say():
    """Sends a message, reads every event, and returns the reply."""

    def send(memory, thread_id, text):
        return next(
            event.message for event in list(memory.chat.send(thread_id, text)) if event.type == "finished"
        )

    return send
