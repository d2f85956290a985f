"""Asking and remembering through each interface, so that one test of a fault can try them all."""

import asyncio
import io
import json
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from http_server import in_process
from mcp import Client

from reverie import Memory, ReverieError
from reverie.cli import main
from reverie.mcp.server import build_server
from reverie.serialise import jsonable
from reverie.settings import DEFAULT_GROUP


class RefusedError(Exception):
    """Holds what the user is told."""


class Library:
    def __init__(self, db):
        self.db = db

    def ask(self, question):
        with self.memory() as memory:
            return jsonable(memory.recall(question))

    def remember(self, text):
        with self.memory() as memory:
            memory.remember(text)

    @contextmanager
    def memory(self):
        try:
            with Memory(self.db) as memory:
                yield memory
        except ReverieError as error:
            raise RefusedError(str(error)) from error


class CommandLine(Library):
    def ask(self, question):
        return self._run("ask", question)

    def remember(self, text):
        self._run("remember", text)

    def _run(self, *arguments):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            if main([*arguments, "--db", self.db, "--json"]):
                raise RefusedError(err.getvalue())
        return json.loads(out.getvalue())


class Http(Library):
    def ask(self, question):
        return self._post("recall", query=question)

    def remember(self, text):
        self._post("remember", text=text)

    def _post(self, path, **body):
        with self.memory(), in_process(self.db) as api:
            reply = api.send("POST", path, body, group_id=DEFAULT_GROUP)
        if reply.status_code == 503:
            raise RefusedError(reply.json()["detail"])
        return reply.raise_for_status().json()


class Mcp(Library):
    def ask(self, question):
        return self._call("recall", query=question)

    def remember(self, text):
        self._call("remember", text=text)

    def _call(self, tool, **arguments):
        async def call(memory):
            async with Client(build_server(lambda _: memory, group=DEFAULT_GROUP)) as client:
                return await client.call_tool(tool, arguments)

        with self.memory() as memory:
            result = asyncio.run(call(memory))
        if result.is_error:
            raise RefusedError(result.content[0].text)
        return result.structured_content


INTERFACES = [Library, CommandLine, Http, Mcp]
