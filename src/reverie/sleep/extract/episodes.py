"""Takes episodes through the steps of extraction."""

from collections.abc import Callable, Sequence
from datetime import tzinfo

from reverie.assertions import Assertion
from reverie.sleep.extract import (
    antecedents,
    bursts,
    deciding,
    fragments,
    gate,
    holding,
    progress,
    reading,
    reasons,
    replies,
)
from reverie.sleep.extract.conversation import Conversation
from reverie.sleep.extract.moves import Move, Turn
from reverie.sleep.extract.own_words import in_earnest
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
    turns = [bursts.joined(in_earnest(episode)) for episode in episodes]
    return [follow(episode, moves, zone) for episode, moves in zip(turns, _read(turns), strict=True)]


def follow(turns: Sequence[Turn], moves: dict[int, list[Move]], zone: tzinfo) -> list[Assertion]:
    """What a conversation asserts, given the moves of its turns by their index."""
    if not any(moves.values()):
        return []
    conversation = Conversation(turns, zone)
    for turn in turns:
        if turn.index in moves:
            conversation.begin(turn, moves[turn.index])
            replies.take_back(conversation, turn)
            holding.answer_with_name(conversation, turn)
            holding.ask_by_name(conversation, turn)
            holding.ask_about(conversation, turn)
            for move in conversation.moves:
                _RULES[move.act](conversation, move)
            reasons.explain(conversation, turn)
            replies.correct(conversation, turn)
            conversation.notice_keys(turn)
    return conversation.assertions()


def _read(episodes: list[list[Turn]]) -> list[dict[int, list[Move]]]:
    """Reads the turns that have cues, then those that their moves call for, until none is called for."""
    moves: list[dict[int, list[Move]]] = [{} for _ in episodes]
    wanted = gate.cued(episodes)
    while places := [(number, index) for number, indexes in enumerate(wanted) for index in sorted(indexes)]:
        read = reading.read([episodes[number][index] for number, index in places])
        wanted = [set() for _ in episodes]
        for (number, index), found in zip(places, read, strict=True):
            moves[number][index] = found
            wanted[number].update(gate.context(episodes[number], found))
        wanted = [indexes - done.keys() for indexes, done in zip(wanted, moves, strict=True)]
    for turns, found_in_turns in zip(episodes, moves, strict=True):
        fragments.answer(turns, found_in_turns)
        fragments.correct(turns, found_in_turns)
        antecedents.supply(turns, found_in_turns)
    return moves
