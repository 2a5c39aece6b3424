"""Output that appears whole or not at all."""

import gzip
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from sayable.errors import SayableError
from sayable.tables.source import STANDARD_STREAM


@contextmanager
def open_destination(path: Path) -> Iterator[BinaryIO]:
    is_stream = path == STANDARD_STREAM or path.is_fifo() or path.is_char_device()
    try:
        with _held_back(path) if is_stream else _replacing(path.resolve()) as out:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", compresslevel=4, fileobj=out, mtime=0) as packed:
                    yield cast(BinaryIO, packed)
            else:
                yield out
    except BrokenPipeError, gzip.BadGzipFile:
        raise
    except OSError as error:
        raise SayableError(
            f"cannot write {path}: {error.strerror or error}; no file was changed"
        ) from None


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.is_dir():
        raise SayableError(f"{path} is a folder; name the file to write")
    partial = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as out:
            if path.exists():
                shutil.copymode(path, partial)
            yield out
            out.flush()
            os.fsync(out.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _held_back(path: Path) -> Iterator[BinaryIO]:
    with tempfile.TemporaryFile() as held:
        yield cast(BinaryIO, held)
        held.seek(0)
        if path == STANDARD_STREAM:
            shutil.copyfileobj(held, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with path.open("wb") as stream:
                shutil.copyfileobj(held, stream)
