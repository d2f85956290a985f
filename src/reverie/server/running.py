"""Runs the application until it is told to stop."""

import logging
import os
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from reverie.errors import InputError

_GRACE_SECONDS = 20
_LAST_SECONDS = 5

log = logging.getLogger("reverie")


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        exit_soon()
        super().handle_exit(sig, frame)


def exit_soon() -> None:
    """Ends the process if it has not stopped in time, as no thread that waits for a model can be cancelled.

    Every write that was acknowledged is on disk already, and unfinished work is taken up again.
    """

    def leave() -> None:
        log.warning("Stopped without waiting longer for the work in hand: nothing that was stored is lost.")
        os._exit(0)

    timer = threading.Timer(_GRACE_SECONDS + _LAST_SECONDS, leave)
    timer.daemon = True
    timer.start()


def run(app: ASGIApp, host: str, port: int, on_listening: Callable[[str], None]) -> None:
    """Port 0 takes any that is free. On SIGTERM or Ctrl-C, requests in hand are answered first."""
    is_v6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Port {port} of {host} cannot be used ({error.strerror}): choose another with --port."
        ) from error
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # it would hold questions
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises it again once it has stopped
    with listener, suppress(KeyboardInterrupt):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply would wait 40 ms
        on_listening(f"http://{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]}")
        _Server(config).run([listener])
