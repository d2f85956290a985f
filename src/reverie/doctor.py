"""Tries each part that Reverie is configured to use, and says what to do about those that fail."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from reverie import copies
from reverie.errors import ReverieError
from reverie.memory import Memory
from reverie.models.chat import ChatModel
from reverie.models.encoder import encoder_name, load_encoder
from reverie.models.tagger import Tagger
from reverie.records import Status
from reverie.settings import Settings, missing_store, store_file
from reverie.store.changes import Consumer
from reverie.store.migrate import open_store
from reverie.store.scale import engines
from reverie.store.scope import Scope


class Health(StrEnum):
    OK = "ok"
    OFF = "off"
    WARNING = "warning"
    FAILED = "failed"


Finding = tuple[Health, str]


@dataclass(frozen=True, slots=True)
class Check:
    part: str
    health: Health
    detail: str


def examine(db: str | None = None, group: str | None = None, settings: Settings | None = None) -> list[Check]:
    """Creates no store, and sends a model server nothing that is stored."""
    settings = settings or Settings()
    checks = list(_attempt("Store", lambda: _store(db, group, settings)))
    for part, probe in _PROBES.items():
        checks += _attempt(part, partial(probe, settings))
    return checks


def _attempt(part: str, probe: Callable[[], Iterator[Finding]]) -> Iterator[Check]:
    try:
        for health, detail in probe():
            yield Check(part, health, detail)
    except ReverieError as error:
        yield Check(part, Health.FAILED, str(error))


def _store(db: str | None, group: str | None, settings: Settings) -> Iterator[Finding]:
    if file := missing_store(db):
        yield (
            (Health.FAILED, f"There is none at {file}: check the path, or create it with `reverie import`.")
            if db
            else (Health.OK, f"None yet: the first import creates {file}.")
        )
        return
    with closing(open_store(db, settings)) as database:
        database.verify()
        status = Memory(database, group, settings=settings).status()
        yield Health.OK, f"{status.store} opens. Messages in the group {status.group}: {status.messages:,}."
        yield from _copies(Scope(database, status.group))
    if file := store_file(db):
        yield from _permissions(file)
    yield from _pending(status, settings)


def _copies(scope: Scope) -> Iterator[Finding]:
    configured = scope.database.engines
    if not scope.database.is_sqlite:
        if version := configured.hnsw.version():
            yield (
                Health.OK,
                f"pgvector {version} indexes groups of {configured.settings.hnsw_from:,} vectors or more.",
            )
        else:
            yield Health.OFF, "Vectors are scanned: for HNSW, run CREATE EXTENSION vector (0.8 or later)."
    for engine, waiting in copies.backlogs(scope).items():
        if engine != Consumer.HNSW and engine not in configured.on:
            yield (
                Health.FAILED,
                f"The group uses {engine}, which is not configured: set {engines.SWITCHES[engine]}.",
            )
        elif waiting:
            yield Health.WARNING, f"The copy in {engine} is behind: run `reverie copies`."


def _engine(engine: Consumer, settings: Settings) -> Iterator[Finding]:
    if engine not in engines.switched_on(settings):
        yield Health.OFF, f"Optional: set {engines.SWITCHES[engine]} to use it."
        return
    with closing(engines.connect(engine, settings)) as client:
        client.check()
    yield Health.OK, "It answers, and accepts the credentials."


def _permissions(file: Path) -> Iterator[Finding]:
    if not os.access(file, os.W_OK):
        yield Health.WARNING, "It cannot be written to: change its permissions to add to it."
    if os.name == "posix" and file.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        yield Health.WARNING, "Other users of this machine can read it: `chmod 600` it to keep it private."


def _pending(status: Status, settings: Settings) -> Iterator[Finding]:
    if status.embedding_model not in (None, encoder_name(settings)):
        yield (
            Health.FAILED,
            f"Its vectors come from {status.embedding_model}, so search is by keyword only: "
            "set EMBEDDING_MODEL back, or run `reverie reindex` to switch.",
        )
    elif status.pending_vectors:
        yield Health.WARNING, "Some messages can be found by keyword only: run `reverie reindex`."
    if status.pending_sleep:
        yield Health.WARNING, "Some conversations have not been turned into facts: run `reverie sleep`."


def _embedding_model(settings: Settings) -> Iterator[Finding]:
    dimensions = load_encoder(settings).encode(["ready"]).shape[1]
    yield Health.OK, f"{encoder_name(settings)} gives {dimensions} dimensions."


def _fact_extractor(_: Settings) -> Iterator[Finding]:
    Tagger.load().read_question("Is it ready?")
    yield Health.OK, "The built-in model runs."


class _Readiness(BaseModel):
    ready: bool


def _chat_model(settings: Settings) -> Iterator[Finding]:
    if not (settings.chat_base_url or settings.chat_model):
        yield Health.OFF, "Optional: set CHAT_BASE_URL and CHAT_MODEL to use one."
        return
    model = ChatModel(settings)
    model.ask("Say whether you are ready.", "Are you ready?", _Readiness, max_tokens=32)
    yield Health.OK, f"{model.name} replies in the shape asked for."


def _company_lookup(settings: Settings) -> Iterator[Finding]:
    if settings.crustdata_api_key:
        yield Health.OK, "CRUSTDATA_API_KEY is set. It was not tried, as a look-up costs credits."
    else:
        yield Health.OFF, "Optional: set CRUSTDATA_API_KEY to use it."


def _slack(settings: Settings) -> Iterator[Finding]:
    if not settings.slack_token:
        yield Health.OFF, "Optional: set SLACK_TOKEN to read a live workspace."
        return
    from reverie.sources.slack.api import Api

    Api(settings.slack_token.get_secret_value(), settings.slack_base_url).call("auth.test")
    yield Health.OK, "Slack accepts SLACK_TOKEN."


_PROBES: dict[str, Callable[[Settings], Iterator[Finding]]] = {
    "Embedding model": _embedding_model,
    "Fact extractor": _fact_extractor,
    "Chat model": _chat_model,
    "Company look-up": _company_lookup,
    "Slack sync": _slack,
    "Qdrant": partial(_engine, Consumer.QDRANT),
    "Neo4j": partial(_engine, Consumer.NEO4J),
    "S3": partial(_engine, Consumer.BUCKET),
}
