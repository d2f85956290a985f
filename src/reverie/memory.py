"""The front door. Each method calls the area that does the work."""

import os
from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO, Self

from reverie.awake import notes
from reverie.awake.embedding import Embedder
from reverie.awake.selection import Selection
from reverie.incoming import Origin, Relation
from reverie.language.tokens import tokens_at_most
from reverie.models.chat import ChatModel
from reverie.moments import When
from reverie.recall import browsing
from reverie.recall.answers.answering import Recaller
from reverie.recall.backlog import Backlog
from reverie.recall.context import DEFAULT_BUDGET, Context, Quotas
from reverie.recall.lookups import Lookups
from reverie.recall.search.searcher import Filters, Searcher
from reverie.records import (
    Answer,
    AuditEntry,
    Brief,
    Episode,
    ExportReport,
    Extent,
    Fact,
    FactChange,
    ForgetReport,
    Hit,
    ImportReport,
    OnProgress,
    SleepRun,
    Status,
    StoredMessage,
    quietly,
)
from reverie.settings import DEFAULT_GROUP, Settings
from reverie.skills.journal import Journal
from reverie.skills.workbench import Skills, notes_for
from reverie.sleep import cycle
from reverie.store import audit, runs
from reverie.store.database import Database
from reverie.store.migrate import open_store
from reverie.store.scope import Scope, require_group_name

if TYPE_CHECKING:  # these load on first use, since a short command needs none
    from reverie.archive.importing import Import
    from reverie.chat import Chats
    from reverie.copies import Copy
    from reverie.curation import Graph
    from reverie.experience import Agent
    from reverie.recall.bubbles import Bubble, Explorer
    from reverie.upkeep import Upkeep

Names = str | Collection[str] | None


