"""Agents' experience."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from reverie.cli.page import Page, counted, dotted
from reverie.experience import ExperienceSearch, ExperienceStats, Node, ReasoningChain
from reverie.language.text import shortened

_LONGEST_DETAIL = 200


def found(page: Page, search: ExperienceSearch) -> None:
    if search.notice:
        page.warning(search.notice)
    page.hint(f"Intent: {search.intent}" if search.hits else "No experience matches.")
    for hit in search.hits:
        page.gap()
        _node(page, hit.node)
        axes = ", ".join(f"{axis} {value:.2f}" for axis, value in asdict(hit.resonance).items())
        page.line(
            (dotted(f"{hit.score:.2f}: {axes}", "superseded" if hit.superseded else None), "dim"), lead="  "
        )


def nodes(page: Page, listed: Sequence[Node]) -> None:
    for node in listed:
        _node(page, node)


def chains(page: Page, listed: Sequence[ReasoningChain]) -> None:
    for chain in listed:
        page.gap()
        _node(page, chain.decision)
        rows = [
            *(("Rejected", other) for other in chain.decision.properties.get("alternatives", ())),
            *(("Rested on", node.title) for node in chain.context),
            *(("Rested on", entity.name) for entity in chain.entities),
            *(
                ("Succeeded" if node.properties["success"] else "Failed", node.title)
                for node in chain.outcomes
            ),
            *(("Lesson", node.title) for node in chain.lessons),
        ]
        page.pairs(rows, indent="  ")


def stats(page: Page, totals: ExperienceStats) -> None:
    page.pairs(
        [
            ("Nodes", f"{totals.nodes:,}, {totals.dormant:,} of them dormant"),
            ("Edges", f"{totals.edges:,}, {totals.learned_edges:,} of them learned"),
            ("Types", _tally(totals.by_type)),
            ("Levels", _tally(totals.by_level)),
            ("Pending", counted(totals.pending_vectors, "vector") if totals.pending_vectors else None),
        ]
    )


def _node(page: Page, node: Node) -> None:
    about = dotted(
        f"{node.type} {node.id}",
        node.author,
        page.minute(node.created_at),
        counted(node.successes, "success", "successes") if node.successes else None,
        counted(node.failures, "failure") if node.failures else None,
        "dormant" if node.dormant else None,
    )
    page.line((node.title, "bold"), (f"  {about}", "dim"), hang="  ")
    details = (node.properties.get("rationale"), node.properties.get("arguments"), node.content)
    for detail in (str(each) for each in details if each and each != node.title):
        page.line(shortened(detail, _LONGEST_DETAIL), lead="  ")


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
