"""WebVTT. Teams names the speaker in a voice tag, and Zoom before a colon."""

import html
import re
from collections import Counter
from datetime import timedelta

from reverie.sources.files import File
from reverie.sources.meetings.cues import Cue, Transcript
from reverie.sources.reader import DamageError

START = re.compile(rb"\s*WEBVTT")

_PIECE = re.compile(r"(.+/[0-9]+)-[0-9]+")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
# Zoom does not escape angle brackets, so only WebVTT's own tags are removed.
_TAG = re.compile(r"</?(?:[vcibu]|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[0-9:.]+>")
_LONGEST_NAME = 80


def read(file: File) -> Transcript:
    import webvtt

    try:
        document = webvtt.from_string("\n".join(map(str.strip, file.text().lstrip().split("\n"))))
    except ValueError:
        raise DamageError("is not valid WebVTT: download it again") from None
    transcript = Transcript()
    for issue in document.parse_issues:
        damage = DamageError(
            "does not start a valid cue: give it times such as 00:01:02.000 --> 00:01:05.000"
        )
        transcript.skipped.append(damage.skipped(f"Line {issue.line} of {file.label}"))
    for caption in document.captions:
        start = timedelta(milliseconds=caption.start_in_milliseconds)
        piece = _PIECE.fullmatch(caption.identifier or "")
        parts = ["", *_VOICE.split(caption.raw_text)]
        for voice, said in zip(parts[::2], parts[1::2], strict=True):
            if text := _plain(said):
                transcript.cues.append(Cue(start, _plain(voice) or None, text, piece[1] if piece else None))
    if not any(cue.speaker for cue in transcript.cues):
        _split_off_speakers(transcript.cues)
    return transcript


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", markup)).split())


def _split_off_speakers(cues: list[Cue]) -> None:
    """A cue without a speaker can have a colon too, so the words before it must recur or read as a name."""
    uses = Counter(cue.text.partition(": ")[0] for cue in cues)
    for cue in cues:
        name, colon, said = cue.text.partition(": ")
        if colon and len(name) <= _LONGEST_NAME and (uses[name] > 1 or _reads_as_name(name)):
            cue.speaker, cue.text = name, said


def _reads_as_name(words: str) -> bool:
    first, *others = words.partition("(")[0].split() or [""]
    return not others or not (first.islower() or others[-1].islower() or len(others) > 4)
