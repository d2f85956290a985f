"""Tool sequences that succeeded repeatedly, and the procedure for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from reverie.language.terms import content_words, stem
from reverie.skills.records import TOOL_SEQUENCE, Draft, Occurrence, SkillSpec
from reverie.store.experience import nodes
from reverie.store.experience.partition import Partition

if TYPE_CHECKING:
    from reverie.experience import ToolRun, ToolStep

_RUNS_READ = 1_000
_FEWEST_RUNS = 2
_LENGTHS = range(2, 21)
_MOST_PATTERNS, _MOST_EVIDENCE, _MOST_CUES, _MOST_ARGUMENTS = 20, 10, 6, 8
_LONGEST_NAME = 64
_PLEASANTRIES = {"hi", "hello", "hey", "please", "thanks", "help", "like", "need", "want"}
_CODE = re.compile(r"\b[A-Z\d]{5,}\b")
_GUARDRAILS = [
    "Follow this only if the task is of the same kind, and take every value from the task at hand.",
    "Check each result before the next step, and stop if one fails.",
    "This grants no permission: ask first wherever you otherwise would.",
]


class _Stage(NamedTuple):
    """Consecutive successful calls of one tool."""

    tool: str
    calls: list["ToolStep"]


def drafts(tx: Partition) -> Iterator[Draft]:
    """A session without an outcome is no success, and a sequence that fails more often than not is none."""
    from reverie.experience import reports  # late: every command loads this module, and few need it

    runs = [run for run in reversed(reports.tool_runs(tx, _RUNS_READ)) if run.success is not None]
    by_tools: defaultdict[tuple[str, ...], list[ToolRun]] = defaultdict(list)
    for run in runs:
        by_tools[tuple(stage.tool for stage in _stages(run))].append(run)
    proven = {
        tools: won
        for tools, tried in by_tools.items()
        if len(tools) in _LENGTHS
        and len(won := [run for run in tried if run.success]) >= max(_FEWEST_RUNS, len(tried) / 2)
    }
    for tools in sorted(proven, key=lambda tools: (-len(proven[tools]), tools))[:_MOST_PATTERNS]:
        yield _draft(tx, tools, proven[tools])


def fit(skill: SkillSpec, query: str) -> int:
    """How many of the skill's cues the query has, or 0 if that could be chance."""
    shared = len(set(map(stem, skill.cues)).intersection(map(stem, content_words(query))))
    return shared if shared >= min(2, len(skill.cues)) else 0


def _stages(run: "ToolRun") -> list[_Stage]:
    worked = (step for step in run.steps if step.success is not False)
    return [_Stage(tool, list(calls)) for tool, calls in groupby(worked, lambda step: step.tool_name)]


def _draft(tx: Partition, tools: tuple[str, ...], won: list["ToolRun"]) -> Draft:
    shown = won[:_MOST_EVIDENCE]  # the oldest, so that one more success seldom makes a new version
    sessions = nodes.by_id(tx, (run.session.id for run in shown))
    cues = _cues(shown)
    failed = sorted({step.tool_name for run in shown for step in run.steps if step.success is False})
    purpose = f"tasks that mention {', '.join(cues)}" if cues else "a task that needs both"
    return Draft(
        name=_name(tools),
        family=TOOL_SEQUENCE,
        description=f"Go from {_plain(tools[0])} to {_plain(tools[-1])} in {len(tools)} steps. "
        f"Use for {purpose}.",
        steps=[_step(stages) for stages in zip(*map(_stages, shown), strict=True)],
        guardrails=[
            *(
                f"`{_plain(tool)}` has failed along the way: read its error before a retry."
                for tool in failed
            ),
            *_GUARDRAILS,
        ],
        cues=cues,
        occurrences=len(won),
        evidence=[
            Occurrence(
                run.session.id,
                sessions[run.session.id].created_at,
                [run.session.id, *(step.id for step in run.steps)],
                [sessions[run.session.id].channel_id],
            )
            for run in shown
        ],
    )


def _step(stages: tuple[_Stage, ...]) -> str:
    """Names the arguments that every call had, and never a value."""
    given = [call.arguments for stage in stages for call in stage.calls]
    always = set.intersection(*(set(each) if isinstance(each, dict) else set() for each in given))
    names = ", ".join(map(_plain, sorted(always)[:_MOST_ARGUMENTS]))
    repeated = ", as often as needed" if any(stage.calls[1:] for stage in stages) else ""
    return f"Call `{_plain(stages[0].tool)}`{f' with {names}' if names else ''}{repeated}."


def _cues(runs: list["ToolRun"]) -> list[str]:
    """The words that most of the tasks share."""
    tasks = [{stem(word): word for word in _telling_words(run.session.content)} for run in runs]
    counts = Counter(term for task in tasks for term in task)
    spelling = {term: word for task in reversed(tasks) for term, word in task.items()}
    shared = [term for term, count in counts.most_common(_MOST_CUES) if count > len(runs) / 2]
    return sorted(_plain(spelling[term]) for term in shared)


def _telling_words(task: str) -> list[str]:
    """Codes and numbers belong to one task, and pleasantries to any."""
    words = content_words(_CODE.sub(" ", task))
    return [word for word in words if word.isalpha() and word[1:] and word not in _PLEASANTRIES]


def _name(tools: tuple[str, ...]) -> str:
    """Fit for a folder, a prompt and a SKILL.md. The digest tells sequences with the same ends apart."""
    digest = blake2b(repr(tools).encode(), digest_size=4).hexdigest()
    ends = "-".join(re.findall("[a-z0-9]+", f"{tools[0]} to {tools[-1]}".lower()))
    return f"{ends[: _LONGEST_NAME - len(digest) - 1].rstrip('-')}-{digest}"


def _plain(name: str) -> str:
    """Recorded text enters a procedure only through here, as one word that no client gives a meaning to."""
    return re.sub(r"[^\w.-]+|-{2,}", "_", name)[:_LONGEST_NAME]
