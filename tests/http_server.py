"""Reverie's server for tests: in this process as an `Api`, or as a real one."""

import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2
from fastapi.testclient import TestClient

from reverie.access import Tokens
from reverie.pool import MemoryPool
from reverie.server.app import Options, create_app

OWNER = "the-owners-secret"


class Api:
    """A caller. Paths are below /api, and further keywords go into the query."""

    def __init__(self, client, token=None, group="acme", pool=None):
        self.client, self.token, self.group, self.pool = client, token, group, pool

    def using(self, token, group=None):
        return Api(self.client, token, group or self.group, self.pool)

    def with_token(self, name, role="read", person=None):
        return self.using(Tokens(self.pool.database).create(self.group, name, role, person))

    def send(self, method, path, json=None, *, content=None, headers=None, **query):
        token = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return self.client.request(
            method,
            f"/api/{path}",
            params={"group_id": self.group, **query},
            json=json,
            content=content,
            headers=token | (headers or {}),
        )

    def get(self, path, **query):
        return self.send("GET", path, **query).raise_for_status().json()

    def items(self, path, **query):
        return self.get(path, **query)["items"]

    def post(self, path, json=None, **query):
        return self.send("POST", path, json, **query).raise_for_status().json()

    def finished(self, job):
        return eventually(
            lambda: (now := self.get(f"jobs/{job['id']}"))["state"] in ("done", "failed") and now
        )

    def tool(self, name, /, **arguments):
        """Calls an MCP tool, and returns the HTTP response."""
        return self.mcp("tools/call", name=name, arguments={"group_id": self.group, **arguments})

    def mcp(self, method, **params):
        token = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return self.client.post(
            "/mcp",
            json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params},
            headers={"Accept": "application/json, text/event-stream", **token},
        )


@contextmanager
def in_process(db, settings=None, **options):
    """Yields the owner. It binds no socket."""
    options = Options(**{"owner_secret": OWNER, "with_worker": False, **options})
    with (
        MemoryPool(db, settings=settings) as pool,
        TestClient(create_app(pool, options), base_url="http://localhost:8000") as client,
    ):
        yield Api(client, OWNER, pool=pool)


@contextmanager
def command(*arguments, **streams):
    with subprocess.Popen([sys.executable, "-m", "reverie", *arguments], text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(db, *arguments, **streams):
    """Yields the process, and the owner."""
    with command(
        "serve", "--db", db, "--port", "0", *arguments, stdout=subprocess.PIPE, **streams
    ) as process:
        address, _, token = process.stdout.readline().split()[-1].partition("/#token=")
        with httpx2.Client(base_url=address, timeout=60, trust_env=False) as client:
            yield process, Api(client, token)


def eventually(condition):
    deadline = time.monotonic() + 120  # only so that a fault fails the test and does not hang it
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
