"""Reads a streamed completion. A server that cannot stream sends the whole of it as one chunk."""

from collections.abc import Iterable, Iterator

from pydantic import AliasChoices, BaseModel, Field

_OPEN, _CLOSE = "<think>", "</think>"


class _Delta(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    delta: _Delta = Field(default=_Delta(), validation_alias=AliasChoices("delta", "message"))
    finish_reason: str | None = None


class Chunk(BaseModel):
    choices: list[_Choice] = []
    cloud_handoff: bool | None = None

    @property
    def text(self) -> str:
        return "".join(choice.delta.content or "" for choice in self.choices)

    @property
    def ran_out(self) -> bool:
        return any(choice.finish_reason == "length" for choice in self.choices)


def after_thinking(pieces: Iterable[str]) -> Iterator[str]:
    """The pieces without the reasoning that some models put first, however its tags are split."""
    rest, held = iter(pieces), ""
    for piece in rest:
        held = (held + piece).lstrip()
        if held.startswith(_OPEN) and _CLOSE in held:
            held = held.partition(_CLOSE)[2].lstrip()
        if not (_OPEN.startswith(held) or held.startswith(_OPEN)):
            yield held
            yield from filter(None, rest)
