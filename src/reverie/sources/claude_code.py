"""Claude Code's session transcripts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import ConfigDict
from pydantic.alias_generators import to_camel

from reverie.incoming import Person, Record, ToolCall
from reverie.language import recalled
from reverie.sources.agents import INJECTED, Session, has_line, text_of, transcript
from reverie.sources.files import File
from reverie.sources.parsing import LooseShape, checked
from reverie.sources.reader import EMPTY, REPEATED, SYSTEM_EVENT, Options, Reader, each_file
from reverie.sources.tags import without_elements
from reverie.sources.times import Time

_CLAUDE = Person("assistant", "Claude")
_OWN_FIELD = re.compile(rb'"(?:sessionId|parentUuid|leafUuid|isSnapshotUpdate|snapshot)"\s*:')
_OWN_TYPE = re.compile(
    rb'"(?:parentUuid"\s*:|type"\s*:\s*"(?:user|assistant|summary|queue-operation|file-history-snapshot)")'
)
_WRAPPERS = (
    *("system-reminder", "task-notification", "user-prompt-submit-hook", "teammate-message"),
    *(f"command-{part}" for part in ("name", "message", "args", "contents")),
    *(f"local-command-{part}" for part in ("stdout", "stderr", "caveat")),
    *(f"bash-{part}" for part in ("input", "stdout", "stderr")),
    *(f"ide_{part}" for part in ("opened_file", "selection", "diagnostics")),
)
_NOTICES = (
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
)
_OWN_TOOLS = "mcp__reverie__"
_TYPED = ("human", "user", "cli")


class _Block(LooseShape):
    type: str = "text"
    text: Any = None
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: Any = None
    is_error: bool = False


class _Body(LooseShape):
    model: str = ""
    content: Any = None


class _Origin(LooseShape):
    kind: str = "human"


class _Line(LooseShape):
    model_config = ConfigDict(alias_generator=to_camel)

    type: str
    message: _Body
    uuid: str | None = None
    timestamp: Time = None
    session_id: str = ""
    agent_id: str = ""
    cwd: str = ""
    origin: _Origin | None = None
    is_meta: bool = False
    is_sidechain: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False


def claims(file: File, head: bytes) -> bool:
    return has_line(file, head, _OWN_FIELD, _OWN_TYPE)


def reader(files: Sequence[File], options: Options) -> Reader:
    def records() -> Iterator[Record]:
        seen: set[tuple[str, datetime | None]] = set()  # a resumed session starts with a copy of the last
        return each_file(files, lambda file: _Transcript(file, seen).records())

    return Reader("claude-code", records)


class _Transcript:
    def __init__(self, file: File, seen: set[tuple[str, datetime | None]]) -> None:
        self._file = file
        self._seen = seen
        self._sessions: dict[tuple[str, str], Session] = {}

    def records(self) -> Iterator[Record]:
        yield from transcript(self._file, self._read)
        for session in self._sessions.values():
            yield from session.unanswered()

    def _read(self, entry: dict[str, Any]) -> Iterator[Record]:
        match entry:
            case {"type": "user" | "assistant"}:
                line = checked(_Line, entry)
            # What was typed while the agent was busy.
            case {"attachment": {"type": "queued_command", "commandMode": "prompt", **queued}}:
                said = {"type": "user", "message": {"content": queued.get("prompt")}}
                line = checked(_Line, {**entry, **said, "origin": queued.get("origin")})
            case {"attachment": {"type": "hook_additional_context", "content": added}} if (
                recalled.PREAMBLE in text_of(added)
            ):
                line = checked(_Line, {**entry, "message": {}})
                yield self._session(line).given(text_of(added), line.uuid, line.timestamp)
                return
            case _:
                yield SYSTEM_EVENT
                return
        if line.uuid and (line.uuid, line.timestamp) in self._seen:
            yield REPEATED
            return
        self._seen.add((line.uuid or "", line.timestamp))
        session = self._session(line)
        content = line.message.content
        blocks = [
            checked(_Block, block if isinstance(block, dict) else {"text": block})
            for block in (content if isinstance(content, list) else [content])
        ]
        tools = [block for block in blocks if block.type in ("tool_use", "tool_result")]
        text = text_of([block.text for block in blocks if block.type == "text"]).strip()
        if text or not tools:
            yield _said(session, line, text)
        for number, block in enumerate(tools):
            if block.type == "tool_use":
                session.called(block.id or f"{line.uuid}/{number}", block.name, block.input, line.timestamp)
            else:
                yield from _returned(session, line, block)

    def _session(self, line: _Line) -> Session:
        """A subagent shares its parent's channel, but has requests of its own."""
        key = (line.session_id or self._file.stem, _subagent(line))
        if key not in self._sessions:
            self._sessions[key] = Session("claude-code", _CLAUDE, key[0], line.cwd)
        return self._sessions[key]


def _subagent(line: _Line) -> str:
    return (line.agent_id or "subagent") if line.is_sidechain else ""


def _returned(session: Session, line: _Line, block: _Block) -> Iterator[Record]:
    """What Reverie's own tools returned is not stored again, where it would outlive `forget`."""
    call = session.returned(block.tool_use_id, text_of(block.content), failed=block.is_error)
    if isinstance(call, ToolCall) and call.tool.startswith(_OWN_TOOLS) and not call.failed:
        yield session.given(call.result, call.source_id, line.timestamp, _subagent(line))
        call = replace(call, result=recalled.LEFT_OUT)
    yield call


def _said(session: Session, line: _Line, text: str) -> Record:
    if not text:
        return EMPTY
    if line.type == "assistant":
        if line.is_api_error_message or line.message.model == "<synthetic>":
            return SYSTEM_EVENT
        return session.answered(text, line.uuid, line.timestamp, _subagent(line))
    text = without_elements(text, _WRAPPERS)
    is_typed = line.origin is None or line.origin.kind in _TYPED
    if not text or not is_typed or line.is_meta or line.is_compact_summary or text.startswith(_NOTICES):
        return INJECTED
    request = session.asked(text, line.uuid, line.timestamp)
    return INJECTED if line.is_sidechain else request
