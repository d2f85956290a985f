"""The OpenAPI document, and a page made from it that needs no script and nothing from elsewhere."""

import json
from collections.abc import Iterator
from html import escape
from typing import Any

_Json = dict[str, Any]

# Two areas of the library use the same names, which Pydantic would tell apart by module.
_NAMES = {
    "reverie__access__": "Access",
    "reverie__store__chats__": "Chat",
    "reverie__graph__neighbourhood__": "Graph",
    "reverie__experience__records__": "Experience",
}


def polished(document: _Json) -> _Json:
    text = json.dumps(document)
    for module, area in _NAMES.items():
        text = text.replace(module, area)
    result: _Json = json.loads(text)
    for schema in result["components"]["schemas"].values():
        if "properties" in schema and schema.get("additionalProperties") is not False:  # not a request's
            schema["required"] = list(schema["properties"])  # a response leaves no field out
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"]["content"] = {"application/json": {"schema": _named("Problem")}}
            content = operation["responses"].get("200", {}).get("content", {})
            if stream := content.get("text/event-stream"):  # named, for clients that are typed from this
                data = stream["itemSchema"]["properties"]["data"]
                result["components"]["schemas"]["ChatEvent"] = {"anyOf": data["contentSchema"]["anyOf"]}
                data["contentSchema"] = _named("ChatEvent")
    result["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return {**result, "security": [{"token": []}, {}]}


def _named(schema: str) -> _Json:
    return {"$ref": f"#/components/schemas/{schema}"}


def page(document: _Json) -> str:
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="color-scheme" content="light dark">',
        '<meta name="viewport" content="width=device-width"><title>Reverie API</title><h1>Reverie API</h1>',
        f'<p>{escape(document["info"]["description"])} <a href="/openapi.json">OpenAPI document</a></p>',
    ]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            parts += _operation(f"{method.upper()} {path}", operation)
    parts.append("<h2>Types</h2>")
    for name, schema in document["components"]["schemas"].items():
        about = escape(schema.get("description", "")) or _type(schema)
        parts += [f'<h3 id="{name}">{name}</h3><p>{about}</p>']
        parts += _fields(schema.get("properties", {}), schema.get("required", []))
    return "\n".join(parts)


def _operation(heading: str, operation: _Json) -> Iterator[str]:
    yield f"<h2><code>{heading}</code></h2>"
    yield f"<p>{escape(operation.get('description') or operation['summary'])}</p>"
    parameters = operation.get("parameters", [])
    required = [each["name"] for each in parameters if each["required"]]
    yield from _fields({each["name"]: each["schema"] for each in parameters}, required)
    success = next(iter(operation["responses"].values()))
    for label, message in (("Takes", operation.get("requestBody", {})), ("Returns", success)):
        for media_type, content in message.get("content", {}).items():
            schema = _named("ChatEvent") if "itemSchema" in content else content.get("schema", {})
            yield f"<p>{label} {_type(schema)} ({media_type}).</p>"


def _fields(schemas: _Json, required: list[str]) -> Iterator[str]:
    yield "<ul>"
    for name, schema in schemas.items():
        note = "" if name in required else ", optional"
        yield f"<li><code>{name}</code>: {_type(schema)}{note}. {escape(schema.get('description', ''))}</li>"
    yield "</ul>"


def _type(schema: _Json) -> str:
    if name := schema.get("$ref", "").rpartition("/")[2]:
        return f'<a href="#{name}">{name}</a>'
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    return escape(" | ".join(schema.get("enum", [])) or schema.get("type", "data"))
