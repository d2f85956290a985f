"""Turns a typed function into a tool: its schemas, its checked arguments and its bounded result."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import mcp_types as types
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from reverie.errors import InputError
from reverie.experience import Agent
from reverie.memory import Memory
from reverie.serialise import jsonable

LONGEST_RESULT = 20_000  # characters; clients warn or cut at about 10,000 tokens

Id = Annotated[int, Field(ge=0, le=2**62)]
Limit = Annotated[int, Field(ge=1, le=50)]
Offset = Annotated[int, Field(ge=0, le=2**31)]

_SHRINKING = ((2_000, 50), (600, 25), (300, 10), (200, 5), (100, 2), (50, 1))  # longest text, longest list


class Effect(Enum):
    READS = auto()
    ADDS = auto()
    DESTROYS = auto()


class Caller(NamedTuple):
    """A tool's first argument. `name` is the client's, marked so that it cannot pass for a person's."""

    memory: Memory
    name: str

    @property
    def agent(self) -> Agent:
        return self.memory.agent.named(self.name)


class _Terse(GenerateJsonSchema):
    """A model pays for every word of a schema."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


@dataclass(frozen=True)
class Tool:
    function: Callable[..., object]
    effect: Effect

    @property
    def name(self) -> str:
        return self.function.__name__

    def described(self, *, asks_for_group: bool) -> types.Tool:
        schema = self._arguments.model_json_schema(schema_generator=_Terse)
        del schema["title"]
        if asks_for_group:
            schema["properties"]["group_id"] = {"type": "string", "description": "Whose memory."}
            schema["required"] = [*schema.get("required", ()), "group_id"]
        hints = types.ToolAnnotations(
            read_only_hint=self.effect is Effect.READS,
            destructive_hint=self.effect is Effect.DESTROYS,
            open_world_hint=False,
        )
        return types.Tool(
            name=self.name, description=inspect.getdoc(self.function), input_schema=schema, annotations=hints
        )

    def run(self, caller: Caller, arguments: Mapping[str, Any]) -> types.CallToolResult:
        try:
            checked = self._arguments.model_validate(arguments)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(
                f"The argument {str(fault['loc'][0])[:80]} is not valid ({fault['msg']}): "
                f"{self.name} takes {', '.join(self._arguments.model_fields) or 'none'}."
            ) from None
        result, text = _bounded(jsonable(self.function(caller, **dict(checked))))
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=result)

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        _, *own = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default) for each in own
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields)


def tool(effect: Effect) -> Callable[[Callable[..., object]], Tool]:
    return lambda function: Tool(function, effect)


def _bounded(whole: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """The result and its JSON. One that is too long keeps its shape, and says that it was cut."""
    result, limits = whole, iter(_SHRINKING)
    while len(text := json.dumps(result, ensure_ascii=False, separators=(",", ":"))) > LONGEST_RESULT:
        if not (limit := next(limits, None)):
            raise InputError("The result is too large to send: ask for less.")
        result = {**_cut(whole, *limit), "truncated": True}
    return result, text


def _cut(value: Any, characters: int, items: int) -> Any:
    match value:
        case str():
            return value[:characters]
        case list():
            return [_cut(item, characters, items) for item in value[:items]]
        case dict():
            return {key: _cut(item, characters, items) for key, item in value.items()}
    return value
