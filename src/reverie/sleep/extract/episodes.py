"""Takes episodes through the steps of extraction."""

from collections.abc import Callable, Iterator, Sequence
from datetime import tzinfo

from reverie.assertions import Assertion
from reverie.models.tagger import Frame, Tagger
from reverie.sleep.extract import deciding, gate, holding, progress, replies
from reverie.sleep.extract.anchors import is_anchored
from reverie.sleep.extract.conversation import Conversation
from reverie.sleep.extract.mood import is_meant
from reverie.sleep.extract.moves import Move, Turn
from reverie.sleep.extract.own_words import is_banter, own_words
from reverie.store.episodes import Transcript

_RULES: dict[str, Callable[[Conversation, Move], None]] = {
    "take": holding.take,
    "hold": holding.hold,
    "drop": holding.drop,
    "ask": holding.ask,
    "whose": holding.whose,
    "issue": holding.issue,
    "due": progress.due,
    "done": progress.done,
    "block": progress.block,
    "unblock": progress.unblock,
    "need": progress.need,
    "unneed": progress.need,
    "decide": deciding.decide,
    "undo": deciding.undo,
    "propose": deciding.propose,
    "pick": deciding.pick,
    "yes": replies.yes,
    "no": replies.no,
}


def extract(episodes: Sequence[Transcript], zone: tzinfo) -> list[list[Assertion]]:
    """Each episode's assertions, in the order said. They depend on that episode alone."""
    turns = [_turns(episode) for episode in episodes]
    return [follow(episode, frames, zone) for episode, frames in zip(turns, _tag(turns), strict=True)]


def follow(turns: Sequence[Turn], frames: dict[int, list[Frame]], zone: tzinfo) -> list[Assertion]:
    """What a conversation asserts, given the frames of its turns by their index."""
    if not any(frames.values()):
        return []
    conversation = Conversation(turns, zone)
    for turn in turns:
        if turn.index in frames:
            conversation.begin(turn, list(_moves(turn, frames[turn.index])))
            replies.take_back(conversation, turn)
            holding.answer_with_name(conversation, turn)
            holding.ask_by_name(conversation, turn)
            for move in conversation.moves:
                _RULES[move.act](conversation, move)
            conversation.notice_keys(turn)
    return conversation.assertions()


def _turns(episode: Transcript) -> list[Turn]:
    if is_banter(episode.channel, episode.utterances):
        return []
    return [
        Turn(index, utterance, own_words(utterance)) for index, utterance in enumerate(episode.utterances)
    ]


def _moves(turn: Turn, frames: list[Frame]) -> Iterator[Move]:
    for move in (Move(turn, frame) for frame in frames):
        if is_meant(move) and is_anchored(move):
            yield move
        elif mention := move.as_mention():
            yield mention


def _tag(episodes: list[list[Turn]]) -> list[dict[int, list[Frame]]]:
    """Tags the turns that have cues, then those that their frames call for, until none is called for."""
    frames: list[dict[int, list[Frame]]] = [{} for _ in episodes]
    wanted = gate.cued(episodes)
    while places := [(number, index) for number, indexes in enumerate(wanted) for index in sorted(indexes)]:
        read = Tagger.load().read_messages([episodes[number][index].text for number, index in places])
        wanted = [set() for _ in episodes]
        for (number, index), found in zip(places, read, strict=True):
            frames[number][index] = found
            wanted[number].update(gate.context(episodes[number], index, found))
        wanted = [indexes - tagged.keys() for indexes, tagged in zip(wanted, frames, strict=True)]
    return frames
