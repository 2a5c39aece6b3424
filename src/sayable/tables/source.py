"""Opens a file or standard input, gzipped or not, as bytes or as text."""

import codecs
import gzip
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from sayable.errors import SayableError

STANDARD_STREAM = Path("-")
BYTE_ORDER_MARK = "\ufeff"

_BLOCK = 1 << 17
_USUAL_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


@dataclass(frozen=True)
class Source:
    stream: BinaryIO
    """Seekable, and without any gzip."""
    suffix: str
    """The file's ending, such as "csv"; empty for standard input."""

    def head(self, size: int = 1024) -> bytes:
        self.stream.seek(0)
        start = self.stream.read(size)
        self.stream.seek(0)
        return start

    def text(self, encoding: str | None) -> TextIO:
        """Decode so that encoding again gives the same bytes: the byte order mark, line ends
        and undecodable bytes all stay in the text."""
        try:
            codec = codecs.lookup(encoding or self._detect_encoding()).name.removesuffix("-sig")
            if codec == "utf-16":
                codec += "-be" if self.head(2) == codecs.BOM_UTF16_BE else "-le"
            self.stream.seek(0)
            return _Borrowed(self.stream, codec, errors="surrogateescape", newline="")
        except LookupError:
            raise SayableError(f"unknown encoding {encoding!r}; try utf-8 or cp1252") from None

    def _detect_encoding(self) -> str:
        import chardet

        # Encodings agree on ASCII, so only the first stretch that is something else can tell.
        self.stream.seek(0)
        while (block := self.stream.read(_BLOCK) + self.stream.readline(_BLOCK)).isascii():
            if not block or b"\0" in block:
                break
        found = chardet.detect(block, max_bytes=2 * _BLOCK, include_encodings=_USUAL_ENCODINGS)
        return found["encoding"] or "utf-8"


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """Leave the stream open: it is the source's to close."""


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    with ExitStack() as stack:
        try:
            piped = path == STANDARD_STREAM
            stream: BinaryIO = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise SayableError(f"cannot read {path}: {error.strerror}; check the path") from None
        if piped or not stream.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = cast(BinaryIO, copy)
        source = Source(stream, suffix_of(path))
        if source.head(2) == b"\x1f\x8b":
            source = Source(cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb")), source.suffix)
        try:
            yield source
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise SayableError(
                f"{path}: its compressed data is cut short or damaged near byte {stream.tell():,} "
                f"({error}); download or export it again"
            ) from None
        except UnicodeDecodeError as error:
            raise SayableError(
                f"{path} is not {error.encoding} text before byte {stream.tell():,} "
                f"({error.reason}); name its encoding with --encoding"
            ) from None
