"""Which workspace an export is from, and where that workspace is on the web."""

import re
from collections import Counter
from collections.abc import Iterable

from reverie.errors import InputError
from reverie.sources.slack.layout import Layout
from reverie.sources.slack.survey import Survey

_ADDRESS = re.compile(r"(?:https?://)?(?P<host>(?:[a-z0-9-]+\.)+[a-z]+)(?:/.*)?")


def workspace_id(layout: Layout, survey: Survey) -> str:
    """The index files are asked first, since they are the same whatever dates were exported."""
    users = layout.users
    organisations = (user.enterprise_user.enterprise_id for user in users if user.enterprise_user)
    return (
        (layout.is_organisation and _commonest(organisations))
        or _commonest(user.team_id for user in users if user.is_primary_owner)
        or _commonest(user.team_id for user in users)
        or _commonest(survey.teams.elements())
        or _commonest(conversation.id for _, conversation in layout.conversations if conversation.is_general)
        or "unknown"
    )


def given_address(workspace_url: str) -> str:
    address = _ADDRESS.fullmatch(workspace_url.strip().lower())
    if not address or address["host"] == "app.slack.com":
        raise InputError(
            f"{workspace_url!r} is not a workspace's address: give one such as https://example.slack.com."
        )
    return f"https://{address['host']}"


def found_address(layout: Layout, survey: Survey, workspace: str) -> str:
    """People link to other workspaces too, so only links to this one's channels and members' files count."""
    own = {conversation.id for _, conversation in layout.conversations}
    for user in layout.users:
        if layout.is_organisation or user.team_id in ("", workspace):
            own |= {user.id, user.name}
    return _commonest(address for address, subject in survey.links.elements() if subject in own)


def _commonest(values: Iterable[str]) -> str:
    counts = Counter(filter(None, values))
    return min(counts, key=lambda value: (-counts[value], value), default="")
