"""A JSON server on a free loopback port, which the mocks of outside services build on."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict  # names in lower case
    body: dict


@dataclass(frozen=True)
class Response:
    body: object  # sent as JSON, or as it is if bytes, or piece by piece if an iterator of bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


class JsonServer:
    """A context manager that records `requests` and answers each with `respond`."""

    def __init__(self):
        self.requests = []

    def respond(self, request):
        raise NotImplementedError

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        content = self.rfile.read(int(headers["content-length"]))
        is_form = "urlencoded" in headers.get("content-type", "")
        body = dict(parse_qsl(content.decode())) if is_form else json.loads(content or "{}")
        request = Request(self.path, headers, body)
        self.server.owner.requests.append(request)
        response = self.server.owner.respond(request)
        is_raw = isinstance(response.body, bytes | Iterator)
        payload = response.body if is_raw else json.dumps(response.body).encode()
        with suppress(ConnectionError):  # the client may have stopped waiting
            self.send_response(response.status)
            if isinstance(payload, bytes):
                self.send_header("Content-Length", str(len(payload)))
                payload = [payload]
            for name, value in {"Content-Type": "application/json", **response.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.writelines(payload)

    def log_message(self, *_):
        """Keeps the tests' output clean."""
