"""Brings a live Slack workspace into the store, a channel at a time, so that an interruption loses little."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from reverie import moments
from reverie.awake.importer import Importer, check_workspace
from reverie.awake.intake import Intake
from reverie.awake.selection import Selection
from reverie.errors import InputError
from reverie.incoming import Channel, Deletion, Record
from reverie.records import ImportReport, OnProgress, Progress
from reverie.settings import Settings
from reverie.sources.slack.api import Api
from reverie.sources.slack.live import ChannelChanges, Window, Workspace
from reverie.store import positions
from reverie.store.scope import Scope

_NAME = "The Slack token"


@dataclass
class _Part:
    """A channel, in the form in which the importer takes an export."""

    changes: ChannelChanges
    progress: float
    format: str = "slack"
    other_files: int = 0
    is_silent: bool = False

    def records(self) -> Iterator[Record]:
        return self.changes.records()


class SlackSync:
    def __init__(self, scope: Scope, settings: Settings, selection: Selection) -> None:
        if not settings.slack_token:
            raise InputError(
                "SLACK_TOKEN is not set: install an app made from `reverie sync slack-manifest`, "
                "and set it to that app's token."
            )
        self._scope = scope
        self._selection = selection
        api = Api(settings.slack_token.get_secret_value(), settings.slack_base_url)
        self._workspace = Workspace(api, include_private=selection.include_private)

    def check_workspace(self) -> None:
        check_workspace(self._scope, self._workspace.posts.workspace, _NAME)

    def run(
        self,
        carry_out: Callable[[Sequence[Deletion]], int],
        on_progress: OnProgress,
        *,
        full: bool,
        keep_links: bool,
    ) -> ImportReport:
        report = ImportReport("slack")
        channels = self._channels()

        def show(step: Progress) -> None:
            on_progress(replace(step, done=report.read + step.done))

        for number, channel in enumerate(channels):
            started = moments.now()
            with self._scope.writing() as tx:
                stored_as = Intake(tx).channel(channel)
                synced_at = positions.synced_at(tx, stored_as)
                since = moments.start_of(self._selection.since, tx.group.zone) if self._selection.since else 0
                window = Window.after(None if full else synced_at, since)
                stored = positions.threads_since(tx, stored_as, window.history)
            changes = ChannelChanges(self._workspace, channel, window, stored)
            part = _Part(changes, (number + 1) / len(channels))
            importer = Importer(self._scope, _NAME, part, self._selection, show)
            report.add(importer.take_in(keep_links=keep_links))
            report.deleted += carry_out(importer.deletions)
            leaves_gap = synced_at is not None and since > synced_at
            if changes.is_complete and not leaves_gap:
                with self._scope.writing() as tx:
                    positions.advance(tx, stored_as, started)
        return report

    def _channels(self) -> list[Channel]:
        by_name = {name.removeprefix("#").casefold(): name for name in self._selection.channels}
        chosen = [each for each in self._workspace.channels if not by_name or each.name.casefold() in by_name]
        if unknown := by_name.keys() - {each.name.casefold() for each in chosen}:
            raise InputError(
                f"Slack shows this token no channel called {by_name[min(unknown)]}: check the name, "
                "and add --include-private for a private one."
            )
        return chosen
