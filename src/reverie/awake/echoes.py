"""Keeps memory from feeding on itself: what came out of it does not go back in as evidence."""

from dataclasses import replace

from reverie.incoming import Message, Origin
from reverie.language import recalled
from reverie.language.terms import content_words, stem

_REPEATED = 0.6


class Echoes:
    """Follows one import, so that it knows which context an assistant was last given in each conversation."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, str | None], set[str]] = {}

    def silenced(self, message: Message) -> Message:
        """A context is left out: a copy would outlive `forget`, and might be seen by more people."""
        text, taken = recalled.take_out(message.text)
        conversation = (message.channel.key, message.thread)
        if taken:
            self._given[conversation] = _stems("\n".join(taken))
        is_echo = message.origin != Origin.PERSON and _repeats(text, self._given.get(conversation))
        if is_echo or (taken and text.strip(" \t\r\n>`") == recalled.LEFT_OUT):
            return replace(message, text=text, origin=Origin.RECALLED)
        return replace(message, text=text) if taken else message


def _repeats(text: str, given: set[str] | None) -> bool:
    if recalled.cites_memory(text):
        return True
    if not given:
        return False
    said = _stems(text.replace(recalled.LEFT_OUT, ""))
    return len(said & given) >= _REPEATED * len(said)


def _stems(text: str) -> set[str]:
    return set(map(stem, content_words(text)))
