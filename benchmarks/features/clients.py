"""A user of each interface, and a chat model that replies at once. All servers are on loopback."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPResponse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmarks.features.history import LEAD
from benchmarks.load import serving
from reverie import Memory, Settings
from reverie.access import Tokens
from reverie.pool import MemoryPool

_REVERIE = [sys.executable, "-m", "reverie"]
_MCP = [*_REVERIE, "mcp", "--group", "default", "--db"]


class Api:
    """Keeps its connection, and sends a person's stored token."""

    def __init__(self, connection: HTTPConnection, token: str) -> None:
        self._connection = connection
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def get(self, path: str, **query: str) -> bytes:
        return self.send(path, None, **query).read()

    def post(self, path: str, **body: Any) -> bytes:
        return self.send(path, json.dumps(body).encode()).read()

    def upload(self, file: Path) -> None:
        """Waits for the job, which also sleeps."""
        job = json.load(self.send("imports", file.read_bytes(), filename=file.name))
        while job["state"] != "done":
            assert job["state"] != "failed", job
            time.sleep(0.005)
            job = json.loads(self.get(f"jobs/{job['id']}"))

    def send(self, path: str, body: bytes | None, **query: str) -> HTTPResponse:
        address = f"/api/{path}{'&' if '?' in path else '?'}{urlencode({'group_id': 'default', **query})}"
        self._connection.request("GET" if body is None else "POST", address, body, self._headers)
        response = self._connection.getresponse()
        assert response.status < 300, response.read()
        return response


@contextmanager
def library(store: Path, reader: str | None = None, **settings: str) -> Iterator[Memory]:
    with Memory(store, reader=reader, settings=Settings(**settings)) as memory:
        yield memory


@contextmanager
def cli(store: Path) -> Iterator[Callable[..., object]]:
    environment = os.environ | {"REVERIE_DB": str(store)}
    yield lambda *words: subprocess.run([*_REVERIE, *words], env=environment, check=True, capture_output=True)


@contextmanager
def http(store: Path, **settings: str) -> Iterator[Api]:
    with MemoryPool(store) as pool:
        token = Tokens(pool.database).create("default", f"benchmark-{time.time_ns()}", "review", LEAD)
    environment = os.environ | {name.upper(): value for name, value in settings.items()}
    with (
        serving(str(store), "--no-worker", environment=environment) as address,
        closing(HTTPConnection(address)) as connection,
    ):
        yield Api(connection, token)


@contextmanager
def mcp(store: Path) -> Iterator[Callable[..., object]]:
    program, *arguments = *_MCP, str(store), "--allow-forget"
    with _calling(StdioServerParameters(command=program, args=arguments, env=dict(os.environ))) as call:
        yield call


@contextmanager
def mcp_over_http(store: Path) -> Iterator[Callable[..., object]]:
    command = [*_MCP, store, "--http", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            with _calling(server.stderr.readline().split()[-1]) as call:
                yield call
        finally:
            server.terminate()


@contextmanager
def _calling(server: StdioServerParameters | str) -> Iterator[Callable[..., object]]:
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool: str, **given: Any) -> None:
            result = portal.call(client.call_tool, tool, given)
            assert not result.is_error, result.content

        yield call


@contextmanager
def chat_model() -> Iterator[dict[str, str]]:
    """The settings that lead to it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Completions) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"chat_base_url": f"http://127.0.0.1:{server.server_port}/v1", "chat_model": "stand-in"}
        server.shutdown()


class _Completions(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        streams = json.loads(self.rfile.read(int(self.headers["Content-Length"]))).get("stream")
        choice = {"delta": {"content": "Yes."}} if streams else {"message": {"content": '{"title": "Yes"}'}}
        reply = json.dumps({"choices": [choice | {"finish_reason": "stop"}]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {reply}\n\ndata: [DONE]\n\n" if streams else reply).encode())

    def log_message(self, *_: object) -> None:
        pass
