"""Does spreading activation help, and does learning from outcomes?

    python -m benchmarks.experience DATA_FOLDER [multihop] [locomo] [agent-runs]

docs/experience.md has the method and the figures.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import corpora
from reverie import Memory

Run = dict[str, Any]  # in tau-bench's format
Asked = tuple[str, Collection[str]]  # a question, and the keys of its evidence

TRIALS = range(4)


def recall(
    memory: Memory, keys: Mapping[int, str], asked: Sequence[Asked], k: int, spread: bool
) -> list[float]:
    shares = []
    for question, evidence in asked:
        hits = memory.agent.search(question, k, spread=spread, learn=False).hits
        shares.append(sum(keys.get(hit.node.id) in evidence for hit in hits) / len(evidence))
    return shares


@contextmanager
def documents(folder: Path) -> Iterator[tuple[Memory, dict[int, str], list[Asked]]]:
    """A node for each paragraph. No edge is given: `add` makes them, from the titles that a text mentions."""
    data = json.loads(next((folder / "multihop").glob("*.json")).read_text("utf-8"))
    with Memory(":memory:") as memory:
        keys = {
            memory.agent.add(document["title"], document["text"], embed=False).id: key
            for key, document in data["corpus"].items()
        }
        memory.embed()
        yield memory, keys, [(text, data["qrels"][key]) for key, text in data["queries"].items()]


@contextmanager
def conversation(case: corpora.Case) -> Iterator[tuple[Memory, dict[int, str], list[Asked]]]:
    """A session for each of the conversation's, with an observation for each turn."""
    with Memory(":memory:") as memory:
        agent, keys = memory.agent, {}
        threads = dict.fromkeys(line["thread"] for line in case.messages)
        sessions = {thread: agent.start_session().id for thread in threads}
        for line in case.messages:
            turn = agent.add(
                line["author"],
                line["text"],
                type="observation",
                session=sessions[line["thread"]],
                embed=False,
            )
            keys[turn.id] = line["id"]
        memory.embed()
        yield memory, keys, [(asked.text, asked.evidence) for asked in case.questions if asked.evidence]


def multihop(folder: Path) -> None:
    with documents(folder) as store:
        compare("HotpotQA recall@5", recall(*store, 5, spread=False), recall(*store, 5, spread=True))


def locomo(folder: Path) -> None:
    plain, spreading = [], []
    for case in corpora.locomo(folder):
        with conversation(case) as store:
            plain += recall(*store, 10, spread=False)
            spreading += recall(*store, 10, spread=True)
    compare("LoCoMo recall@10", plain, spreading)


def compare(name: str, plain: list[float], spreading: list[float]) -> None:
    print(f"{name}, {len(plain)} questions: {mean(plain):.1%} without spreading, {mean(spreading):.1%} with")


def read_runs(folder: Path) -> list[Run]:
    with gzip.open(next((folder / "agent-runs").glob("*.json.gz"))) as file:
        return json.load(file)


def opening(run: Run) -> str:
    return next(message["content"] for message in run["traj"] if message["role"] == "user")


def tool_calls(run: Run) -> Iterator[tuple[str, Any, str]]:
    pending = {}
    for message in run["traj"]:
        pending |= {call["id"]: call["function"] for call in message.get("tool_calls") or ()}
        if message["role"] == "tool":
            function = pending[message["tool_call_id"]]
            yield function["name"], json.loads(function["arguments"]), message["content"]


@contextmanager
def recorded(runs: Sequence[Run], *, learn: bool) -> Iterator[tuple[Memory, dict[int, Run]]]:
    """A session for each run: what the user said, the tool calls and the outcome, but no task id."""
    with Memory(":memory:") as memory:
        agent, by_session = memory.agent, {}
        for run in runs:
            session = agent.start_session(description=opening(run)).id
            for said in [message for message in run["traj"] if message["role"] == "user"][1:]:
                agent.add("User", said["content"], type="observation", session=session, embed=False)
            for name, arguments, result in tool_calls(run):
                agent.log_action(session, name, arguments, result, success=not result.startswith("Error"))
            agent.end_session(session, success=run["reward"] == 1, learn=learn)
            by_session[session] = run
        memory.embed()
        yield memory, by_session


def first_hits(memory: Memory, by_session: dict[int, Run], asked: Sequence[Run], reward: int) -> Counter[str]:
    """Over the tasks that have a recorded run with this reward."""
    possible = {run["task_id"] for run in by_session.values() if run["reward"] == reward}
    intent = None if reward else "past_failures"
    verdicts = Counter[str]()
    for run in (run for run in asked if run["task_id"] in possible):
        hits = memory.agent.search(opening(run), 1, intent=intent, learn=False).hits
        found = by_session[hits[0].node.session_id or hits[0].node.id] if hits else None
        if not found or found["task_id"] != run["task_id"]:
            verdicts["another task"] += 1
        else:
            verdicts["right" if found["reward"] == reward else "wrong outcome"] += 1
    return verdicts


def agent_runs(folder: Path) -> None:
    runs, tallies = read_runs(folder), defaultdict(Counter[str])
    for learn in (False, True):
        for trial in TRIALS:
            asked = [run for run in runs if run["trial"] == trial]
            with recorded([run for run in runs if run["trial"] != trial], learn=learn) as store:
                for wanted, reward in (("successful", 1), ("failed", 0)):
                    verdicts = first_hits(*store, asked, reward)
                    tallies["each trial in turn", wanted, learn] += verdicts
                    if trial == TRIALS[-1]:
                        tallies["fourth trial", wanted, learn] += verdicts
    for (asking, wanted, learn), verdicts in sorted(tallies.items()):
        print(
            f"{asking}, a {wanted} run first, learning {'on' if learn else 'off'}: "
            f"{verdicts['right']} of {verdicts.total()}; "
            f"{verdicts['another task']} of another task, {verdicts['wrong outcome']} with the wrong outcome"
        )


MEASURES = {"multihop": multihop, "locomo": locomo, "agent-runs": agent_runs}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("measures", nargs="*", help=f"of {', '.join(MEASURES)}; by default all")
    arguments = parser.parse_args()
    for measure in arguments.measures or MEASURES:
        MEASURES[measure](arguments.folder)
