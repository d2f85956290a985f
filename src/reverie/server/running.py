"""Runs the application until it is told to stop."""

import logging
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from reverie.listening import listen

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
    listener, address = listen(host, port)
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
        on_listening(address)
        _Server(config).run([listener])
