"""Works out whom a name or "you" means, from who takes part in the conversation."""

import re
from collections.abc import Sequence

from reverie.assertions import Mention
from reverie.language.terms import STOP_WORDS, words
from reverie.sleep.extract.moves import Move, Turn
from reverie.sleep.extract.names import tidy

_TEAM = re.compile(
    r"^the |\b(?:team|squad|crew|group|guild|department|dept|desk|office|committee|unit|pod|folks|shift|board"
    r"|engineering|platform|infra|infrastructure|ops|devops|sre|qa|it|hr|legal|finance|security|support|sales"
    r"|marketing|design|product|data|facilities|procurement|compliance|operations|comms|growth|mobile)$",
    re.IGNORECASE,
)
_NOBODY = STOP_WORDS | set(
    "someone somebody anybody everyone everybody nobody one channel team folks guys people u ya".split()  # noqa: SIM905
)
_PATH = re.compile(r"[a-z][\w.-]*(?:/[\w.-]+)+")
_AT_MENTION = re.compile(r"(?<!\w)@(\w[\w.-]*(?: [A-Z][\w'-]+)?)")
_VOCATIVE = re.compile(r"\s*(?:(?:hi|hey|ok|thanks),? )?(\w[\w .-]{1,30}?)\s*[,:]", re.IGNORECASE)
_LONGEST_NAME = 5  # words
_LONGEST_NICKNAME = 5  # letters
_YOU_REACH = 4  # turns


class People:
    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns
        self._present = list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))

    def named(self, move: Move) -> list[Mention]:
        return [person for text in move.texts("who") if (person := self.called(text, move.turn))]

    def called(self, text: str, turn: Turn) -> Mention | None:
        name = re.sub(r"['’]s$", "", tidy(text).lstrip("@"))
        parts = words(name)
        is_nobody = name != "IT" and all(part in _NOBODY for part in parts)
        if is_nobody or len(parts) > _LONGEST_NAME or _PATH.fullmatch(name):
            return None
        return self._participant(name, turn) or Mention(name, "team" if _TEAM.search(name) else "person")

    def surely_called(self, text: str, turn: Turn) -> Mention | None:
        """For a word that need not be a name at all: someone present, or an @mention."""
        person = self.called(text, turn)
        return person if person and (person.person_id is not None or text.startswith("@")) else None

    def addressed(self, move: Move) -> Mention | None:
        """Whom the message calls on by name, in the move's own sentence or as near before it as can be."""
        turn = move.turn
        earlier = [sentence for sentence in turn.sentences if sentence[0] <= move.bounds[0]]
        for start, end in (*reversed(earlier), *turn.sentences[len(earlier) :]):
            if mention := _AT_MENTION.search(turn.text, start, end):
                return self.called(mention[1], turn)
            vocative = _VOCATIVE.match(turn.text, start, end) if start <= move.bounds[0] else None
            if vocative and (person := self._participant(vocative[1], turn)):
                return person
        return None

    def you(self, move: Move) -> Mention | None:
        turn = move.turn
        earlier = self._turns[max(0, turn.index - _YOU_REACH) : turn.index]
        others = [other.speaker for other in earlier if other.text and other.speaker != turn.speaker]
        is_clear = others and len(set(others[-2:])) == 1  # in cross-talk the last to speak may be anyone
        return self.addressed(move) or (others[-1] if is_clear else None)

    def _participant(self, name: str, turn: Turn) -> Mention | None:
        """The one person present who has this name. People seldom speak of themselves by part of theirs."""
        exact = [person for person in self._present if words(person.text) == words(name)]
        fitting = exact or [
            person for person in self._present if person != turn.speaker and answers_to(person, name)
        ]
        return fitting[0] if len(fitting) == 1 else None


def answers_to(person: Mention, name: str) -> bool:
    """Ana Ruiz answers to "Ana", "Ruiz" and "Ana R"."""
    own, given = words(person.text), words(name)
    return (
        bool(given) and given[0] in own and all(any(part.startswith(word) for part in own) for word in given)
    )


def is_same_person(speaker: Mention, addressee: Mention) -> bool:
    """A reply settles what a name alone could not: which Ana was asked, or that "Tommy" is Tomas."""
    if addressee.person_id is not None:
        return speaker == addressee
    name, own = "".join(words(addressee.text)), words(speaker.text)
    is_nickname = len(name) <= _LONGEST_NICKNAME and any(_could_shorten(name, part) for part in own)
    return answers_to(speaker, addressee.text) or is_nickname or "".join(own).startswith(name)


def _could_shorten(nickname: str, name: str) -> bool:
    """It has the name's initial and, but for its ending, only the name's letters: "Robbo", "Kat", "Jonny"."""
    return nickname[0] == name[0] and set(nickname[:-1]) <= set(name)
