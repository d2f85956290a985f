"""The parts of Slack's JSON that are read."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from reverie.sources.parsing import LooseShape

_TS = re.compile(r"[0-9]{1,11}(?:\.[0-9]+)?")


def _valid_ts(ts: str) -> str:
    if not _TS.fullmatch(ts):
        raise ValueError('should be a Slack timestamp such as "1770113700.000200"')
    return ts


# A message's time, and its id within the channel. Strict, because a number would have lost digits.
Ts = Annotated[str, Field(strict=True), AfterValidator(_valid_ts)]


def moment(ts: str) -> datetime:
    seconds, _, fraction = ts.partition(".")
    return datetime.fromtimestamp(int(seconds), UTC) + timedelta(microseconds=int(fraction[:6].ljust(6, "0")))


class Profile(LooseShape):
    real_name: str = ""
    display_name: str = ""
    name: str = ""


class Identity(LooseShape):
    team_id: str
    url: str = ""


class Enterprise(LooseShape):
    enterprise_id: str = ""


class User(LooseShape):
    id: str
    team_id: str = ""
    name: str = ""
    real_name: str = ""
    profile: Profile | None = None
    enterprise_user: Enterprise | None = None
    deleted: bool = False
    is_bot: bool = False
    is_app_user: bool = False
    is_primary_owner: bool = False


class Conversation(LooseShape):
    id: str
    name: str = ""
    previous_names: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    is_general: bool = False
    is_private: bool = False
    is_im: bool = False
    is_mpim: bool = False


class Edited(LooseShape):
    ts: Ts | None = None


class Comment(LooseShape):
    user: str = ""
    comment: str = ""


class Upload(LooseShape):
    title: str = ""
    name: str = ""
    mode: str = ""
    initial_comment: Comment | None = None


class Reaction(LooseShape):
    count: int = 0
    users: tuple[str, ...] = ()


class Post(LooseShape):
    """A record of a day file. Blocks and attachments stay raw, as apps put anything there."""

    ts: Ts
    subtype: str = ""
    thread_ts: Ts | None = None
    latest_reply: Ts | None = None
    reply_count: int = 0
    edited: Edited | None = None
    user: str = ""
    username: str = ""
    bot_id: str = ""
    bot_profile: Profile | None = None
    text: str = ""
    blocks: Any = None
    attachments: Any = None
    comment: Comment | None = None
    file: Upload | None = None
    files: tuple[Upload, ...] = ()
    reactions: tuple[Reaction, ...] = ()

    @property
    def uploads(self) -> tuple[Upload, ...]:
        return self.files or ((self.file,) if self.file else ())

    @property
    def edited_at(self) -> datetime | None:
        return moment(self.edited.ts) if self.edited and self.edited.ts else None
