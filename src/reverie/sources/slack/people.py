"""One `Person` for each author, member and bot of an export."""

from reverie.incoming import Person
from reverie.sources.slack.shapes import Post, Profile, User
from reverie.sources.slack.survey import Survey

_SLACKBOT = Person("USLACKBOT", "Slackbot", bot=True)


class People:
    def __init__(self, users: list[User], survey: Survey) -> None:
        self._survey = survey
        self._known = {user.id: _person(user, speaks_as_app=False) for user in users}
        self._known[_SLACKBOT.key] = _SLACKBOT
        self._others: dict[str, Person] = {}

    def name(self, user_id: str) -> str | None:
        return (
            self.member(user_id).name if user_id in self._known or user_id in self._survey.strangers else None
        )

    def member(self, user_id: str) -> Person:
        if person := self._known.get(user_id):
            return person
        profile = self._survey.strangers.get(user_id) or Profile()
        stranger = User(id=user_id, name=profile.name, profile=profile)
        return _person(stranger, speaks_as_app=self._survey.is_app(user_id))

    def author(self, post: Post) -> Person | None:
        user_id = (post.comment and post.comment.user) or post.user
        person = self.member(user_id) if user_id else None
        if not (post.bot_id or post.subtype == "bot_message") or (person and person.bot):
            return person
        app = post.username or (post.bot_profile and post.bot_profile.name)
        if person:  # an app that posts from a member's account
            key, name = f"{post.bot_id}/{person.key}", f"{person.name} (via {app or 'an app'})"
        else:  # one integration can post under many names
            key, name = (
                "/".join(filter(None, (post.bot_id, post.username))) or "bot",
                app or post.bot_id or "bot",
            )
        return self._others.setdefault(key, Person(key, name, bot=True))


def _person(user: User, *, speaks_as_app: bool) -> Person:
    profile = user.profile or Profile()
    candidates = (profile.real_name or user.real_name, profile.display_name, user.name)
    name, *aliases = list(dict.fromkeys(filter(None, map(str.strip, candidates)))) or [user.id]
    is_bot = user.is_bot or user.is_app_user or speaks_as_app
    return Person(user.id, name, tuple(aliases), bot=is_bot, deactivated=user.deleted)
