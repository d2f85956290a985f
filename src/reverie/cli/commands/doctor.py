"""doctor."""

import sys

from typer import Exit

from reverie.cli.invocation import Invocation, command
from reverie.cli.page import Page

_MARKS = {"ok": ("✓", "green"), "off": ("–", "dim"), "warning": ("!", "yellow"), "failed": ("✗", "red")}


@command(takes_reader=False)
def doctor(call: Invocation) -> None:
    """Tries each configured part and says what to do about it. The exit status is 1 if one fails."""
    from reverie.doctor import Health, examine

    checks, page = examine(call.db, call.group), Page(sys.stdout)
    if call.as_json:
        page.json(checks)
    else:
        width = max(len(check.part) for check in checks)
        for check in checks:
            mark, colour = _MARKS[check.health]
            page.line(check.detail, lead=(f"{mark} {check.part:{width}}  ", colour))
    if any(check.health is Health.FAILED for check in checks):
        raise Exit(1)
