"""Bytes to JSON values, and JSON values to checked records."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from reverie.errors import LimitError
from reverie.language.nesting import is_deeper_than
from reverie.sources import limits
from reverie.sources.files import NOT_UTF8
from reverie.sources.reader import DamageError

# Escaped backslashes and whole surrogate pairs are matched so that the search never starts inside one.
_ESCAPE = re.compile(
    rb"\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?P<lone>ud[89a-f][0-9a-f]{2})|(?P<nul>u0000))",
    re.IGNORECASE,
)
_SUSPECT_ESCAPE = re.compile(rb"\\u(?:[dD][89a-fA-F]|0000)")
_DECODER = json.JSONDecoder()


class Shape(BaseModel):
    """The fields that are read from a JSON object. Others are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class LooseShape(Shape):
    """For exporters that write an absent value as null or as an empty string."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: item for key, item in value.items() if item is not None and item != ""}
        return value


ShapeT = TypeVar("ShapeT", bound=Shape)


def parse_json(content: bytes, label: str) -> Any:
    """The value in `content`, whose strings hold no NUL and no lone surrogate."""
    try:
        value = _DECODER.decode(storable_escapes(content).decode().removeprefix("\N{BYTE ORDER MARK}"))
    except UnicodeDecodeError as error:
        raise DamageError(NOT_UTF8) from error
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        cause = "more follows the value, with no line feed between" if cause == "Extra data" else cause
        place = f" in line {error.lineno}" if error.lineno > 1 else ""
        raise DamageError(f"is not valid JSON ({cause}{place}): correct it or export it again") from error
    except ValueError as error:
        raise DamageError("holds a number with too many digits: put it in quotes") from error
    except RecursionError as error:
        raise too_deep(label) from error
    could_be_too_deep = content.count(b"{") + content.count(b"[") > limits.DEEPEST_NESTING
    if could_be_too_deep and is_deeper_than(value, limits.DEEPEST_NESTING):
        raise too_deep(label)
    return value


def checked(shape: type[ShapeT], value: object) -> ShapeT:
    """`value` as a `shape`. The error names the field at fault and never its value, which is unredacted."""
    if not isinstance(value, dict):
        raise DamageError("is not a JSON object: correct it or remove it")
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        if fault["type"] == "missing":
            raise DamageError(f'has no "{field}": add that field') from None
        expectation = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
        expectation = "should be an object" if fault["type"] == "model_type" else expectation
        raise DamageError(f'has an unusable "{field}": it {expectation}') from None


def storable_escapes(content: bytes) -> bytes:
    """JSON without the escapes of NUL and of lone surrogates."""
    return _ESCAPE.sub(_storable, content) if _SUSPECT_ESCAPE.search(content) else content


def _storable(escape: re.Match[bytes]) -> bytes:
    if escape["lone"]:
        return rb"\ufffd"
    return b"" if escape["nul"] else escape[0]


def too_deep(label: str) -> LimitError:
    return LimitError(
        f"{label} nests JSON more than {limits.DEEPEST_NESTING} levels deep: remove the record that does."
    )
