"""Options and arguments that several commands take."""

from typing import Annotated

from typer import Argument, Option

LARGEST = 2**62  # a database refuses whole numbers much beyond this

AsOf = Annotated[str | None, Option(metavar="DATE", help="Take this date as the present, as in 2026-03-14.")]
Since = Annotated[str | None, Option(metavar="DATE", help="From this date on, as in 2026-03-14.")]
Until = Annotated[str | None, Option(metavar="DATE", help="Up to the end of this date.")]
Channels = Annotated[
    list[str] | None, Option("--channel", metavar="NAME", help="Only this channel. Repeatable.")
]
Authors = Annotated[
    list[str] | None, Option("--author", metavar="NAME", help="Only this author. Repeatable.")
]
About = Annotated[str | None, Option(metavar="NAME", help="Only what involves this person or thing.")]
By = Annotated[str | None, Option("--author", metavar="NAME", help="Who says so.")]
Limit = Annotated[int, Option("--limit", "-n", min=1, max=1_000_000, metavar="N", help="At most this many.")]
Id = Annotated[int, Argument(min=0, max=LARGEST, metavar="ID")]
