# /// script
# requires-python = ">=3.11"
# dependencies = ["arcadedb-embedded==26.10.2.post1"]
# ///
"""Runs ArcadeDB's Bolt server in the current folder, with two empty databases.

Usage: bolt_server.py PORT
"""

import socket
import sys
import threading

from arcadedb_embedded import create_server

with socket.create_server(("127.0.0.1", 0)) as unused:
    http_port = unused.getsockname()[1]

config = {
    "host": "127.0.0.1",
    "http_port": http_port,
    "bolt_port": int(sys.argv[1]),
    "server_plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
    "support_autoRegister": False,
    "serverMetrics": False,
}
with create_server("data", root_password="testtest", config=config) as server:
    for name in ("first", "second"):
        server.create_database(name)
    print("\nready", flush=True)
    threading.Event().wait()
