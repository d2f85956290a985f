"""Keeps only what a message's author says for themselves, and in earnest."""

import re
from itertools import dropwhile

from reverie.assertions import Utterance
from reverie.graph.names import TICKET
from reverie.incoming import Origin
from reverie.sleep.extract.moves import SHORT_EXCHANGE, Turn
from reverie.store.episodes import Transcript

_BORROWED = re.compile(
    r"""```.*?(?:```|\Z)                                # code
      | ^[ \t]*>>>.*                                    # a quotation to the end
      | ^[ \t]*(?:-+\ ?Forwarded\ |From:[^\n]+\n(?:Sent|Date|To|Subject):).*  # a pasted email
      | ^[ \t]*\[\d\d?:\d\d[\w: ]{0,7}\]\ ?[<@]?[\w ]{1,30}[:>][^\n]*  # a line of another chat
      | ^[^\n]{1,40}\ \d\d?:\d\d(?:\ [AP]M)?\n(?=.{1,500}\ \d\d?:\d\d(?:\ [AP]M)?\n).*  # or a copy of one
      | ^[ \t]*(?:Question|Exercise)\ \d+[.:)].*        # a quiz
      | ^[ \t]*>[^\n]*                                  # a quoted line
      | ^[ \t]*\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|E|W)[\]:][^\n]*  # a line of a log
      | ^[ \t]*\[(?:FIRING|RESOLVED|ALERT|CRITICAL)\b[^\n]*  # an alert
      | ^[ \t•*-]*(?:feat|chore|refactor|perf)(?:\([\w-]+\))?:[^\n]*  # a commit's subject
      | (?<![\w~])~~?(?![\s\d/~])[^~\n]+(?<!\s)~~?(?!\w)  # struck through, but not "~5 days" or "~/bin"
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_EMPHASIS = re.compile(r"[*`]")
_OFF_TOPIC = re.compile(r"(?i)#?(?:random|off.?topic|water.?cooler|banter|memes?|jokes|fun|chit.?chat)")
_TURNS_TO_WORK = re.compile(
    rf"{TICKET.pattern}|(?i:\b(?:(?:work|shop) (?:talk|thing|stuff|question|note|related)"
    r"|talk(?:ing)? (?:work|shop)|wrong (?:channel|place),? but|serious(?:ly)? (?:note|though|tho|question)"
    r"|(?:jokes?|joking) aside|while (?:i have|i.ve got) you|while you.?re (?:all )?here)\b)"
)


def in_earnest(transcript: Transcript) -> list[Turn]:
    """A deadpan joke reads like an announcement, so off-topic talk counts only once it turns to work."""
    turns = turns_of(transcript)
    if not _OFF_TOPIC.fullmatch(transcript.channel):
        return turns
    return list(dropwhile(lambda turn: not _TURNS_TO_WORK.search(turn.text), turns))


def turns_of(transcript: Transcript) -> list[Turn]:
    said = transcript.utterances
    is_busy = len(said) > SHORT_EXCHANGE
    return [Turn(index, each, own_words(each), is_in_crowd=is_busy) for index, each in enumerate(said)]


def own_words(utterance: Utterance) -> str:
    """The text with everything else blanked out, so that offsets still fit the stored message."""
    if utterance.origin in (Origin.ASSISTANT, Origin.RECALLED):
        return ""
    text = _BORROWED.sub(lambda found: " " * (len(found[0]) - 1) + "\n", utterance.text)
    return _EMPHASIS.sub(" ", text)
