"""The rows and cells of a workbook's sheet."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from string import ascii_uppercase, digits
from typing import NamedTuple

from sayable.errors import SayableError
from sayable.tables.table import Value, splice
from sayable.tables.xml_records import Element, Record, as_xml

MAX_COLUMNS = 16_384

_ESCAPED_CHARACTER = re.compile(r"_x([0-9A-Fa-f]{4})_")
_SPANS_HINT = re.compile(rb' spans="[^"]*"')


class SheetRow(NamedTuple):
    record: Record
    number: int
    cells: dict[int, Element]
    strings: Sequence[str]

    def value(self, column: int | None) -> str | None:
        """Return a cell's text, or its formula's last value."""
        cell = None if column is None else self.cells.get(column)
        for child in cell.children if cell else ():
            if child.local_name == "is":
                return rich_text(child)
            if cell and child.local_name == "v" and cell.attributes.get("t") != "e":
                return self._shared(child.text) if cell.attributes.get("t") == "s" else child.text
        return None

    def texts(self) -> list[str]:
        texts = {column: text for column in self.cells if (text := self.value(column))}
        return [texts.get(column, "") for column in range(max(texts, default=-1) + 1)]

    def edited(self, values: Mapping[int, Value], styled_like: int | None = None) -> bytes:
        """Return the row's XML with these cells set. A formula is never replaced."""
        record, edits = self.record, []
        if not self.cells:
            return record.data
        tag = record.start_tag(record.element)
        prefix = tag[1].decode().removesuffix("row")
        for column, value in sorted(values.items()):
            old = self.cells.get(column)
            if value is None or (old and any(child.local_name == "f" for child in old.children)):
                continue
            model = self.cells.get(column if styled_like is None else styled_like)
            style = model.attributes.get("s", "") if model else ""
            cell = _cell(prefix, f"{column_letters(column)}{self.number}", style, value)
            if old:
                edits.append((*record.span(old), cell))
            elif value != "":
                later = (other.start for index, other in self.cells.items() if index > column)
                place = next(later, record.element.stop) - record.offset
                edits.append((place, place, cell))
        # The optional hint of which columns the row spans would now be wrong.
        edits.append((*tag.span(), _SPANS_HINT.sub(b"", tag[0])))
        return bytes(splice(record.data, edits))

    def _shared(self, index: str) -> str:
        if not index.isdecimal() or int(index) >= len(self.strings):
            raise SayableError(f"row {self.number} names a missing string; save the workbook again")
        return self.strings[int(index)]


def read_rows(records: Iterable[Record], strings: Sequence[str]) -> Iterator[SheetRow]:
    """Rows and cells may leave out their addresses, and then follow the one before."""
    number = 0
    for record in records:
        address = record.element.attributes.get("r", "")
        number = int(address) if address.isdecimal() else number + 1
        cells, column = {}, -1
        for cell in record.element.children:
            letters = cell.attributes.get("r", "").rstrip(digits)[:3]
            column = column_index(letters) if letters else column + 1
            cells[column] = cell
        yield SheetRow(record, number, cells, strings)


def rich_text(string: Element) -> str:
    """Join a string's runs, leaving out its phonetic hints."""
    text = "".join(part.text for part in string.children if part.local_name in ("t", "r"))
    return _ESCAPED_CHARACTER.sub(lambda code: chr(int(code[1], 16)), text)


@cache
def column_index(letters: str) -> int:
    return sum(26**power * (ord(c) - ord("@")) for power, c in enumerate(reversed(letters))) - 1


def column_letters(index: int) -> str:
    rest, last = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + ascii_uppercase[last]


def _cell(prefix: str, address: str, style: str, value: Value) -> bytes:
    if isinstance(value, str):  # an inline string is text, whatever it starts with
        kind, body = "inlineStr", f"<{prefix}is><{prefix}t>{as_xml(value)}</{prefix}t></{prefix}is>"
    else:
        kind, number = ("b", int(value)) if isinstance(value, bool) else ("n", value)
        body = f"<{prefix}v>{number}</{prefix}v>"
    styled = f' s="{style}"' if style.isdecimal() else ""
    return f'<{prefix}c r="{address}"{styled} t="{kind}">{body}</{prefix}c>'.encode()
