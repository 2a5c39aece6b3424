"""XLSX. Cells are spliced into one sheet's XML, and every other part is copied as it is.

Loading and saving through a spreadsheet library would lose charts, pictures and formulas' values.
"""

import posixpath
import re
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched, chain, islice
from typing import BinaryIO

from sayable.errors import SayableError
from sayable.tables.columns import (
    ROWS_SEARCHED_FOR_HEADER,
    find_header,
    no_title_column,
    read_layout,
)
from sayable.tables.sheet import (
    MAX_COLUMNS,
    SheetRow,
    column_index,
    column_letters,
    read_rows,
    rich_text,
)
from sayable.tables.source import Source
from sayable.tables.table import Batch, Filled, ReadOptions, Table
from sayable.tables.xml_records import Element, Record, RecordReader

MAX_UNPACKED_BYTES = 2_000_000_000

_ROWS_PER_BATCH = 512
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})\d+"[^>]*(?<!/)>')
_DIMENSION = re.compile(rb'(<(?:\w+:)?dimension ref="[A-Z]+\d+:)([A-Z]+)')


class Workbook(Table):
    format = "xlsx"
    place_name = "row"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._zip = zipfile.ZipFile(source.stream)
        if (size := sum(part.file_size for part in self._zip.infolist())) > MAX_UNPACKED_BYTES:
            raise SayableError(
                f"the workbook unpacks to {size:,} bytes, and the limit is {MAX_UNPACKED_BYTES:,}; "
                "save it as CSV"
            )
        sheets, strings = self._read_contents()
        if options.sheet and options.sheet not in sheets:
            raise SayableError(f"no sheet is named {options.sheet!r}; there are {list(sheets)}")

        first_rows: list[list[str]] = []
        for name in [options.sheet] if options.sheet else sheets:
            self._part, self._reader = sheets[name], _reader_of("row")
            rows = read_rows(self._reader.read(self._blocks(self._part)), strings)
            start = list(islice(rows, ROWS_SEARCHED_FOR_HEADER))
            texts = [row.texts() for row in start]
            first_rows += filter(any, texts)
            if (index := find_header(texts, options.column)) is not None:
                break
        else:
            raise no_title_column(first_rows[0] if first_rows else [], options.column)
        self.description = f"workbook, sheet {name!r}"
        self.layout = read_layout(texts[index], options.column)
        self._above, self._header = start[:index], start[index]
        self._rows = chain(start[index + 1 :], rows)

    def batches(self, columns: Sequence[str | None]) -> Iterator[Batch]:
        indices = list(map(self.layout.index, columns))
        for rows in batched(self._rows, _ROWS_PER_BATCH):
            cells = [[row.value(index) for row in rows] for index in indices]
            yield Batch([row.number for row in rows], cells, rows)

    def write(self, out: BinaryIO, columns: Sequence[str], filled: Filled) -> None:
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as copy:
            for part in self._zip.infolist():
                with copy.open(part.filename, "w", force_zip64=part.file_size > 1 << 30) as packed:
                    if part.filename == self._part:
                        packed.writelines(self._edited_sheet(columns, filled))
                    else:
                        shutil.copyfileobj(self._zip.open(part), packed)

    def _edited_sheet(self, columns: Sequence[str], filled: Filled) -> Iterator[bytes]:
        header = list(self.layout.header)
        added = dict(enumerate((c for c in columns if c not in header), self._first_free_column()))
        if max(added, default=0) >= MAX_COLUMNS:
            raise SayableError("the sheet has no free column; delete one")
        places = {name: index for index, name in [*enumerate(header), *added.items()]}
        indices = [places[name] for name in columns]

        def widened(dimension: re.Match[bytes]) -> bytes:
            last = max(column_index(dimension[2].decode()), *indices)
            return dimension[1] + column_letters(last).encode()

        top = [row.record.data for row in self._above]
        top.append(self._header.edited(added, styled_like=header.index(self.layout.title)))
        yield _DIMENSION.sub(widened, b"".join(top), count=1)
        for batch, values in filled:
            rows: Sequence[SheetRow] = batch.rows
            yield b"".join(
                row.edited(dict(zip(indices, row_values, strict=True)))
                for row, row_values in zip(rows, zip(*values, strict=True), strict=True)
            )
        yield self._reader.rest

    def _first_free_column(self) -> int:
        """Notes may stand to the right of the header's last name, in any row."""
        letters, tail = set(), b""
        for block in self._blocks(self._part):
            letters.update(_FILLED_CELL.findall(tail + block))
            tail = block[-256:]
        return max([len(self.layout.header), *(column_index(c.decode()) + 1 for c in letters)])

    def _read_contents(self) -> tuple[dict[str, str], list[str]]:
        """Return the part of each sheet, visible ones first, and the shared strings."""
        book = next(path for _, kind, path in self._links("") if kind == "officeDocument")
        links = self._links(book)
        paths = {identifier: path for identifier, _, path in links}
        listed = [sheet.attributes for sheet in self._elements(book, "sheet")]
        sheets = {
            sheet["name"]: paths[value]
            for sheet in sorted(
                listed, key=lambda sheet: sheet.get("state", "visible") != "visible"
            )
            for key, value in sheet.items()
            if key.endswith(" id")
        }
        strings = [
            rich_text(string)
            for _, kind, path in links
            if kind == "sharedStrings"
            for string in self._elements(path, "si")
        ]
        return sheets, strings

    def _links(self, part: str) -> list[tuple[str, str, str]]:
        folder, name = posixpath.split(part)
        path = posixpath.join(folder, "_rels", f"{name}.rels")
        return [
            (
                link.attributes["Id"],
                posixpath.basename(link.attributes["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attributes["Target"])).lstrip("/"),
            )
            for link in self._elements(path, "Relationship")
        ]

    def _elements(self, part: str, name: str) -> Iterator[Element]:
        records: Iterator[Record] = _reader_of(name).read(self._blocks(part))
        return (record.element for record in records)

    def _blocks(self, part: str) -> Iterator[bytes]:
        if part not in self._zip.namelist():
            raise zipfile.BadZipFile(f"it has no {part}")
        return iter(partial(self._zip.open(part).read, 1 << 17), b"")


def _reader_of(local_name: str) -> RecordReader:
    return RecordReader(lambda name: name.endswith(f" {local_name}"))
