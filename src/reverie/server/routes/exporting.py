"""Taking the memory out."""

from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Literal

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from reverie.server.services import Reading

router = APIRouter(tags=["transfer"])

_CHUNK = 256 * 1024
_FILES = {
    "jsonl": ("memory.jsonl", "application/x-ndjson"),
    "markdown": ("memory.md", "text/markdown"),
    "graph": ("graph.json", "application/json"),
}


@router.get("/export", response_class=StreamingResponse)
def export_memory(
    memory: Reading,
    format: Literal["jsonl", "markdown", "graph"] = "jsonl",  # noqa: A002  # as on the command line
) -> StreamingResponse:
    """The owner's JSON Lines restore whole. Anyone else's hold the messages that they may see."""
    # Through a file, so that a slow client does not hold a snapshot of the store open.
    file = TemporaryFile()  # noqa: SIM115  # closed once it is sent
    try:
        size = memory.export(file, format).size
    except BaseException:
        file.close()
        raise
    name, media_type = _FILES[format]
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(size)}
    return StreamingResponse(_sent(file), headers=headers, media_type=media_type)


def _sent(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, _CHUNK), b"")
