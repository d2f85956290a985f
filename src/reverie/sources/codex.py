"""Codex's rollouts. They hold each turn twice: as the model saw it, and as an event that the user saw."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from reverie.errors import LimitError
from reverie.incoming import Person, Record
from reverie.sources.agents import INJECTED, UNFINISHED, Session, has_line, text_of, texts_of, transcript
from reverie.sources.files import File
from reverie.sources.parsing import LooseShape, checked, parse_json
from reverie.sources.reader import EMPTY, REPEATED, SYSTEM_EVENT, DamageError, Options, Reader
from reverie.sources.tags import without_elements
from reverie.sources.times import Time

_CODEX = Person("assistant", "Codex")
_OWN_TYPE = re.compile(
    rb'"type"\s*:\s*"(?:session_meta|response_item|event_msg|turn_context|world_state|thread\.started)"'
    rb'|"record_type"\s*:\s*"state"'
)
_EXEC_OUTPUT = re.compile(rb'\s*\{\s*"type"\s*:\s*"thread\.started"')
_INJECTION = re.compile(
    r"# AGENTS\.md instructions.*|<(?P<tag>[\w-]++)[^<>]*+>(?:.*</(?P=tag)>)?|</\w+>", re.DOTALL
)
_AFTER_EDITOR_CONTEXT = "## My request for Codex:"
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?[0-9]{1,9})$", re.MULTILINE)
_FAILURES = ("apply_patch verification failed", "execution error", "exec command rejected", "aborted")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "tool_call")
_RESULTS = ("function_call_output", "custom_tool_call_output", "function_result", "tool_result")


class _Stamp(LooseShape):
    timestamp: Time = None
    created_at: Time = None


def claims(file: File, head: bytes) -> bool:
    return has_line(file, head, _OWN_TYPE)


def reader(files: Sequence[File], options: Options) -> Reader:
    return Reader.of_each("codex", files, lambda file: _Rollout(file).records())


class _Rollout:
    """Decides each line by those before it alone, so a rollout reads the same however far it has grown."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._session = Session("codex", _CODEX, file.stem, "")
        self._is_introduced = False
        self._is_subagent = False
        self._has_event = False  # this turn's request has come as an event, which is what the person typed
        self._lacks_events = False
        self._held: list[tuple[str, datetime | None]] = []  # requests whose event may still come
        self._latest: dict[str, tuple[str, set[str]]] = {}  # by role: the words, and the forms they came in
        self._calls = 0

    def records(self) -> Iterator[Record]:
        if _EXEC_OUTPUT.match(self._file.head()):
            raise DamageError(
                "is the output of `codex exec --json`, which has no requests or times: "
                "import the rollout under ~/.codex/sessions"
            )
        yield from transcript(self._file, self._read)
        yield from self._release() if self._lacks_events else [UNFINISHED] * len(self._held)
        yield from self._session.unanswered()

    def _read(self, entry: dict[str, Any]) -> Iterator[Record]:
        kind, item = entry.get("type"), entry.get("payload")
        if not isinstance(item, dict):  # early rollouts have bare items
            kind, item = "session_meta" if "instructions" in entry else "response_item", entry
        if kind == "event_msg":
            yield from self._event(item, entry)
        elif kind == "response_item":
            yield from self._response_item(item, entry)
        else:
            if kind == "session_meta":
                self._introduce(item)
            yield SYSTEM_EVENT

    def _introduce(self, meta: dict[str, Any]) -> None:
        """A fork repeats its ancestors' metadata after its own, and then what they said."""
        key = str(meta.get("id") or self._file.stem)
        if not self._is_introduced:
            self._session = Session("codex", _CODEX, key, str(meta.get("cwd") or ""))
            self._is_introduced = True
            self._is_subagent = isinstance(source := meta.get("source"), dict) and "subagent" in source
        if self._session.request is None:
            self._session.history = str(meta.get("forked_from_id") or key)

    def _event(self, event: dict[str, Any], entry: dict[str, Any]) -> Iterator[Record]:
        match event:
            case {"type": "user_message", "kind": "environment_context" | "user_instructions"}:
                yield INJECTED
            case {"type": "user_message", "message": said} | {
                "item": {"type": "UserMessage", "content": said}
            }:
                at = _time(entry)
                yield from [REPEATED] * len(self._held)
                self._held, self._has_event, self._lacks_events = [], True, False
                is_twin = self._is_twin("user", text_of(said), str(event.get("type")))
                yield REPEATED if is_twin else self._request(text_of(said), at)
            case {"type": "agent_message", "message": said} | {
                "item": {"type": "AgentMessage", "content": said}
            }:
                phase = event.get("phase") or (
                    isinstance(item := event.get("item"), dict) and item.get("phase")
                )
                yield from self._answer(text_of(said), _time(entry), str(event.get("type")), phase)
            case _:
                yield SYSTEM_EVENT

    def _response_item(self, item: dict[str, Any], entry: dict[str, Any]) -> Iterator[Record]:
        said = item.get("content") or item.get("message")
        if item.get("role") == "assistant":
            yield from self._answer(text_of(said), _time(entry), "response_item", item.get("phase"))
        elif item.get("role") == "user":
            typed = [text for text in texts_of(said) if not _INJECTION.fullmatch(text.strip())]
            if typed and not self._has_event:
                self._held.append((text_of(typed), _time(entry)))
            else:
                yield REPEATED if typed else INJECTED
        elif item.get("type") in _CALLS:
            yield from self._release()
            self._call(item, _time(entry))
        elif item.get("type") in _RESULTS:
            result, failed = _outcome(self._unwrapped(item.get("output", item.get("result"))))
            yield self._session.returned(str(item.get("call_id") or ""), result, failed=failed)
        else:
            yield INJECTED if item.get("role") else SYSTEM_EVENT

    def _request(self, text: str, at: datetime | None) -> Record:
        self._latest.pop("assistant", None)
        if not (text := text.rpartition(_AFTER_EDITOR_CONTEXT)[2].strip()):
            return EMPTY
        request = self._session.asked(text, None, at)
        return INJECTED if self._is_subagent else request

    def _release(self) -> list[Record]:
        held, self._held = self._held, []
        self._lacks_events |= bool(held)
        return [self._request(text, at) for text, at in held]

    def _answer(self, text: str, at: datetime | None, form: str, phase: object) -> Iterator[Record]:
        yield from self._release()
        self._has_event &= phase == "commentary"
        text = without_elements(text, ("oai-mem-citation",))
        if self._is_twin("assistant", text, form):
            yield REPEATED
        else:
            yield self._session.answered(text, None, at) if text else EMPTY

    def _is_twin(self, role: str, text: str, form: str) -> bool:
        words, forms = self._latest.get(role, ("", set()))
        is_twin = text.strip() == words and form not in forms
        self._latest[role] = (text.strip(), {form, *forms} if is_twin else {form})
        return is_twin

    def _call(self, item: dict[str, Any], at: datetime | None) -> None:
        self._calls += 1
        match item:
            case {"name": str(tool)} | {"function": {"name": str(tool)}}:
                pass
            case _:
                tool = "shell"
        arguments = self._unwrapped(item.get("arguments") or item.get("input") or item.get("action"))
        self._session.called(str(item.get("call_id") or f"call-{self._calls}"), tool, arguments, at)

    def _unwrapped(self, value: object) -> object:
        """Arguments and some results are JSON inside a string."""
        if isinstance(value, str) and value.startswith("{"):
            with suppress(DamageError, LimitError):
                return parse_json(value.encode(), self._file.label)
        return value


def _time(entry: dict[str, Any]) -> datetime | None:
    stamp = checked(_Stamp, entry)
    return stamp.timestamp or stamp.created_at


def _outcome(output: object) -> tuple[str, bool]:
    """A call's result as text, and whether it failed. No one field says so."""
    match output:
        case {"output": str(text), "metadata": {"exit_code": code}} | {"stdout": str(text), "exitCode": code}:
            return text, bool(code)
        case {"content": content, "success": success}:
            return text_of(content), success is False
        case dict() if "text" not in output:
            return json.dumps(output, ensure_ascii=False), bool(output.get("isError"))
    text = text_of(output)
    code = _EXIT_CODE.search(text.partition("\nOutput:")[0])
    return text, int(code[1]) != 0 if code else text.startswith(_FAILURES)
