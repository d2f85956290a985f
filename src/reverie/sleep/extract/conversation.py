"""What a conversation has established so far: the things in focus, the open offers and the assertions."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from enum import IntEnum
from itertools import pairwise

from reverie.assertions import ALIAS, Assertion, Mention, Span
from reverie.graph.names import TICKET
from reverie.moments import SECOND
from reverie.sleep.extract import names
from reverie.sleep.extract.moves import OFFER_REACH, Move, Turn
from reverie.sleep.extract.people import People

_FOCUS_REACH = 5  # turns for which "it" can mean something that another person brought up
_DOUBT_REACH = 3  # the same, for what a doubtful frame named
_PROGRESS = frozenset({"due", "done", "block", "need"})
_PLURAL = re.compile(r"(?i)\b(?:both|all (?:three|four|of (?:them|these|those)))\b")
_DEMAND = re.compile(r"(?i)\b(?:(?:need|want) (?:it|that|this|them)|please|can you|could you)\b")
_THREAD_PAUSE = 30 * 60 * SECOND  # only a thread stays one episode over a longer pause


class Standing(IntEnum):
    """How firmly the conversation is about a topic."""

    DOUBTFUL = 0  # named by a frame that was not believed
    MENTIONED = 1
    DISCUSSED = 2  # it is a ticket, or some act was about it


@dataclass(eq=False)
class Topic:
    """Something named in the conversation. `spans` are where it was first named."""

    name: Mention
    spans: tuple[Span, ...]
    introduced: Turn
    last_raised: Turn
    aliases: list[str] = field(default_factory=list)
    holder: Mention | None = None
    is_finished: bool = False
    standing: Standing = Standing.DOUBTFUL
    is_lasting: bool = False  # said to be owned or maintained, so a deadline does not make it a task
    blockers: list["Topic"] = field(default_factory=list)
    unasserted: Assertion | None = None  # an errand's assignment, kept in case it gets a deadline

    @property
    def is_task(self) -> bool:
        return self.name.type in (names.TASK, "blocker")


@dataclass(frozen=True)
class Reference:
    """A topic as one move refers to it. `spans` name it, if the move itself does not."""

    topic: Topic
    spans: tuple[Span, ...] = ()

    @property
    def name(self) -> Mention:
        return self.topic.name


@dataclass(eq=False)
class Offer:
    """A request, question or proposal that awaits an answer. `terms` hold if it is accepted."""

    move: Move
    about: list[Reference] = field(default_factory=list)
    addressees: list[Mention] = field(default_factory=list)
    terms: list[Assertion] = field(default_factory=list)
    declined_by: list[Mention | None] = field(default_factory=list)


class Conversation:
    def __init__(self, turns: Sequence[Turn], zone: tzinfo) -> None:
        self.zone = zone
        self.people = People(turns)
        self.turns = turns
        self.moves: list[Move] = []  # of the current turn
        self.offers: list[Offer] = []
        self.asserted: list[tuple[Move, Assertion]] = []
        self._topics: list[Topic] = []  # the one most in focus is last
        self._focus_since = 0
        self.is_thread = any(b.utterance.at - a.utterance.at > _THREAD_PAUSE for a, b in pairwise(turns))
        said = (part for turn in turns for part in turn.parts)
        self._order = {part.id: number for number, part in enumerate(said)}

    def begin(self, turn: Turn, moves: list[Move]) -> None:
        self.moves = moves
        self.offers = [offer for offer in self.offers if turn.index - offer.move.turn.index <= OFFER_REACH]

    def named(self, move: Move, role: str, kind: str | None = None, *, focus: bool = True) -> list[Reference]:
        """What the move names in this role, each under the fullest name that it has had."""
        found = (names.thing(text, kind or role) for text in move.texts(role))
        raised = [self._raise(name, move.turn, move.spans, focus=focus) for name in found if name]
        for each in raised:
            each.topic.standing = max(each.topic.standing, _standing(move))
        return raised

    def things(self, move: Move) -> list[Reference]:
        """The tasks and assets that the move names. Notes a second name given beside one."""
        found = self.named(move, "task") + self.named(move, "asset")
        for thing in found:
            if thing.name.type == "blocker" or (not thing.topic.is_task and self._is_work(move, thing.topic)):
                thing.topic.name = replace(thing.name, type=names.TASK)
            elif (
                thing.topic.introduced is move.turn and "owner" in move.signal and "asset" in move.frame.roles
            ):
                thing.topic.name = names.thing(thing.name.text, "asset") or thing.name
        if len(found) == 1:
            for text in move.texts("aka")[:1]:
                self._alias(move, found[0].topic, text)
        return found

    def in_focus(self, move: Move, fits: Callable[[Topic], bool] = lambda _: True) -> list[Reference]:
        """What "it" means here, if anything: one thing, or after "both" all that the message names."""
        self.notice_keys(move.turn, before=move.bounds[1])
        turn = move.turn
        topics = [topic for topic in reversed(self._topics) if fits(topic) and not topic.is_finished]
        just_named = [topic for topic in topics if topic.last_raised is turn]
        own = [topic for topic in topics if topic.is_task and topic.holder and topic.holder == turn.speaker]
        earliest = max(self._focus_since, turn.index - _FOCUS_REACH)
        recent = [topic for topic in topics if topic.last_raised.index >= earliest]
        # Progress is reported on what was discussed, while anything that came up can be asked for or taken.
        enough = Standing.DISCUSSED if move.act in _PROGRESS else Standing.MENTIONED
        recent = [topic for topic in recent if topic.standing >= enough] or [
            topic
            for topic in recent
            if topic.standing or turn.index - topic.last_raised.index <= _DOUBT_REACH
        ]
        root = [topic for topic in topics if self.is_thread and topic.introduced.index == 0]
        # Someone who reports progress speaks of their own task; someone who volunteers, of another.
        reports = move.act in ("done", "block") or (move.act == "due" and not _DEMAND.search(move.sentence))
        candidates = just_named or (own if reports else []) or recent or root
        if not candidates or self._is_ambiguous(candidates, move):
            return []
        is_plural = just_named and _PLURAL.search(move.opening + move.signal)
        meant = just_named[::-1] if is_plural else candidates[:1]
        for topic in meant:
            topic.standing = Standing.DISCUSSED
        return [self.refer(topic, turn) for topic in meant]

    def refer(self, topic: Topic, turn: Turn) -> Reference:
        self._topics.remove(topic)
        self._topics.append(topic)
        topic.last_raised = turn
        return Reference(topic, topic.spans)

    def notice_keys(self, turn: Turn, before: int | None = None) -> None:
        """A ticket key is a topic even where nothing is said of it that the tagger knows."""
        raised = {topic.name.text: topic.last_raised for topic in self._topics}
        for key, place in names.keys_in(turn.text[:before], raised):
            if key not in raised or (before is not None and raised[key] is not turn):
                self._raise(Mention(key, names.TASK), turn, turn.spans(place), focus=True)

    def asked_about(self, move: Move) -> list[Reference]:
        """The one system that the previous message names in a question, which the tagger leaves unmarked."""
        asked = self.turns[move.turn.index - 1]
        found = list(names.SYSTEM.finditer(asked.text)) if move.turn.index and "?" in asked.text else []
        if len(found) != 1 or not (name := names.thing(found[0][0], "asset")):
            return []
        topic = self._raise(name, asked, asked.spans(found[0].span()), focus=True).topic
        return [self.refer(topic, move.turn)]

    def lose_track(self, turn: Turn) -> None:
        """The talk has moved on to something that was not recognised, so "it" is nothing from before."""
        if not self.is_thread:
            self._focus_since = turn.index

    def say(self, move: Move, assertion: Assertion, *support: Iterable[Span]) -> None:
        """Records an assertion that this move completes, citing the move and whatever else it rests on."""
        spans = {*move.spans, *assertion.spans, *(span for group in support for span in group)}
        ordered = sorted(spans, key=lambda span: (self._order[span.message_id], span.start))
        self.asserted.append((move, replace(assertion, spans=tuple(ordered))))

    def assertions(self) -> list[Assertion]:
        """Two moves of one message can say the same, as in "sure, on it"."""
        distinct: dict[tuple[int, Assertion], Assertion] = {}
        for move, assertion in self.asserted:
            distinct.setdefault((move.turn.index, replace(assertion, spans=())), assertion)
        return list(distinct.values())

    def _raise(self, name: Mention, turn: Turn, spans: tuple[Span, ...], *, focus: bool) -> Reference:
        for topic in reversed(self._topics):
            if _is_named(topic, name, turn):
                if focus:
                    self.refer(topic, turn)
                topic.is_finished = False
                return Reference(
                    topic, () if names.stems(name.text) == names.stems(topic.name.text) else topic.spans
                )
        topic = Topic(name, spans, turn, turn)
        if names.is_key(name):
            topic.standing = Standing.DISCUSSED
        self._topics.insert(len(self._topics) if focus else 0, topic)
        return Reference(topic)

    def _is_work(self, move: Move, topic: Topic) -> bool:
        """Whether what was taken for a lasting thing is assigned, has a deadline, or is named as work."""
        if (
            move.act not in ("take", "hold", "ask")
            or topic.introduced is not move.turn
            or "own" in move.signal
        ):
            return False
        has_deadline = any(other.act == "due" and other.bounds[0] >= move.bounds[0] for other in self.moves)
        return has_deadline or "assign" in move.signal.lower() or names.is_work(topic.name)

    def _alias(self, move: Move, topic: Topic, text: str) -> None:
        alias = names.thing(text, names.TASK if topic.is_task else "asset")
        if not alias or alias.text == topic.name.text or (names.is_key(alias) and names.is_key(topic.name)):
            return
        if names.is_key(alias):
            alias, topic.name = topic.name, alias
        topic.aliases.append(alias.text)
        if move.act != "issue" or names.is_key(topic.name):
            self.say(move, Assertion(ALIAS, alias, topic.name, move.turn.utterance.at, ()))

    @staticmethod
    def _is_ambiguous(candidates: list[Topic], move: Move) -> bool:
        """A pronoun could be any of a list of three or more, or either of two tickets in its sentence."""
        source = candidates[0].last_raised
        if source is move.turn:
            return move.act == "done" and len(set(TICKET.findall(move.sentence))) > 1
        return sum(topic.last_raised is source for topic in candidates) > 2


def _standing(move: Move) -> Standing:
    if move.act != "issue":
        return Standing.DISCUSSED
    return Standing.MENTIONED if move.frame.confidence else Standing.DOUBTFUL


def _is_named(topic: Topic, name: Mention, turn: Turn) -> bool:
    known = (topic.name.text, *topic.aliases)
    if any(names.stems(name.text) == names.stems(text) for text in known):
        return True
    # Within one message, "the API" and "the partner API" are more likely two things.
    if topic.introduced is turn:
        return False
    if names.is_key(topic.name) and any(names.recalls(name.text, text) for text in topic.aliases):
        return True
    return any(names.shortens(name.text, text) for text in known)
