"""correct, and its subcommands."""

from typing import Annotated

from typer import Argument, Option, Typer

from reverie.cli.invocation import Invocation, command
from reverie.cli.options import By, Id
from reverie.cli.views import facts

Note = Annotated[str | None, Option(metavar="TEXT", help="Why, for the history.")]
Name = Annotated[str, Argument(metavar="NAME")]
Instead = Annotated[str | None, Option(metavar="NAME", help="What it should be.")]

app = Typer()


@app.command()
@command()
def reject(call: Invocation, fact_id: Id, note: Note = None, author: By = None) -> None:
    """Say that a fact was never true.

    What it displaced holds again. `reverie facts` gives the ids.
    """
    call.show(call.memory.graph.reject(fact_id, note=note, author=author), facts.correction)


@app.command()
@command()
def edit(
    call: Invocation,
    fact_id: Id,
    subject: Instead = None,
    object_: Annotated[str | None, Option("--object", metavar="NAME", help="What it should be.")] = None,
    valid_at: Annotated[str | None, Option(metavar="DATE", help="When it really started.")] = None,
    note: Note = None,
    author: By = None,
) -> None:
    """Change a fact's subject, object or start."""
    made = call.memory.graph.edit(
        fact_id, subject=subject, object=object_, valid_at=valid_at, note=note, author=author
    )
    call.show(made, facts.correction)


@app.command()
@command()
def annotate(
    call: Invocation, fact_id: Id, note: Annotated[list[str], Argument(metavar="NOTE")], author: By = None
) -> None:
    """Attach a note to a fact."""
    call.show(call.memory.graph.annotate(fact_id, " ".join(note), author=author), facts.correction)


@app.command()
@command()
def merge(
    call: Invocation, name: Name, into: Annotated[str, Argument(metavar="INTO")], author: By = None
) -> None:
    """Say that two names mean one person or thing."""
    call.show(call.memory.graph.merge(name, into, author=author), facts.correction)


@app.command()
@command()
def split(call: Invocation, name: Name, author: By = None) -> None:
    """Say that a name means someone or something else."""
    call.show(call.memory.graph.split(name, author=author), facts.correction)


@app.command()
@command()
def pending(call: Invocation) -> None:
    """List what agents said that would end a person's fact."""
    call.show(call.memory.graph.unconfirmed(), facts.unconfirmed, if_empty="Nothing awaits confirmation.")


@app.command()
@command()
def confirm(call: Invocation, message_id: Id, note: Note = None, author: By = None) -> None:
    """Say that an agent was right. `reverie correct pending` gives the ids."""
    call.show(call.memory.graph.confirm(message_id, note=note, author=author), facts.correction)


@app.command()
@command()
def decline(call: Invocation, message_id: Id, note: Note = None, author: By = None) -> None:
    """Say that an agent was wrong."""
    call.show(call.memory.graph.decline(message_id, note=note, author=author), facts.correction)


@app.command()
@command()
def undo(call: Invocation, correction_id: Id) -> None:
    """Withdraw a correction."""
    call.show(call.memory.graph.undo(correction_id), facts.correction)


@app.command()
@command()
def history(call: Invocation) -> None:
    """List the corrections, oldest first."""
    call.show(call.memory.graph.corrections(), facts.corrections, if_empty="Nothing has been corrected.")
