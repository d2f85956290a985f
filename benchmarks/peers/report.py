"""The comparison as a Markdown table and as a chart."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

MESSAGES = 20_000

# The background is the page's, so each colour must read on white and on black.
_OURS, _THEIRS, _TEXT = "#8b5cf6", "#8b949e80", "#737d88"
_STYLE = {"font.size": 10.5, "text.color": _TEXT, "ytick.labelcolor": _TEXT, "svg.hashsalt": "peers"}
_FOOTNOTE = (
    "No LLM, and the same embedding model for all. Reverie's recall is cross-validated: "
    "scored on conversations left out of its ranker's fit."
)


class Figures(NamedTuple):
    system: str
    recall_at_5: float
    recall_at_10: float
    search_p50: float
    search_p95: float
    import_rate: float
    cold_start: float
    install_size: float


class Column(NamedTuple):
    title: str
    form: str
    better: str


_COLUMNS = {
    "recall_at_5": Column("LoCoMo recall@5", "{:.1f}%", "higher"),
    "recall_at_10": Column("LoCoMo recall@10", "{:.1f}%", "higher"),
    "search_p50": Column(f"Search p50, {MESSAGES:,} messages", "{:,.0f} ms", "lower"),
    "search_p95": Column(f"Search p95, {MESSAGES:,} messages", "{:,.0f} ms", "lower"),
    "import_rate": Column("Messages imported a second", "{:,.0f}", "higher"),
    "cold_start": Column("Cold start", "{:.2f} s", "lower"),
    "install_size": Column("Install", "{:.0f} MB", "lower"),
}
_CHARTED = [field for field in _COLUMNS if field != "recall_at_5"]


def table(figures: Sequence[Figures]) -> str:
    rows = [["Measure", *(each.system for each in figures)]]
    rows += [
        [column.title, *(column.form.format(getattr(each, field)) for each in figures)]
        for field, column in _COLUMNS.items()
    ]
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, "|---" * len(rows[0]) + "|", *body])


def draw(figures: Sequence[Figures], file: Path) -> None:
    """The first system is the one that stands out."""
    with matplotlib.rc_context(_STYLE):
        chart = Figure(figsize=(10, 4.4), layout="constrained")
        chart.get_layout_engine().set(hspace=0.12)
        for axes, field in zip(chart.subplots(2, 3, sharey=True).flat, _CHARTED, strict=True):
            _bars(axes, _COLUMNS[field], {each.system: getattr(each, field) for each in figures})
        chart.supxlabel(_FOOTNOTE, fontsize=9)
        chart.savefig(file, transparent=True, metadata={"Date": None})


def _bars(axes: Axes, column: Column, values: dict[str, float]) -> None:
    colours = [_OURS, *[_THEIRS] * (len(values) - 1)]
    bars = axes.barh(list(values), list(values.values()), height=0.68, color=colours)
    ours, *_ = axes.bar_label(bars, fmt=column.form, padding=4)
    ours.set(color=_OURS, fontweight="bold")
    axes.set_title(column.title, loc="left", fontsize=11, fontweight="bold", pad=16)
    axes.text(0, 1.02, f"{column.better} is better", transform=axes.transAxes, fontsize=9)
    axes.set(xticks=[], xlim=(0, 1.6 * max(values.values())), ylim=(len(values) - 0.5, -0.5), frame_on=False)
    axes.tick_params(length=0)
