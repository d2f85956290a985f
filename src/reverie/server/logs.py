"""Logs as JSON lines. An exception's message may quote a user, so only its type and place are written."""

import json
import logging
import traceback
from datetime import UTC, datetime

from reverie.models.endpoint import ServerReportedError

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message"}


def log_as_json(*, verbose: bool) -> None:
    """To standard error. Without `verbose`, only warnings and errors."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    own = logging.getLogger("reverie")
    own.handlers.clear()
    own.setLevel(logging.INFO if verbose else logging.WARNING)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        is_own = record.name == "reverie"
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            # Another library's message may be filled in from a request.
            "event": _event(record) if is_own else f"{record.name}.{record.funcName}:{record.lineno}",
            **{name: value for name, value in vars(record).items() if is_own and name not in _STANDARD},
        }
        if error := record.exc_info and record.exc_info[1]:
            line["error"] = type(error).__name__
            line["stack"] = [f"{at.filename}:{at.lineno}" for at in traceback.extract_tb(error.__traceback__)]
        return json.dumps(line, default=str)


def _event(record: logging.LogRecord) -> str:
    """A model's server may repeat the text that it was sent."""
    given = tuple(
        each.unquoted if isinstance(each, ServerReportedError) else each for each in record.args or ()
    )
    return str(record.msg) % given if given else str(record.msg)
