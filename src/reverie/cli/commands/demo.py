"""demo."""

import sys
from typing import Annotated

from typer import Option

from reverie import demo as invented
from reverie.cli.invocation import Invocation, command
from reverie.cli.page import Page, counted
from reverie.cli.views import messages
from reverie.serialise import jsonable

# Not read from REVERIE_GROUP, which names the user's own.
DemoGroup = Annotated[str, Option(metavar="NAME", help="An unused group to load the history into.")]


@command(creates_store=True, takes_reader=False)
def demo(call: Invocation, group: DemoGroup = invented.GROUP) -> None:
    """Loads it into a group of its own and asks it a few questions. The first run downloads a small model."""
    call.group = group
    Page(sys.stderr).hint("Loading an invented team history: none of its people or events is real.")
    invented.load(call.memory)
    answers = {question: call.memory.recall(question, learn=False) for question in invented.questions()}
    page = call.page
    if call.as_json:
        page.json([{"question": question, **jsonable(answer)} for question, answer in answers.items()])
        return
    status = call.memory.status()
    size = f"{counted(status.messages, 'message')} by {counted(status.people, 'person', 'people')}"
    page.line(f"The group {group} now holds {size}, all invented.")
    for question, answer in answers.items():
        page.gap()
        page.line((question, "bold magenta"), lead=("? ", "bold magenta"))
        messages.verdict(page, answer)
    page.heading("Now try")
    for suggestion in (f'ask "{next(iter(answers))}"', "facts --history"):
        page.unbroken(call.spelled(suggestion), "cyan", lead="  ")
    call.group = None
    page.unbroken(call.spelled("import YOUR-EXPORT"), "cyan", lead="  ")
