"""Keeps only what a message's author says for themselves."""

import re

from reverie.assertions import Utterance
from reverie.incoming import Origin

_BORROWED = re.compile(
    r"""```.*?(?:```|\Z)                                # code
      | ^[ \t]*>>>.*                                    # a quotation to the end
      | ^[ \t]*>[^\n]*                                  # a quoted line
      | (?<![\w~])~~?(?![\s\d/~])[^~\n]+(?<!\s)~~?(?!\w)  # struck through, but not "~5 days" or "~/bin"
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_EMPHASIS = re.compile(r"[*`]")


def own_words(utterance: Utterance) -> str:
    """The text with everything else blanked out, so that offsets still fit the stored message."""
    if utterance.origin in (Origin.ASSISTANT, Origin.RECALLED):
        return ""
    text = _BORROWED.sub(lambda found: " " * (len(found[0]) - 1) + "\n", utterance.text)
    return _EMPHASIS.sub(" ", text)
