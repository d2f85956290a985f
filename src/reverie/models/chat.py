"""Asks any OpenAI-compatible chat server for a reply in a given shape, or streams one in prose."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from reverie.errors import ModelError
from reverie.models.chat_reply import Completion
from reverie.models.chat_stream import Chunk, after_thinking
from reverie.models.endpoint import Endpoint, RejectedRequestError, SilenceError, UnavailableError
from reverie.models.runtime import once
from reverie.settings import Settings

Shape = TypeVar("Shape", bound=BaseModel)
Result = TypeVar("Result")
Messages = list[dict[str, str]]

# No server takes all of these. One that a server rejects by name is left out, least useful first.
_NEGOTIABLE = ("chat_template_kwargs", "reasoning_effort", "temperature", "max_tokens", "response_format")
_THINKING_OFF = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
_MOST_CHUNKS_A_TOKEN = 4  # so that a server which ignores the cap cannot stream for ever
_REMINDER = "That does not fit the schema. Reply again, with the JSON object alone."


class _Queue:
    def __init__(self, slots: int) -> None:
        self._slots = threading.BoundedSemaphore(slots)
        self._silence: SilenceError | None = None

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Those who queue behind a request that times out share its fate, and do not each wait as long."""
        earlier = self._silence
        with self._slots:
            if self._silence is not earlier:
                raise SilenceError(str(self._silence))
            try:
                yield
            except SilenceError as error:
                self._silence = error
                raise


@once
def _queue_for(_server: str, concurrency: int, _timeout: float) -> _Queue:
    """Every group and reader has a model of its own, but the limit is the server's."""
    return _Queue(concurrency)


class ChatModel:
    """One model on one server. Threads may share it; a process asks CHAT_CONCURRENCY things at a time."""

    def __init__(self, settings: Settings) -> None:
        if not settings.chat_base_url:
            raise ModelError("No chat model is configured: set both CHAT_BASE_URL and CHAT_MODEL.")
        self.name = settings.chat_model or ""
        self.concurrency = settings.chat_concurrency
        self._endpoint = Endpoint(
            "CHAT", settings.chat_base_url, settings.chat_api_key, settings.chat_timeout
        )
        self._reasoning_tokens = settings.chat_reasoning_tokens
        self._queue = _queue_for(settings.chat_base_url, settings.chat_concurrency, settings.chat_timeout)
        self._rejected: frozenset[str] = frozenset()
        self._hands_off = False

    def ask(self, instructions: str, content: str, shape: type[Shape], max_tokens: int) -> Shape:
        """The model's answer about `content`. Reasoning has its own allowance beyond `max_tokens`."""
        from openai import pydantic_function_tool

        self._require_name()
        schema = pydantic_function_tool(shape)["function"]["parameters"]  # in the form strict mode wants
        # Some servers accept a schema and ignore it, so the prompt states it too.
        form = f"Reply with one JSON object that fits this schema, and nothing else:\n{json.dumps(schema)}"
        messages = [
            {"role": "system", "content": f"{instructions}\n\n{form}"},
            {"role": "user", "content": content},
        ]
        cap = max_tokens + self._reasoning_tokens
        for _ in range(2):
            text = self._complete(messages, schema, cap)
            if (answer := _parse(text, shape)) is not None:
                return answer
            messages += [{"role": "assistant", "content": text}, {"role": "user", "content": _REMINDER}]
        raise ModelError(
            f"The chat model {self.name} twice replied in the wrong shape: "
            "choose a more capable CHAT_MODEL or a server that enforces JSON schemas."
        )

    def check(self) -> None:
        """Raises if the model cannot be reached. It costs no tokens."""
        self._require_name()
        self._endpoint.check()

    def stream(self, messages: Messages, max_tokens: int) -> Iterator[str]:
        """The reply in pieces, none of them empty. A person is waiting, so it does not queue for a slot."""
        self._require_name()
        self._refuse_handoff()
        cap, is_empty = max_tokens + self._reasoning_tokens, True
        with ExitStack() as requests:

            def begin(body: dict[str, Any]) -> Iterator[Chunk]:
                chunks = self._endpoint.stream("/chat/completions", {**body, "stream": True}, Chunk)
                return chain(list(islice(requests.enter_context(closing(chunks)), 1)), chunks)

            for piece in after_thinking(self._texts(self._negotiate(messages, None, cap, begin), cap)):
                is_empty = False
                yield piece
        if is_empty:
            raise ModelError(f"The chat model {self.name} gave an empty reply: try another CHAT_MODEL.")

    def _texts(self, chunks: Iterator[Chunk], cap: int) -> Iterator[str]:
        for count, chunk in enumerate(chunks):
            self._hands_off |= bool(chunk.cloud_handoff)
            self._refuse_handoff()
            yield chunk.text
            if chunk.ran_out or count > cap * _MOST_CHUNKS_A_TOKEN:
                raise ModelError(
                    f"The chat model {self.name} was cut off at {cap} tokens: raise CHAT_REASONING_TOKENS."
                )

    def _require_name(self) -> None:
        if not self.name:
            raise UnavailableError("CHAT_BASE_URL is set without CHAT_MODEL: name the model to use there.")

    def _complete(self, messages: Messages, schema: dict[str, object], cap: int) -> str:
        with self._queue.slot():
            self._refuse_handoff()
            completion = self._negotiate(
                messages, schema, cap, lambda body: self._endpoint.post("/chat/completions", body, Completion)
            )
            if completion.cloud_handoff:
                self._hands_off = True
            self._refuse_handoff()
        return completion.answer(self.name, cap, sum(len(message["content"]) for message in messages))

    def _refuse_handoff(self) -> None:
        """A request cannot turn the handoff off, so after the first one nothing more is sent."""
        if self._hands_off:
            raise UnavailableError(
                "The chat server passed a request on to a cloud service, so nothing more is sent to it: "
                "restart it with --no-cloud-handoff --no-cloud-tele."
            )

    def _negotiate(
        self,
        messages: Messages,
        schema: dict[str, object] | None,
        cap: int,
        send: Callable[[dict[str, Any]], Result],
    ) -> Result:
        rejected = self._rejected
        while True:
            body = self._body(messages, schema, cap, rejected)
            try:
                completion = send(body)
            except RejectedRequestError as error:
                culprit = next((name for name in _NEGOTIABLE if name in body and name in error.reason), None)
                if culprit is None:
                    raise
                rejected |= {culprit}
            else:
                # Only now: a complaint about a long prompt names max_tokens too. A race costs one more try.
                self._rejected |= rejected
                return completion

    def _body(
        self, messages: Messages, schema: dict[str, object] | None, cap: int, rejected: frozenset[str]
    ) -> dict[str, Any]:
        body = {
            "model": self.name,
            "messages": messages,
            "temperature": 0,
            "max_completion_tokens" if "max_tokens" in rejected else "max_tokens": cap,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            **({} if self._reasoning_tokens else _THINKING_OFF),
        }
        left_out = rejected if schema else rejected | {"response_format", "temperature"}
        return {name: value for name, value in body.items() if name not in left_out}


def _parse(text: str, shape: type[Shape]) -> Shape | None:
    """The object in a reply, whatever fences or remarks surround it."""
    try:
        answer = shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        return None
    # When every field has a default, an unrelated object would pass for "nothing found".
    return answer if answer.model_fields_set else None
