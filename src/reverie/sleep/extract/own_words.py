"""Keeps only what a message's author says for themselves, and in earnest."""

import re
from collections.abc import Iterable

from reverie.assertions import Utterance
from reverie.incoming import Origin
from reverie.sleep.extract.moves import Turn
from reverie.sleep.extract.names import KEY
from reverie.store.episodes import Transcript

_BORROWED = re.compile(
    r"""```.*?(?:```|\Z)                                # code
      | ^[ \t]*>>>.*                                    # a quotation to the end
      | ^[ \t]*>[^\n]*                                  # a quoted line
      | ^[ \t]*\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|E|W)[\]:][^\n]*  # a line of a log
      | ^[ \t•*-]*(?:feat|chore|refactor|perf)(?:\([\w-]+\))?:[^\n]*  # a commit's subject
      | (?<![\w~])~~?(?![\s\d/~])[^~\n]+(?<!\s)~~?(?!\w)  # struck through, but not "~5 days" or "~/bin"
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_EMPHASIS = re.compile(r"[*`]")
_OFF_TOPIC = re.compile(r"(?i)#?(?:random|off.?topic|water.?cooler|banter|memes?|jokes|fun|chit.?chat)")


def is_banter(channel: str, utterances: Iterable[Utterance]) -> bool:
    """A deadpan joke reads like an announcement, so off-topic talk counts only if it names a ticket."""
    return bool(_OFF_TOPIC.fullmatch(channel)) and not any(KEY.search(said.text) for said in utterances)


def turns_of(transcript: Transcript) -> list[Turn]:
    return [Turn(index, said, own_words(said)) for index, said in enumerate(transcript.utterances)]


def own_words(utterance: Utterance) -> str:
    """The text with everything else blanked out, so that offsets still fit the stored message."""
    if utterance.origin in (Origin.ASSISTANT, Origin.RECALLED):
        return ""
    text = _BORROWED.sub(lambda found: " " * (len(found[0]) - 1) + "\n", utterance.text)
    return _EMPHASIS.sub(" ", text)
