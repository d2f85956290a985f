"""One read-only view of a file, a folder or a zip archive. Nothing is extracted to disk."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from reverie.errors import InputError, LimitError
from reverie.sources import limits
from reverie.sources.reader import DamageError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

NOT_UTF8 = "is not UTF-8 text: save the file as UTF-8"
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")

_CHUNK = 256 * 1024
_HEAD = 64 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ZIP_ENCRYPTED = 0x1
_ZIP_UTF8_NAME = 0x800
_ZIPPED_PART = re.compile(r".*part[-_ ]?[0-9]+[^/]*\.zip", re.IGNORECASE)
_READ_ERRORS = (
    OSError,
    EOFError,
    zlib.error,
    zstd.ZstdError,
    BadZipFile,
    UnicodeDecodeError,
    NotImplementedError,
)

# Some content, and how much of the file's `size` has been used up by its end.
_Chunks = Iterator[tuple[bytes, int]]


@dataclass(slots=True, eq=False)
class File:
    """A file of an export. `parts` is its path there, and `label` names it in messages."""

    parts: tuple[str, ...]
    label: str
    size: int
    _open: Callable[[], _Chunks]
    _on_read: Callable[[int], None]

    @property
    def suffix(self) -> str:
        """The extension in lower case, without that of any compression."""
        return Path(self._plain_name).suffix.lower()

    @property
    def stem(self) -> str:
        return Path(self._plain_name).stem

    @property
    def _plain_name(self) -> str:
        return self.parts[-1].removesuffix(".gz").removesuffix(".zst")

    def head(self) -> bytes:
        """Enough of the start to recognise a format by. It does not count as progress."""
        return next(replace(self, _on_read=lambda size: None).chunks(), b"")[:_HEAD]

    def text(self) -> str:
        """All of the file, with plain line feeds and no NUL."""
        try:
            return io.TextIOWrapper(io.BytesIO(self.read()), "utf-8").read().replace("\0", "")
        except UnicodeDecodeError:
            raise DamageError(NOT_UTF8) from None

    def read(self) -> bytes:
        if self.size > limits.LARGEST_DOCUMENT:
            raise too_large(self.label, limits.LARGEST_DOCUMENT)
        content = bytearray()
        for chunk in self.chunks():
            content += chunk
            if len(content) > limits.LARGEST_DOCUMENT:
                raise too_large(self.label, limits.LARGEST_DOCUMENT)
        return bytes(content)

    def lines(self, longest: int | None = None) -> Iterator[bytes]:
        """Split at line feeds only. The last is empty if the file ends with one."""
        longest = longest or limits.LONGEST_LINE
        unfinished = bytearray()
        for chunk in self.chunks():
            first, *others = chunk.split(b"\n")
            unfinished += first
            if len(unfinished) > longest:
                raise too_large(f"A line of {self.label}", longest)
            if others:
                yield bytes(unfinished)
                unfinished = bytearray(others.pop())
                yield from others
        yield bytes(unfinished)

    def chunks(self) -> Iterator[bytes]:
        """The content, unpacked and without a byte order mark."""
        reported = 0
        try:
            for chunk, position in self._open():
                self._on_read(position - reported)
                yield chunk if reported else chunk.removeprefix(codecs.BOM_UTF8)
                reported = position
        except _READ_ERRORS as error:
            raise DamageError(_unreadable(error)) from error


class ChunkStream(io.RawIOBase):
    """Chunks as a file object, for the libraries that want one."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._current = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if self._current.tell() == len(self._current.getvalue()):
            self._current = io.BytesIO(next(self._chunks, b""))
        return self._current.readinto(buffer)


