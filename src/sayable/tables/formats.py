"""Chooses a file's format by its content. Each is imported only when used."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

from sayable.errors import SayableError
from sayable.tables.source import STANDARD_STREAM, Source, open_source
from sayable.tables.table import ReadOptions, Table

FORMAT_OF_SUFFIX = {
    **dict.fromkeys(("csv", "tsv", "txt", "lines"), "text"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "json"),
    **dict.fromkeys(("xml", "rss", "atom"), "xml"),
    **dict.fromkeys(("xlsx", "xlsm"), "xlsx"),
    "parquet": "parquet",
}


@contextmanager
def open_table(path: Path, options: ReadOptions | None = None) -> Iterator[Table]:
    """Every error about the file, however late it is found, starts with the file's name."""
    options = options or ReadOptions()
    with open_source(path) as source:
        name = "standard input" if path == STANDARD_STREAM else path
        try:
            yield _reader(_format_of(source, options))(source, options)
        except BadZipFile as error:
            raise SayableError(f"{name} is no sound workbook ({error}); save it as XLSX") from None
        except SayableError as error:
            raise SayableError(f"{name}: {error}") from None


def _format_of(source: Source, options: ReadOptions) -> str:
    head = source.head()
    if head.startswith(b"PAR1"):
        return "parquet"
    if head.startswith(b"PK\3\4"):
        return "xlsx"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise SayableError("it is an old or password-protected Excel file; save it as plain XLSX")
    named = FORMAT_OF_SUFFIX.get(options.format or source.suffix)
    if named and (options.format or source.suffix != "txt"):
        return named
    start = head.translate(None, b"\0\xef\xbb\xbf\xfe\xff \t\r\n")
    if start.startswith((b'{"', b"[{")):
        return "json"
    return "xml" if start.startswith((b"<?xml", b"<rss", b"<feed", b"<!--")) else "text"


def _reader(name: str) -> Callable[[Source, ReadOptions], Table]:
    match name:
        case "parquet":
            from sayable.tables.parquet import ParquetTable

            return ParquetTable
        case "xlsx":
            from sayable.tables.workbook import Workbook

            return Workbook
        case "json":
            from sayable.tables.json_records import JsonTable

            return JsonTable
        case "xml":
            from sayable.tables.xml_feed import XmlFeed

            return XmlFeed
    from sayable.tables.delimited import DelimitedTable

    return DelimitedTable
