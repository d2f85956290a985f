"""A scripted OpenAI-compatible server.

    with ModelServer(chat=[{"owner": "Priya"}, failure(503, "busy")]) as server:
        ChatModel(server.settings()).ask(...)
        assert server.requests[0].body["model"] == "scripted"

A script is a list of replies, whose last one repeats, or a function from a `Request` to a reply.
A chat reply is text, or a dict to send as JSON text; an embeddings reply is a list of vectors.
Either can be a whole `Response`, such as `completion(...)` or `failure(...)`.
"""

import json
import threading

from json_server import JsonServer, Response

from reverie.settings import Settings


def completion(content, *, finish_reason="stop", usage=None, extra=None, **message):
    """A chat reply. Further keywords go into its message, and `extra` beside its choices."""
    text = json.dumps(content) if isinstance(content, dict) else content
    choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}}
    body = {"object": "chat.completion", "choices": [{**choice, "finish_reason": finish_reason}]}
    return Response({**body, "usage": usage, **(extra or {})})


def streamed(*pieces, finish_reason="stop", error=None):
    """A chat reply as server-sent events, a piece each. With `error`, it breaks off after them."""
    deltas = [{"delta": {"role": "assistant"}}, *({"delta": {"content": piece}} for piece in pieces)]
    last = {"error": {"message": error}} if error else {"choices": [{"finish_reason": finish_reason}]}
    events = [*map(json.dumps, [*({"choices": [delta]} for delta in deltas), last]), "[DONE]"]
    body = "".join(f"data: {event}\n\n" for event in events).encode()
    return Response(body, headers={"Content-Type": "text/event-stream"})


def failure(status, message):
    """An error reply, which tells a client that retries not to wait."""
    return Response({"error": {"message": message}}, status, {"retry-after-ms": "1"})


def _vectors(rows):
    data = [{"object": "embedding", "index": index, "embedding": row} for index, row in enumerate(rows)]
    return Response({"object": "list", "data": data})


class ModelServer(JsonServer):
    def __init__(self, chat=None, embeddings=None):
        super().__init__()
        self._routes = {
            "/v1/chat/completions": (_as_function(chat), completion),
            "/v1/embeddings": (_as_function(embeddings), _vectors),
        }

    @property
    def url(self):
        return f"{self.origin}/v1"

    def settings(self, **changes):
        """Settings that point the chat model here."""
        return Settings(**{"chat_base_url": self.url, "chat_model": "scripted", **changes})

    def respond(self, request):
        script, wrap = self._routes.get(request.path, (None, None))
        if script is None:
            return failure(404, f"nothing is scripted for {request.path}")
        reply = script(request)
        return reply if isinstance(reply, Response) else wrap(reply)


def _as_function(script):
    if script is None or callable(script):
        return script
    replies, lock = list(script), threading.Lock()

    def next_reply(_request):
        with lock:
            return replies.pop(0) if replies[1:] else replies[0]

    return next_reply
