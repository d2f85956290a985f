"""Brings a file or a live workspace into a group, and forgets what its source says was deleted."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reverie import forgetting
from reverie.archive.restoring import open_archive, restore
from reverie.awake.importer import Importer, check_workspace
from reverie.awake.selection import Selection
from reverie.experience.transcripts import store_calls
from reverie.incoming import Deletion
from reverie.moments import When
from reverie.records import ImportReport, OnProgress
from reverie.settings import Settings
from reverie.sources import open_export
from reverie.store.scope import Scope


@dataclass(frozen=True)
class Import:
    """A second workspace joins a group only if the group `was_named`."""

    scope: Scope
    was_named: bool
    selection: Selection
    keep_links: bool
    on_progress: OnProgress

    def of_path(
        self, path: str | os.PathLike[str], workspace_url: str | None, date: When | None, *, preview: bool
    ) -> ImportReport:
        with open_archive(Path(path)) as archive:
            if archive:
                return restore(self.scope, archive, self.selection, self.on_progress, preview=preview)
        with open_export(Path(path), workspace_url=workspace_url, date=date) as export:
            importer = Importer(self.scope, str(path), export, self.selection, self.on_progress, store_calls)
            if preview:
                return importer.preview()
            if not self.was_named:
                check_workspace(self.scope, export.workspace, str(path))
            report = importer.run(keep_links=self.keep_links)
        report.deleted = self._forget(importer.deletions)
        forgetting.withdraw_private_names(self.scope)
        return report

    def of_slack(self, settings: Settings, *, full: bool) -> ImportReport:
        from reverie.awake.syncing import SlackSync  # late: a file needs no client

        sync = SlackSync(self.scope, settings, self.selection)
        if not self.was_named:
            sync.check_workspace()
        report = sync.run(self._forget, self.on_progress, full=full, keep_links=self.keep_links)
        forgetting.withdraw_private_names(self.scope)
        return report

    def _forget(self, deletions: Sequence[Deletion]) -> int:
        return forgetting.carry_out(self.scope, deletions)
