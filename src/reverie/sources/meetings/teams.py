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
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT = f"{_WORD}t"
_SPACING = {f"{_WORD}p": "\n\n", f"{_WORD}br": "\n", f"{_WORD}tab": "\t"}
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
        body = Document(content).element
    except LimitError:
        raise
    except Exception as error:  # python-docx passes on whatever zipfile, zlib and lxml raise
        raise DamageError("is not a readable Word document: download it again") from error
    # One walk over the elements is far quicker than asking each paragraph for its text.
    text = "".join(_SPACING.get(element.tag) or element.text or "" for element in body.iter(_TEXT, *_SPACING))
    return "\n".join(map(str.strip, text.split("\n")))
