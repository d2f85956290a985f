"""One sleep's calls to the model: concurrent, within a budget, and given up when the server is no use."""

import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from reverie.errors import ModelError
from reverie.models.chat import ChatModel
from reverie.models.endpoint import ServerReportedError, UnavailableError
from reverie.store.verdicts import Verdict

_FAILURES_IN_A_ROW = 6

log = logging.getLogger("reverie")


class Call(NamedTuple):
    """`about` names the subject in the run's failures, so it holds no stored text."""

    about: str
    ask: Callable[[ChatModel], list[Verdict]]


class Outcome(NamedTuple):
    """No `verdicts` means that the call is still to be made. `failed` blames the call, not the server."""

    verdicts: list[Verdict]
    failed: bool = False


class Caller:
    def __init__(self, model: ChatModel, budget: int, failures: list[str]) -> None:
        self.left = budget
        self._model = model
        self._failures = failures
        self._in_a_row = 0
        self._stopped = threading.Event()
        self._lock = threading.Lock()

    @property
    def is_spent(self) -> bool:
        return not self.left or self._stopped.is_set()

    def make(self, calls: Sequence[Call]) -> list[Outcome]:
        """An outcome for each. The budget goes to the first ones."""
        afforded = calls[: self.left]
        self.left -= len(afforded)
        with ThreadPoolExecutor(self._model.concurrency) as pool:
            outcomes = list(pool.map(self._make, afforded))
        return outcomes + [Outcome([])] * (len(calls) - len(afforded))

    def _make(self, call: Call) -> Outcome:
        if self._stopped.is_set():
            return Outcome([])
        try:
            verdicts = call.ask(self._model)
        except UnavailableError as error:
            self._stopped.set()
            self._report("The chat model was not used further in this run.", error)
            return Outcome([])
        except ModelError as error:
            self._report(f"The chat model failed on {call.about}.", error)
            with self._lock:
                self._in_a_row += 1
                if self._in_a_row == _FAILURES_IN_A_ROW:
                    self._stopped.set()
                    self._failures.append(
                        "The chat model kept failing, so the rest waits for the next sleep."
                    )
            return Outcome([], failed=True)
        with self._lock:
            self._in_a_row = 0
        return Outcome(verdicts)

    def _report(self, what: str, error: ModelError) -> None:
        # Every reader sees a run's failures and `forget` leaves them, and a server may repeat the prompt.
        failure = f"{what} {error.unquoted if isinstance(error, ServerReportedError) else error}"
        with self._lock:
            if failure not in self._failures:
                self._failures.append(failure)
                log.warning("%s %s", what, error)
