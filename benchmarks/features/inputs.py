"""What each timed call is given. Whatever has to exist first is made here, before the clock starts."""

import random
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.corpora import chat_volume, write_lines
from benchmarks.experience import opening, read_runs, tool_calls
from benchmarks.features.history import LEAD, MESSAGES_FOR_EACH_PROJECT, system
from benchmarks.load import questions_in
from reverie import Memory

SMALL_FILE = 20  # messages

_ASKED_FROM = 20_000
_UNUSED_PROJECT = 10_000


class Samples:
    """Read once, so that every size and interface meets the same ones."""

    def __init__(self, data: Path) -> None:
        self.chat = list(islice(chat_volume(data), _ASKED_FROM))
        self.questions = questions_in(self.chat)
        runs = read_runs(data)
        self.requests = [opening(run) for run in runs]
        self.calls = [call for run in runs for call in tool_calls(run)]


class Inputs:
    _fresh = count(_UNUSED_PROJECT)  # shared, so that no store gains from what was read for another

    def __init__(self, samples: Samples, memory: Memory, size: int, store: Path) -> None:
        self._samples, self._memory, self._store = samples, memory, store
        self._projects = size // MESSAGES_FOR_EACH_PROJECT
        self._chat = cycle(samples.chat)
        self._session = memory.agent.start_session().id

    def settle(self) -> None:
        """So that no call pays for the work that another interface left waiting, such as a scrub."""
        self._memory.embed()
        self._memory.sleep()

    def nothing(self, _: int) -> None:
        return None

    def question(self, turn: int) -> str:
        return self._samples.questions[turn % len(self._samples.questions)]

    def system(self, turn: int) -> str:
        return system(random.Random(turn).randrange(self._projects))

    def question_of_fact(self, turn: int) -> str:
        form = ("Who owns the {}?", "What does the {} depend on?", "Why did we move the {} to Postgres?")
        return form[turn % len(form)].format(self.system(turn))

    def new_system(self, _: int) -> str:
        return f"the {system(next(self._fresh))}"

    def note(self, _: int) -> str:
        return f"Seen again: {next(self._chat)['text']}"

    def waiting_message(self, turn: int, author: str = LEAD) -> str:
        """Returns its source id. It holds two facts, and is all that waits for sleep."""
        self._memory.sleep()
        key = f"note-{next(self._fresh)}"
        thing = self.new_system(turn)
        text = f"{LEAD} owns {thing} now. We decided to move {thing} to Postgres."
        self._memory.remember(text, author=author, thread=key, source_id=key)
        return key

    def newcomers_message(self, turn: int) -> str:
        return self.waiting_message(turn, f"newcomer{next(self._fresh)}")

    def known_message(self, turn: int) -> str:
        key = self.waiting_message(turn)
        self._memory.sleep()
        return key

    def small_file(self, _: int) -> Path:
        channel = f"file-{next(self._fresh)}"
        lines = (line | {"channel": channel} for line in islice(self._chat, SMALL_FILE))
        return write_lines(self._store.with_name(f"{channel}.jsonl"), lines)

    def target(self, _: int) -> Path:
        path = self._store.with_name("export.jsonl")
        path.unlink(missing_ok=True)
        return path

    def request(self, turn: int) -> str:
        return self._samples.requests[turn % len(self._samples.requests)]

    def action(self, turn: int) -> tuple[int, dict[str, object]]:
        call = self._samples.calls[turn % len(self._samples.calls)]
        return self._session, dict(zip(("tool_name", "arguments", "result"), call, strict=True))

    def opened_chat(self, turn: int) -> tuple[int, str]:
        with Memory(self._store, reader=LEAD) as own:
            return own.chat.start().id, self.question_of_fact(turn)
