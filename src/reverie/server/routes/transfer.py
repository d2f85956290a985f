"""Bringing conversations in, and the jobs that do the long work."""

from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import anyio
from anyio.to_thread import run_sync
from fastapi import APIRouter, Depends, Query, Request
from starlette.requests import ClientDisconnect

from reverie import demo
from reverie.access import Role
from reverie.errors import InputError, ModelError, keywords_only
from reverie.memory import Memory
from reverie.records import OnProgress, Status
from reverie.server.errors import RefusedError
from reverie.server.gate import Caller, unauthorised
from reverie.server.jobs import Job, Owner
from reverie.server.routes.system import get_status
from reverie.server.services import Reading, Server, Services, Who, Writing
from reverie.server.shapes import Name, Names, Page, Paging, When

LARGEST_UPLOAD = 2 * 2**30

router = APIRouter(tags=["transfer"])

_FileName = Annotated[str, Query(max_length=120, pattern=r"^[^./\\:\x00][^/\\:\x00]*$")]
_FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


@dataclass(frozen=True, slots=True)
class Demo:
    status: Status
    questions: list[str]


@dataclass
class _Choices:
    preview: bool = False
    include_private: bool = False
    include_bots: bool = False
    keep_links: bool = False
    channels: Annotated[Names, Query()] = ()  # type: ignore[assignment]  # FastAPI takes no factory here
    since: When | None = None
    date: When | None = None
    workspace_url: Name | None = None


@router.get("/demo/questions")
def list_demo_questions(_: Who) -> list[str]:
    """What to ask of the demo's history."""
    return demo.questions()


@router.post("/demo/replay")
def replay_demo(memory: Writing, caller: Who, server: Server) -> Demo:
    """Loads a small invented history into a group that holds nothing else. Doing so again changes nothing."""
    demo.load(server.pool.get(memory.group))  # the caller may not see all that the group holds
    return Demo(get_status(memory, caller), demo.questions())


@router.post(
    "/imports",
    status_code=HTTPStatus.ACCEPTED,
    max_body_size=LARGEST_UPLOAD,
    openapi_extra={"requestBody": {"required": True, **_FILE}},
)
async def upload_export(
    memory: Writing,
    caller: Who,
    server: Server,
    request: Request,
    filename: _FileName,
    choices: Annotated[_Choices, Depends()],
) -> Job:
    """The body is the file itself. A job reads it, embeds and sleeps; or, in a `preview`, only counts."""
    await run_sync(_require_trust, server, caller, memory.group, choices)
    folder = TemporaryDirectory(prefix="reverie-upload-")

    def work(job: Job, on_progress: OnProgress) -> None:
        with folder:
            _read(memory, Path(folder.name, filename), vars(choices), job, on_progress)
        if not choices.preview:
            _digest(memory, job, on_progress)

    try:
        await _save(request, Path(folder.name, filename))
        owner = Owner(memory.group, caller.reader)
        return server.jobs.start(owner, "preview" if choices.preview else "import", work)
    except BaseException:
        folder.cleanup()
        raise


@router.post("/jobs/sleep", status_code=HTTPStatus.ACCEPTED)
def start_sleep(memory: Writing, caller: Who, server: Server) -> Job:
    """Embeds what is pending and runs a sleep cycle, in the background."""
    owner = Owner(memory.group, caller.reader)
    return server.jobs.start(owner, "sleep", lambda job, on_progress: _digest(memory, job, on_progress))


@router.get("/jobs")
def list_jobs(memory: Reading, caller: Who, server: Server, paging: Paging) -> Page[Job]:
    """The caller's own, newest first."""
    return paging.of([_current(memory, job) for job in server.jobs.of(Owner(memory.group, caller.reader))])


@router.get("/jobs/{job_id}")
def get_job(memory: Reading, caller: Who, server: Server, job_id: Name) -> Job:
    return _current(memory, server.jobs.get(Owner(memory.group, caller.reader), job_id))


def _require_trust(server: Services, caller: Caller, group: str, choices: _Choices) -> None:
    """An export speaks for other people: it can rename them, and edit and delete their messages."""
    if choices.include_private and caller.kind != "owner":
        raise RefusedError(
            HTTPStatus.FORBIDDEN,
            "Only the owner imports private channels: use the link that `serve` printed.",
        )
    if caller.kind != "guest":
        caller.require(Role.REVIEW)
    elif not choices.preview and server.pool.get(group).channels():
        raise unauthorised(
            "An export can change what this group holds, so it needs a token: "
            "use the link that `serve` printed, or a new group."
        )


def _current(memory: Memory, job: Job) -> Job:
    """A run's diff quotes messages, so it is withdrawn once anything is corrected or forgotten."""
    began = job.run and job.run.started_at
    is_stale = began and any(entry.at and entry.at >= began for entry in memory.audit(1))
    return replace(job, run=None) if is_stale else job


async def _save(request: Request, path: Path) -> None:
    try:
        async with await anyio.open_file(path, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
    except OSError as error:
        raise InputError(f"The upload cannot be saved ({error.strerror}): see to that and retry.") from error
    except ClientDisconnect:
        raise InputError("The upload broke off: send it again.") from None


def _read(memory: Memory, path: Path, choices: dict[str, Any], job: Job, on_progress: OnProgress) -> None:
    """What is said of the file names it as the user did."""

    def as_uploaded(sentence: str) -> str:
        return sentence.replace(str(path), path.name)

    try:
        report = memory.import_path(path, embed=False, on_progress=on_progress, **choices)
    except InputError as error:
        raise InputError(as_uploaded(str(error))) from error
    report.problems = list(map(as_uploaded, report.problems))
    job.report = report


def _digest(memory: Memory, job: Job, on_progress: OnProgress) -> None:
    embedded, notice = 0, None
    try:
        embedded = memory.embed(on_progress)
    except ModelError as error:
        notice = keywords_only(error)
    if job.report:
        job.report.embedded, job.report.notice = embedded, notice or job.report.notice
    job.run = memory.sleep(on_progress)
