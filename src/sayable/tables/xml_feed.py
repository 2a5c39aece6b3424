"""Google Merchant and Meta feeds, as RSS or Atom."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched, chain
from typing import BinaryIO

from sayable.errors import SayableError
from sayable.tables.columns import GOOGLE, Layout, no_title_column
from sayable.tables.source import Source
from sayable.tables.table import Batch, Filled, ReadOptions, Table, Value, as_text, splice
from sayable.tables.xml_records import Element, Record, RecordReader, as_xml

_GOOGLE = "http://base.google.com/ns/1.0"
_FEEDS = ("http://www.w3.org/2005/Atom", "http://purl.org/atom/ns#", "http://purl.org/rss/1.0/")
_ITEMS = {"item", "entry", *(f"{feed} {name}" for feed in _FEEDS for name in ("item", "entry"))}
_ITEMS_PER_BATCH = 512
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']((?!utf-16)[\w.-]+)""", re.I)


class XmlFeed(Table):
    format = "xml"
    description = "XML"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        declared = _DECLARED_ENCODING.match(source.head())
        text = source.text(options.encoding or (declared[1].decode() if declared else None))
        self._encoding = text.encoding
        self._reader = RecordReader(_ITEMS.__contains__)
        blocks = iter(partial(text.read, 1 << 17), "")
        records = self._reader.read(block.encode("utf-8", "surrogateescape") for block in blocks)
        self._batches = batched(records, _ITEMS_PER_BATCH)
        self._first = next(self._batches, ())
        if not self._first:
            raise SayableError("the XML has no RSS item or Atom entry; give a product feed")
        title = (options.column or "title").removeprefix("g:")
        seen = [child.local_name for record in self._first for child in record.element.children]
        if title not in seen:
            raise no_title_column(list(dict.fromkeys(seen)), options.column)
        self.layout = Layout(list(dict.fromkeys(seen)), title, GOOGLE)

    def batches(self, columns: Sequence[str | None]) -> Iterator[Batch]:
        for records in chain([self._first], self._batches):
            found = [[_field(record.element, name) for record in records] for name in columns]
            cells = [[field and field.text.strip() for field in column] for column in found]
            yield Batch([record.line for record in records], cells, records)

    def write(self, out: BinaryIO, columns: Sequence[str], filled: Filled) -> None:
        def emit(data: bytes) -> None:
            out.write(data.decode().encode(self._encoding, "xmlcharrefreplace"))

        for batch, values in filled:
            rows = zip(batch.rows, *values, strict=True)
            emit(b"".join(_edited(record, self.layout, columns, row) for record, *row in rows))
        emit(self._reader.rest)


def _field(item: Element, name: str | None) -> Element | None:
    """Find Google's element, else the feed's own; but a short title is only ever Google's."""
    if name is None:
        return None
    google = item.child(f"{_GOOGLE} {name}")
    if name == "short_title" or (google and google.text.strip()):
        return google
    return item.child(item.name.removesuffix(item.local_name) + name)


def _edited(
    record: Record, layout: Layout, columns: Sequence[str], values: Sequence[Value]
) -> bytes:
    item, edits = record.element, []
    for column, value in zip(columns, values, strict=True):
        name = layout.spare(column, any(child.local_name == column for child in item.children))
        old = _field(item, name)
        if value is None:
            continue
        tag, declaration = name, ""
        if name == "short_title":
            prefix = record.prefixes.get(_GOOGLE)
            tag, declaration = f"{prefix or 'g'}:{name}", "" if prefix else f' xmlns:g="{_GOOGLE}"'
        element = f"<{tag}{declaration}>{as_xml(as_text(value))}</{tag}>".encode()
        if old:
            edits.append((*record.span(old), element))
        else:
            start, end = record.span(item.children[-1])
            indent = record.data[len(record.data[:start].rstrip()) : start]
            edits.append((end, end, indent + element))
    return bytes(splice(record.data, edits))
