"""Zoom's text files: saved captions, a cloud recording's chat, and chat saved on a computer."""

import re
from itertools import islice

from reverie.incoming import Skipped
from reverie.sources.files import File
from reverie.sources.meetings.cues import Cue, Transcript, offset
from reverie.sources.reader import SYSTEM_EVENT

_CLOCK = r"(?P<clock>[0-9]{1,2}:[0-9]{2}:[0-9]{2})"
_CAPTION = re.compile(rf"^ *\[(?P<speaker>.{{1,100}})\] {_CLOCK}[ \t]*$", re.MULTILINE)
_CLOUD_CHAT = re.compile(
    rf"^ *{_CLOCK}(?: ?\t| {{2,9}})(?! *From )(?P<speaker>[^\t\n]{{1,100}}?):(?: ?\t| {{2}}|$)", re.MULTILINE
)
_SAVED_CHAT = re.compile(
    rf"^ *(?:[0-9-]{{10}} )?{_CLOCK}[ \t]+From {{1,2}}(?P<speaker>[^:\n]{{1,100}}?)"
    r"(?: {1,2}[Tt]o {1,2}(?P<recipient>[^:\n]{1,100}?))? ?:",
    re.MULTILINE,
)
_TITLE_LINES = 3
_DIRECT = re.compile(r" ?\((?:direct message|privately)\)", re.IGNORECASE)
_QUOTED = re.compile(r'Replying to ["“].{0,200}?["”]:?[ \t]*(?:\n|$)', re.DOTALL)
_REACTION = re.compile(
    r'(?:Reacted to ["“].*["”] with .{1,20}|Removed an? .{1,20} reaction from ["“].*)', re.DOTALL
)


def layout(text: str) -> re.Pattern[str] | None:
    """By the first line, or by two entries under a short title that someone added."""
    lines = list(islice(filter(str.strip, text.split("\n")), _TITLE_LINES + 1))
    for heading in (_CAPTION, _SAVED_CHAT, _CLOUD_CHAT):
        if any(map(heading.match, lines)) and (heading.match(lines[0]) or len(heading.findall(text)) > 1):
            return heading
    return None


def read(file: File) -> Transcript:
    text = file.text()
    heading = layout(text) or _CAPTION
    transcript = Transcript(wall_clock=heading is not _CLOUD_CHAT, is_chat=heading is not _CAPTION)
    starts = list(heading.finditer(text))
    if starts and text[: starts[0].start()].strip():
        transcript.skipped.append(Skipped("title"))
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=False):
        said = "\n".join(map(str.strip, text[start.end() : end].strip().split("\n")))
        if _REACTION.fullmatch(said):
            transcript.skipped.append(SYSTEM_EVENT)
            continue
        if quoted := _QUOTED.match(said):
            said = said[quoted.end() :].strip()
        recipient = _DIRECT.sub("", start.groupdict().get("recipient") or "").strip()
        is_direct = recipient.casefold() not in ("", "everyone", "all participants")
        speaker = start["speaker"].strip()
        transcript.cues.append(
            Cue(offset(start["clock"]), speaker, said, None, recipient if is_direct else None)
        )
    return transcript
