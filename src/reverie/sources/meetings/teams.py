"""Teams' transcripts in Word documents."""

import io
import re
from zipfile import ZipFile

from reverie.errors import LimitError
from reverie.sources import limits
from reverie.sources.files import File, check_expansion, too_large, unpacked_size
from reverie.sources.meetings.cues import CLOCK, Cue, Transcript, offset
from reverie.sources.reader import DamageError

_TIMES_THEN_SPEAKER = re.compile(
    rf"^(?P<clock>{CLOCK})[.0-9]* --> [0-9:.]+\n(?:(?P<speaker>.+)\n(?=.))?", re.MULTILINE
)
_SPEAKER_THEN_TIME = re.compile(
    rf"^(?P<speaker>\S.{{0,100}}?)(?:[ \xa0]{{2,9}}|\t)(?P<clock>{CLOCK})$", re.MULTILINE
)
_NOTICE = re.compile(r"^.{0,100} (?:started|stopped) transcription$", re.MULTILINE)


def read(file: File) -> Transcript:
    text = _NOTICE.sub("", _text(file))
    starts = list(_TIMES_THEN_SPEAKER.finditer(text)) or list(_SPEAKER_THEN_TIME.finditer(text))
    ends = [*(start.start() for start in starts[1:]), None]
    return Transcript(
        [
            Cue(offset(start["clock"]), start["speaker"], " ".join(text[start.end() : end].split()))
            for start, end in zip(starts, ends, strict=False)
        ]
    )


def _text(file: File) -> str:
    from docx import Document

    content = io.BytesIO(file.read())
    try:
        with ZipFile(content) as archive:
            size = unpacked_size(archive)
        check_expansion(file.label, file.size, size)
        if size > limits.LARGEST_DOCUMENT:
            raise too_large(f"The content of {file.label}", limits.LARGEST_DOCUMENT)
        paragraphs = [paragraph.text for paragraph in Document(content).paragraphs]
    except LimitError:
        raise
    except Exception as error:  # python-docx passes on whatever zipfile, zlib and lxml raise
        raise DamageError("is not a readable Word document: download it again") from error
    return "\n\n".join("\n".join(map(str.strip, paragraph.split("\n"))) for paragraph in paragraphs)