class Files:
    """The files at `path`, in order of name, without hidden ones."""

    def __init__(self, path: Path, resources: ExitStack) -> None:
        self.path = path
        self.bytes_read = 0
        self._resources = resources
        self._unpacked = 0
        found = self._in_folder() if path.is_dir() else self._in_file()
        self.all = sorted(islice(found, limits.MOST_FILES + 1), key=lambda file: file.parts)
        if len(self.all) > limits.MOST_FILES:
            raise LimitError(f"{path} holds more than {limits.MOST_FILES:,} files: import it in parts.")
        if sum(file.size for file in self.all) > limits.LARGEST_EXPORT:
            raise too_large(str(path), limits.LARGEST_EXPORT)

    def _in_folder(self) -> Iterator[File]:
        for folder, subfolders, names in os.walk(self.path, onerror=_raise):
            subfolders[:] = [name for name in subfolders if not _is_hidden(name)]
            for name in names:
                path = Path(folder, name)
                if not _is_hidden(name) and path.is_file():
                    parts = tuple(map(_printable, path.relative_to(self.path).parts))
                    yield self._member(parts, path.stat().st_size, partial(_disk_chunks, path))

    def _in_file(self) -> Iterator[File]:
        path = self.path
        size = path.stat().st_size
        if not path.is_file():
            raise InputError(f"{path} is a pipe or a device: save its content to a file and import that.")
        with path.open("rb") as stream:
            magic = stream.read(4)
        archive = self._resources.enter_context(ZipFile(path)) if magic.startswith(ZIP_MAGIC) else None
        if archive and "word/document.xml" not in archive.namelist():
            yield from self._in_zip(archive, size)
        else:
            chunks = partial(_disk_chunks, path)
            yield File((_printable(path.name),), _printable(str(path)), size, chunks, self._count)

    def _in_zip(self, archive: ZipFile, packed: int, within: tuple[str, ...] = ()) -> Iterator[File]:
        # zipfile never returns more than an entry's declared size, so the declarations can be trusted.
        self._unpacked += unpacked_size(archive)
        check_expansion(str(self.path), packed, self._unpacked)
        for entry in archive.infolist():
            parts = (*within, *(part for part in _zip_name(entry).split("/") if part != "."))
            if not parts or not parts[-1] or any(map(_is_hidden, parts)):
                continue
            if entry.flag_bits & _ZIP_ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise InputError(
                    f"{self.path} is encrypted or does not use Deflate: unpack it and import the folder."
                )
            if not within and _ZIPPED_PART.fullmatch(parts[-1]):  # a very large export is a zip of zips
                part = ZipFile(self._resources.enter_context(archive.open(entry)))
                yield from self._in_zip(self._resources.enter_context(part), packed, parts)
            else:
                yield self._member(parts, entry.file_size, partial(_zip_chunks, archive, entry))

    def _member(self, parts: tuple[str, ...], size: int, chunks: Callable[[], _Chunks]) -> File:
        return File(parts, "/".join((_printable(str(self.path)), *parts)), size, chunks, self._count)

    def _count(self, size: int) -> None:
        self.bytes_read += size


@contextmanager
def open_files(path: Path) -> Iterator[Files]:
    with ExitStack() as resources:
        try:
            files = Files(path, resources)
        except FileNotFoundError as error:
            raise InputError(f"{path} does not exist: check the path.") from error
        except _READ_ERRORS as error:
            raise InputError(f"{getattr(error, 'filename', None) or path} {_unreadable(error)}.") from error
        yield files


def _disk_chunks(path: Path) -> _Chunks:
    with path.open("rb") as packed, _unpacking(packed) as stream:
        # read1 hands over all that precedes a cut-off end, which read would discard.
        while chunk := stream.read1(_CHUNK):
            check_expansion(str(path), packed.tell(), stream.tell())
            yield chunk, packed.tell()


def _unpacking(stream: io.BufferedReader) -> io.BufferedIOBase:
    magic = stream.raw.read(4) or b""
    stream.raw.seek(0, io.SEEK_SET)
    if magic.startswith(_GZIP_MAGIC):
        return gzip.GzipFile(fileobj=stream)
    return zstd.ZstdFile(stream) if magic == _ZSTD_MAGIC else stream


def _zip_chunks(archive: ZipFile, entry: ZipInfo) -> _Chunks:
    with archive.open(entry) as stream:
        while chunk := stream.read(_CHUNK):
            yield chunk, stream.tell()


def unpacked_size(archive: ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())


def check_expansion(label: str, packed: int, unpacked: int) -> None:
    if unpacked > limits.LARGEST_EXPORT:
        raise too_large(f"The content of {label}", limits.LARGEST_EXPORT)
    if unpacked > max(limits.EXPANSION_ALLOWANCE, packed * limits.GREATEST_EXPANSION):
        raise LimitError(
            f"{label} expands to more than {limits.GREATEST_EXPANSION} times its size: "
            "if you trust it, unpack it and import the result."
        )


def _zip_name(entry: ZipInfo) -> str:
    name = entry.filename.replace("\\", "/")
    if entry.flag_bits & _ZIP_UTF8_NAME:
        return name
    try:
        return name.encode("cp437").decode()  # Slack writes UTF-8 names without saying so
    except UnicodeError:
        return name


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__uploads")


def _printable(name: str) -> str:
    """A name that is not valid in the file system's encoding holds lone surrogates."""
    return os.fsencode(name).decode(errors="replace")


def too_large(what: str, limit: int) -> LimitError:
    return LimitError(f"{what} is larger than the limit of {limit // limits.MIB:,} MiB: split it into parts.")


def _unreadable(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read ({error.strerror}): check the path and its permissions"
    return "is cut short or corrupt: download or export it again"


def _raise(error: OSError) -> NoReturn:
    raise error
