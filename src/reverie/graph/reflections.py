"""Patterns across episodes, read from periods, so that each is cited and as visible as its evidence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.records import Reflection


def reflect(view: GraphView, periods: Iterable[Period]) -> list[Reflection]:
    """The most recent first."""
    series = defaultdict(list)
    for period in periods:
        for kind, key in _series_of(period):
            series[kind, key].append(period)
    found = []
    for (kind, _), run in sorted(series.items(), key=lambda entry: -entry[1][-1].start):
        if text := _pattern(kind, run):
            evidence = view.cite([period.claims[0] for period in run])
            if len({citation.episode_id for citation in evidence}) > 1:
                found.append(Reflection(kind, text, evidence))
    return found


def _series_of(period: Period) -> Iterator[tuple[str, str]]:
    if period.predicate == "blocks":
        yield "recurring_blocker", period.subject.key
        yield "often_blocked", period.object.key
    elif period.predicate == "due":
        yield "slipping_deadline", period.subject.key
    elif period.predicate in ("owns", "assigned_to"):
        yield "changing_hands", (period.object if period.predicate == "owns" else period.subject).key


def _pattern(kind: str, run: list[Period]) -> str | None:
    first = run[0]
    subjects, objects = [period.subject.name for period in run], [period.object.name for period in run]
    if kind == "recurring_blocker" and len(run) > 1:
        return f"{first.subject.name} has blocked work {len(run)} times: {', '.join(dict.fromkeys(objects))}."
    if kind == "often_blocked" and len(set(subjects)) > 1:
        return (
            f"{first.object.name} has been blocked {len(run)} times, by {', '.join(dict.fromkeys(subjects))}."
        )
    if kind == "slipping_deadline" and len(run) > 2 and objects == sorted(set(objects)):
        return (
            f"The deadline of {first.subject.name} has slipped {len(run) - 1} times: {' → '.join(objects)}."
        )
    if kind == "changing_hands" and len(run) > 2:
        thing, holders = (objects[0], subjects) if first.predicate == "owns" else (subjects[0], objects)
        return f"{thing} has changed hands {len(run) - 1} times: {' → '.join(holders)}."
    return None
