"""skills, and its subcommands."""

from typing import Annotated

from typer import Argument, Option, Typer

from reverie.cli.invocation import Invocation, command
from reverie.cli.options import By, Id
from reverie.cli.views import skills as views

app = Typer()


@app.command()
@command()
def patterns(call: Invocation) -> None:
    """List the recall workflows and tool sequences that succeeded repeatedly."""
    call.show(call.memory.skills.patterns(), views.patterns, if_empty="Nothing has succeeded twice yet.")


@app.command()
@command()
def detect(call: Invocation) -> None:
    """Propose a skill for each pattern whose procedure is new."""
    call.show(call.memory.skills.detect(), views.proposed, if_empty="There is nothing new to propose.")


@app.command("list")
@command()
def list_(
    call: Invocation,
    status: Annotated[str | None, Option(metavar="NAME", help="candidate, approved or rejected.")] = None,
) -> None:
    """List every version of every skill, with its id."""
    found = call.memory.skills.versions(status)
    call.show(found, views.headlines, if_empty="There are none: `reverie skills detect` proposes them.")


@app.command()
@command()
def show(call: Invocation, skill: Annotated[str, Argument(metavar="ID_OR_NAME")]) -> None:
    """Show a skill's steps, guardrails and evidence."""
    call.show(call.memory.skills.get(int(skill) if skill.isdecimal() else skill), views.skill)


@app.command()
@command()
def approve(call: Invocation, skill_id: Id, author: By = None) -> None:
    """Let agents use this version."""
    call.show(call.memory.skills.review(skill_id, "approved", reviewer=author), views.headline)


@app.command()
@command()
def reject(call: Invocation, skill_id: Id, author: By = None) -> None:
    """Keep this version from agents, and from being proposed again."""
    call.show(call.memory.skills.review(skill_id, "rejected", reviewer=author), views.headline)


@app.command()
@command()
def reset(call: Invocation, skill_id: Id) -> None:
    """Make this version a candidate again."""
    call.show(call.memory.skills.review(skill_id, "candidate"), views.headline)


@app.command()
@command()
def export(call: Invocation, folder: Annotated[str, Argument(metavar="FOLDER")]) -> None:
    """Write each approved skill to FOLDER/NAME/SKILL.md."""
    files = [str(file) for file in call.memory.skills.export(folder)]
    call.show(files, views.exported, if_empty="No skill is approved, so nothing was written.")