class Memory:
    """One group's memory, as one reader sees it. Threads may share it, and processes may share its store.

    `db` is a path, ":memory:" or a postgresql:// URL. With no `reader` everything is visible; with one,
    private channels are visible only if that person is a member.
    """

    def __init__(
        self,
        db: str | os.PathLike[str] | Database | None = None,
        group: str | None = None,
        *,
        reader: str | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.settings = settings or Settings()
        self._group_was_named = group is not None
        if group is not None:
            require_group_name(group)  # before anything is opened
        self._is_pooled = isinstance(db, Database)
        database = db if isinstance(db, Database) else open_store(db, self.settings)
        self._scope = Scope(database, DEFAULT_GROUP if group is None else group, reader)
        self._embedder = Embedder(self._scope, self.settings)
        self._searcher = Searcher(self._embedder)
        self._chat_model = chat_model = ChatModel(self.settings) if self.settings.chat_base_url else None
        self._sleeper = cycle.Sleeper(self._scope, self.settings, chat_model)
        backlog = Backlog(self._scope, self._searcher, self._sleeper)
        self._recaller = Recaller(self._scope, self._searcher, backlog, chat_model)
        self.skills = Skills(self._scope)
        self._journal = Journal(self._scope)
        self._lookups = Lookups(self._scope, self._searcher, backlog, notes_for)

    @cached_property
    def chat(self) -> "Chats":
        from reverie.chat import Chats
        from reverie.chat.replying import Means

        means = Means(
            lambda query, pinned: self.context(query, quotas=Quotas(skills=0), pinned=pinned),
            lambda question: self.recall(question, learn=False),
            self._embedder,
            self._chat_model,
        )
        made = Chats(self._scope, means, self.settings.chat_timeout)
        first: Chats = vars(self).setdefault("chat", made)  # it holds state, and threads may race to here
        return first

    @cached_property
    def agent(self) -> "Agent":
        from reverie.experience import Agent

        return Agent(self._scope, self._embedder, self.settings, self._chat_model)

    @cached_property
    def graph(self) -> "Graph":
        from reverie.curation import Graph

        return Graph(self._scope, self._sleeper)

    @cached_property
    def _explorer(self) -> "Explorer":
        from reverie.recall.bubbles import Explorer

        return Explorer(self._scope, self._searcher, self._chat_model)

    @cached_property
    def _upkeep(self) -> "Upkeep":
        from reverie.upkeep import Upkeep

        return Upkeep(self._scope, self._embedder, self._sleeper, self.agent)

    @property
    def group(self) -> str:
        return self._scope.group

    @property
    def time_zone(self) -> str:
        with self._scope.reading() as tx:
            return tx.group.time_zone

    def close(self) -> None:
        if not self._is_pooled:
            self._scope.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def import_path(
        self,
        path: str | os.PathLike[str],
        *,
        embed: bool = True,
        preview: bool = False,
        keep_links: bool = False,
        workspace_url: str | None = None,
        date: When | None = None,
        on_progress: OnProgress = quietly,
        **selection: Any,
    ) -> ImportReport:
        """Imports an export of any known format. Further keywords are the fields of `Selection`."""
        coming = self._import(Selection(**selection), on_progress, keep_links=keep_links)
        report = coming.of_path(path, workspace_url, date, preview=preview)
        return self._upkeep.after_import(report, on_progress) if embed and not preview else report

    def export(
        self,
        to: str | os.PathLike[str] | BinaryIO,
        format: str | None = None,  # noqa: A002  # as on the command line
        *,
        overwrite: bool = False,
    ) -> ExportReport:
        """Writes "jsonl", which `import_path` restores, "markdown" or "graph"; by default, by suffix."""
        from reverie.archive.exporting import export

        return export(self._scope, to, format, overwrite=overwrite)

    def backup(self, to: str | os.PathLike[str], *, overwrite: bool = False) -> ExportReport:
        """Copies a SQLite store with all its groups, while others go on writing."""
        from reverie.archive.backup import back_up

        return back_up(self._scope, to, overwrite=overwrite)

    def sync_slack(
        self,
        *,
        full: bool = False,
        embed: bool = True,
        keep_links: bool = False,
        include_private: bool = False,
        include_bots: bool = False,
        channels: Collection[str] = (),
        since: When | None = None,
        on_progress: OnProgress = quietly,
    ) -> ImportReport:
        """Reads what changed in the workspace of the setting `slack_token`, or with `full` all of it."""
        selection = Selection(include_bots, include_private, channels=channels, since=since)
        coming = self._import(selection, on_progress, keep_links=keep_links)
        report = coming.of_slack(self.settings, full=full)
        return self._upkeep.after_import(report, on_progress) if embed else report

    def remember(
        self,
        text: str,
        *,
        author: str | None = None,
        at: When | None = None,
        channel: str = notes.DEFAULT_CHANNEL,
        thread: str | None = None,
        source_id: str | None = None,
        origin: str = Origin.PERSON,
        embed: bool = True,
        extract: bool = False,
    ) -> StoredMessage:
        """Stores one message, said `at` that time or else now. With `extract`, its facts hold on return."""
        with self._scope.writing() as tx:
            stored = notes.remember(tx, text, notes.Heading(channel, author, at, origin), source_id, thread)
        return self._upkeep.after_write(stored, extract=extract, embed=embed)

    def state(
        self,
        subject: str,
        predicate: str,
        object: str,  # noqa: A002  # as in `Fact`
        *,
        author: str | None = None,
        at: When | None = None,
        channel: str = notes.DEFAULT_CHANNEL,
        ends: bool = False,
        reason: str | None = None,
        subject_type: str | None = None,
        object_type: str | None = None,
        origin: str = Origin.PERSON,
    ) -> StoredMessage:
        """States that a relation starts, or `ends`. The ontology must allow it, and it holds on return."""
        relation = Relation(subject, predicate, object, subject_type, object_type, ends, reason)
        with self._scope.writing() as tx:
            stored = notes.state(tx, relation, notes.Heading(channel, author, at, origin))
        return self._upkeep.after_write(stored, extract=True, embed=True)

    def embed(self, on_progress: OnProgress = quietly) -> int:
        """Makes the vectors that are pending, and returns how many."""
        return self._upkeep.embed(on_progress)

    def sync_copies(self, *, rebuild: bool = False, detach: str | None = None) -> list["Copy"]:
        """Brings HNSW, Qdrant, Neo4j and the bucket up to date, as sleep does. `detach` drops one's log."""
        return self._upkeep.sync_copies(rebuild=rebuild, detach=detach)

    def reindex(self, on_progress: OnProgress = quietly) -> int:
        """Switches the group's vectors to the configured model, or completes them if they are already its."""
        return self._upkeep.reindex(on_progress)

    def sleep(
        self, on_progress: OnProgress = quietly, *, purge_dormant: bool = False, now: When | None = None
    ) -> SleepRun:
        """Turns new and changed episodes into facts, and ages agents' experience up to `now`."""
        return self._upkeep.sleep(on_progress, now, purge_dormant=purge_dormant)

    def runs(self, limit: int = 20) -> list[SleepRun]:
        """The latest sleep runs, newest first."""
        with self._scope.reading() as tx:
            return [cycle.describe(tx, run) for run in runs.latest(tx, max(limit, 0))]

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        channel: Names = None,
        author: Names = None,
        since: When | None = None,
        until: When | None = None,
    ) -> list[Hit]:
        return self._lookups.search(query, limit, Filters(channel, author, since, until))

    def recall(
        self,
        question: str,
        as_of: When | None = None,
        *,
        channel: Names = None,
        author: Names = None,
        since: When | None = None,
        until: When | None = None,
        learn: bool = True,
    ) -> Answer:
        """A short cited answer, or a miss. `as_of` is the present as the question sees it."""
        answer = self._recaller.recall(question, as_of, Filters(channel, author, since, until), learn=learn)
        if learn:
            self._journal.note(question, answer)
        return answer

    def context(
        self,
        query: str,
        budget: int = DEFAULT_BUDGET,
        *,
        as_of: When | None = None,
        quotas: Quotas | None = None,
        count_tokens: Callable[[str], int] = tokens_at_most,
        pinned: Collection[int] = (),
    ) -> Context:
        """A `<memory>` block of at most `budget` tokens. `pinned` message ids are relevant to any query."""
        return self._lookups.context(query, budget, as_of, quotas, count_tokens, pinned)

    def explore(
        self, query: str | None = None, limit: int = 12, *, hops: int = 2, wait: float = 0
    ) -> list["Bubble"]:
        """Topics, best first. A chat model has `wait` seconds to label them, or key phrases do."""
        return self._explorer.explore(query, limit, hops, wait)

    def facts(
        self,
        as_of: When | None = None,
        history: bool = False,
        *,
        about: str | None = None,
        predicate: str | None = None,
    ) -> list[Fact]:
        """The facts that hold now or `as_of` a date. With `history`, every period known by then."""
        return self._lookups.facts(as_of, about, predicate, history=history)

    def brief(self, topic: str, as_of: When | None = None) -> Brief:
        """A topic's owner, open tasks, blockers and recent decisions."""
        return self._lookups.brief(topic, as_of)

    def changes(self, since: When, until: When | None = None) -> list[FactChange]:
        """The facts that started or ended in a period."""
        return self._lookups.changes(since, until)

    def episode(self, episode_id: int) -> Episode:
        with self._scope.reading() as tx:
            return browsing.episode(tx, episode_id)

    def episodes(
        self, limit: int = 20, offset: int = 0, *, channel: str | None = None, intent: str | None = None
    ) -> list[Episode]:
        """Newest first."""
        with self._scope.reading() as tx:
            return browsing.newest_episodes(tx, limit, offset, channel, intent)

    def forget(
        self,
        *,
        source_id: str | None = None,
        episode: int | None = None,
        channel: str | None = None,
        author: str | None = None,
        group: bool = False,
        dry_run: bool = False,
    ) -> ForgetReport:
        """Removes the messages that match all that is given, or the whole `group`, for good."""
        from reverie import forgetting
        from reverie.chat.ingestion import ingest_early

        target = forgetting.Target(source_id, episode, channel, author)
        target.require_one_choice(whole_group=group)
        if group:
            return forgetting.forget_group(self._scope, dry_run=dry_run)
        return forgetting.forget(self._scope, target, ingest_early, dry_run=dry_run)

    def redact(self, message_id: int, words: str) -> StoredMessage:
        """Takes these words out of one message for good, with what was derived from them."""
        from reverie import forgetting

        redacted = forgetting.redact(self._scope, message_id, words)
        return self._upkeep.after_write(redacted, extract=False, embed=True)

    def audit(self, limit: int = 50, offset: int = 0) -> list[AuditEntry]:
        """Who approved, corrected or forgot what, newest first."""
        with self._scope.reading() as tx:
            return audit.latest(tx, max(limit, 0), max(offset, 0))

    def channels(self) -> list[str]:
        with self._scope.reading() as tx:
            return browsing.channel_names(tx)

    def set_time_zone(self, name: str) -> None:
        """The zone in which "tomorrow", "in March" and times without an offset are read. UTC by default."""
        self._upkeep.set_time_zone(name)

    def extent(self) -> Extent:
        """The period that memory covers. Unlike `status`, it counts nothing, so it is quick at any size."""
        with self._scope.reading() as tx:
            return browsing.extent(tx)

    def status(self) -> Status:
        with self._scope.reading() as tx:
            return browsing.status(tx, self._scope.database.name)

    def _import(self, selection: Selection, on_progress: OnProgress, *, keep_links: bool) -> "Import":
        from reverie.archive.importing import Import  # late: most commands need no reader

        return Import(self._scope, self._group_was_named, selection, keep_links, on_progress)
