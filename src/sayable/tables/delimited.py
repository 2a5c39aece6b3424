"""CSV, TSV and their like, and plain lists of titles."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import batched, chain, islice
from typing import BinaryIO

from sayable.errors import SayableError
from sayable.tables.columns import (
    ROWS_SEARCHED_FOR_HEADER,
    Layout,
    find_header,
    no_title_column,
    read_layout,
)
from sayable.tables.rows import Dialect, Row, read_lines, unquote
from sayable.tables.source import BYTE_ORDER_MARK, Source
from sayable.tables.table import ROWS_PER_BATCH, Batch, Filled, ReadOptions, Table, Value, as_text

_SEPARATORS = {",": "comma", "\t": "tab", ";": "semicolon", "|": "pipe", "~": "tilde"}


class DelimitedTable(Table):
    format = "text"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        text = source.text(options.encoding)
        self._encoding = text.encoding
        lines = read_lines(text)
        start = list(islice(lines, ROWS_SEARCHED_FOR_HEADER)) or [""]
        self._above = BYTE_ORDER_MARK if start[0].startswith(BYTE_ORDER_MARK) else ""
        start[0] = start[0].removeprefix(BYTE_ORDER_MARK)
        if "\0" in start[0]:
            raise SayableError("it is not text, a workbook or Parquet; export it as CSV or XLSX")

        kind = options.format or source.suffix
        found = None if kind == "lines" else _find_header(start, options.column, kind)
        self._header: Row | None = None
        if found:
            self._dialect, self._header = found
            self.layout = read_layout(list(map(unquote, self._header.cells)), options.column)
            self._above += "".join(start[: self._header.line - 1])
            self.description = f"{_SEPARATORS[self._dialect.separator]}-separated text"
            rows = self._dialect.rows(
                chain(start[self._header.line - 1 :], lines), self._header.line, self._width
            )
            self._rows: Iterator[Row] = islice(rows, 1, None)
        else:
            _refuse_unless_list(start, options.column, kind)
            self._dialect, self.layout = Dialect("\t"), Layout(["title"], "title")
            self.description = "one title a line"
            self._rows = _whole_lines(chain(filter(None, start), lines))
        self.description += f" in {self._encoding}"

    @property
    def _width(self) -> int:
        return len(self.layout.header)

    def batches(self, columns: Sequence[str | None]) -> Iterator[Batch]:
        indices = list(map(self.layout.index, columns))
        for rows in batched(map(self._fitted, self._rows), ROWS_PER_BATCH):
            cells: list[list[str | None]] = [
                [None] * len(rows)
                if index is None
                else [unquote(row.cells[index]) if index < len(row.cells) else None for row in rows]
                for index in indices
            ]
            yield Batch([row.line for row in rows], cells, rows)

    def write(self, out: BinaryIO, columns: Sequence[str], filled: Filled) -> None:
        header = list(self.layout.header)
        added = [name for name in columns if name not in header]
        indices = [(header + added).index(name) for name in columns]
        width, join, blanks = len(header), self._dialect.separator.join, [""] * len(added)

        def emit(text: str) -> None:
            out.write(text.encode(self._encoding, "surrogateescape"))

        emit(self._above)
        if self._header:
            emit(join([*self._header.cells, *map(self._cell, added)]) + self._header.end)
        for batch, values in filled:
            lines = []
            for (_, cells, end), *row_values in zip(batch.rows, *values, strict=True):
                if len(cells) > 1 or cells[0].strip():
                    cells[width:width] = [""] * (width - len(cells)) + blanks
                    for index, value in zip(indices, row_values, strict=True):
                        if value is not None:
                            cells[index] = self._cell(value)
                lines.append(join(cells) + end)
            emit("".join(lines))

    def _cell(self, value: Value) -> str:
        text = as_text(value)
        if not text.isascii():  # a decoded entity may be a character that the encoding lacks
            text = text.encode(self._encoding, "replace").decode(self._encoding)
        return self._dialect.cell(text)

    def _fitted(self, row: Row) -> Row:
        width = self._width
        if len(row.cells) <= width:
            return row
        if width == 1:  # a list under a heading: its separators are the title's own
            return row._replace(
                cells=[self._dialect.quote(self._dialect.separator.join(row.cells))]
            )
        if any(unquote(cell).strip() for cell in row.cells[width:]):
            raise SayableError(
                f"line {row.line} has {len(row.cells)} cells and the header has {width}; "
                f"put quotes around any cell that holds a {_SEPARATORS[self._dialect.separator]}"
            )
        return row


def _find_header(lines: Sequence[str], column: str | None, kind: str) -> tuple[Dialect, Row] | None:
    """Try each separator, and take the one that gives the widest header."""
    found = []
    for separator in sorted(
        _SEPARATORS, key=lambda s: s != ("\t" if kind in ("tsv", "txt") else ",")
    ):
        dialect = Dialect(separator)
        rows: list[Row] = []
        with suppress(SayableError):  # the wrong separator, or a quoted cell longer than `lines`
            rows.extend(dialect.rows(iter(lines)))
        index = find_header([list(map(unquote, row.cells)) for row in rows], column)
        if index is not None:
            found.append((dialect, rows[index]))
    return max(found, key=lambda header: len(header[1].cells), default=None)


def _refuse_unless_list(lines: Sequence[str], column: str | None, kind: str) -> None:
    """Text without a header is a list of titles, unless it looks like a table."""
    if kind == "lines":
        return
    filled = [line.rstrip() for line in lines if line.strip()] or [""]
    separator = max(_SEPARATORS, key=lambda sign: min(line.count(sign) for line in filled[:20]))
    # Titles have a space after a comma; tables do not.
    is_cell_edge = re.compile(rf"\t|{re.escape(separator)}\S").search
    if column or kind in ("csv", "tsv") or all(map(is_cell_edge, filled[:20])):
        error = no_title_column(filled[0].split(separator), column)
        raise SayableError(f"{error}, or pass --format lines for one title a line")


def _whole_lines(lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, start=1):
        title = line.rstrip("\r\n")
        yield Row(number, [title], line[len(title) :])
