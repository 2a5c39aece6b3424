"""JSON Lines and JSON arrays. Members are spliced into each object's own text."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import batched, chain, islice
from typing import Any, BinaryIO, NamedTuple

from sayable.errors import SayableError
from sayable.tables.columns import read_layout
from sayable.tables.rows import read_lines
from sayable.tables.source import BYTE_ORDER_MARK, Source
from sayable.tables.table import ROWS_PER_BATCH, Batch, Filled, ReadOptions, Table, Value, splice

_RECORDS_SEARCHED_FOR_KEYS = 1000
_DECODE = json.JSONDecoder().raw_decode
_SPACE = re.compile(rf"[ \t\r\n{BYTE_ORDER_MARK}]*")
_PUNCTUATION = re.compile(r"\s*[,:]?\s*")
_ARRAY_GOES_ON = re.compile(r"\s*(?:,\s*|(\]\s*\Z))")


class _Record(NamedTuple):
    line: int
    text: str
    """The value, with the punctuation and space that follow it."""
    start: int
    end: int
    value: Any


class JsonTable(Table):
    format = "json"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        text = source.text(options.encoding)
        self._encoding = text.encoding
        start = text.read(4096)
        text.seek(0)
        is_array = start.startswith("[", _skip(_SPACE, start, 0))
        self.description = "JSON array" if is_array else "JSON Lines"
        records = _array_records(text.read()) if is_array else _line_records(read_lines(text))
        first = list(islice(records, _RECORDS_SEARCHED_FOR_KEYS))
        keys = (key for record in first if isinstance(record.value, dict) for key in record.value)
        self.layout = read_layout(list(dict.fromkeys(keys)), options.column)
        self._records = chain(first, records)

    def batches(self, columns: Sequence[str | None]) -> Iterator[Batch]:
        for records in batched(self._records, ROWS_PER_BATCH):
            objects = [record.value if isinstance(record.value, dict) else {} for record in records]
            cells = [[members.get(name) for members in objects] for name in columns]
            yield Batch([record.line for record in records], cells, records)

    def write(self, out: BinaryIO, columns: Sequence[str], filled: Filled) -> None:
        for batch, values in filled:
            rows = zip(batch.rows, *values, strict=True)
            text = "".join(self._edited(record, columns, row) for record, *row in rows)
            out.write(text.encode(self._encoding, "surrogateescape"))

    def _edited(self, record: _Record, columns: Sequence[str], values: Sequence[Value]) -> str:
        if not isinstance(record.value, dict) or not record.value:
            return record.text
        last = len(record.text[: record.end - 1].rstrip())
        indent = record.text[record.start + 1 : _skip(_SPACE, record.text, record.start + 1)] or " "
        edits = []
        for column, value in zip(columns, values, strict=True):
            name = self.layout.spare(column, column in record.value)
            written = json.dumps(value, ensure_ascii=self._encoding != "utf-8")
            if name not in record.value:
                edits.append((last, last, f",{indent}{json.dumps(name)}: {written}"))
            elif value is not None:
                edits.append((*_member_spans(record)[name], written))
        return str(splice(record.text, edits))


def _line_records(lines: Iterator[str]) -> Iterator[_Record]:
    for number, line in enumerate(lines, start=1):
        start = _skip(_SPACE, line, 0)
        value, end = _decode(line, start, number) if start < len(line) else (None, start)
        if line[end:].strip():
            raise SayableError(
                f"line {number} holds more than one JSON value; put one on each line"
            )
        yield _Record(number, line, start, end, value)


def _array_records(text: str) -> Iterator[_Record]:
    done, line = 0, 1
    start = _skip(_SPACE, text, text.index("[") + 1)
    while done < len(text) and not (done == 0 and text.startswith("]", start)):
        value, end = _decode(text, start, 1)
        if not (after := _ARRAY_GOES_ON.match(text, end)) or (after.end() == len(text)) != bool(
            after[1]
        ):
            line = text.count("\n", 0, end) + 1
            raise SayableError(
                f"line {line}: the JSON array is broken or cut short; export it again"
            )
        own_line = line + text.count("\n", done, start)
        yield _Record(own_line, text[done : after.end()], start - done, end - done, value)
        line += text.count("\n", done, after.end())
        done = start = after.end()


def _decode(text: str, start: int, first_line: int) -> tuple[Any, int]:
    try:
        return _DECODE(text, start)
    except (ValueError, RecursionError) as error:
        place = min(getattr(error, "pos", start), len(text.rstrip()))
        line = first_line + text.count("\n", 0, place)
        raise SayableError(
            f"line {line}: not valid JSON ({getattr(error, 'msg', error)}); "
            "the file must be one array of objects, or one object a line"
        ) from None


def _member_spans(record: _Record) -> dict[str, tuple[int, int]]:
    text, spans, end = record.text, {}, record.start + 1
    while text[start := _skip(_PUNCTUATION, text, end)] != "}":
        key, end = _DECODE(text, start)
        start = _skip(_PUNCTUATION, text, end)
        _, end = _DECODE(text, start)
        spans[key] = start, end
    return spans


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
