"""Streams XML as records that know their bytes, so that a writer can splice into them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape

from sayable.errors import SayableError
from sayable.tables.table import MAX_ROW_CHARS

MAX_DEPTH = 200

_START_TAG = re.compile(rb"""<([^\s/>]+)(?:[^"'>]+|"[^"]*"|'[^']*')*+>""")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Element:
    """`name` is the namespace, a space and the local name. Offsets are in the whole document."""

    __slots__ = ("attributes", "children", "name", "start", "stop", "texts")

    def __init__(self, name: str, attributes: dict[str, str], start: int) -> None:
        self.name, self.attributes, self.start, self.stop = name, attributes, start, start
        self.children: list[Element] = []
        self.texts: list[str] = []

    @property
    def local_name(self) -> str:
        return self.name.rpartition(" ")[2]

    @property
    def text(self) -> str:
        return "".join(self.texts)

    def child(self, name: str) -> Element | None:
        for child in self.children:
            if child.name == name:
                return child
        return None


class Record(NamedTuple):
    element: Element
    line: int
    prefixes: dict[str, str]
    """The prefix of each namespace in scope."""
    data: bytes
    """From the end of the record before to the end of this one."""
    offset: int

    def start_tag(self, element: Element) -> re.Match[bytes]:
        """Group 1 is the element's name as written."""
        tag = _START_TAG.match(self.data, element.start - self.offset)
        assert tag, "the parser saw a start tag here"
        return tag

    def span(self, element: Element) -> tuple[int, int]:
        tag = self.start_tag(element)
        if tag[0].endswith(b"/>"):
            return tag.span()
        return tag.start(), self.data.index(b">", element.stop - self.offset) + 1


class RecordReader:
    """Reads UTF-8. `rest` holds what follows the last record once all have been read."""

    def __init__(self, is_record: Callable[[str], bool]) -> None:
        self.rest = b""
        self._is_record = is_record
        self._depth = self._offset = self._line = 0
        self._open: list[Element] = []
        self._found: list[tuple[Element, int, dict[str, str]]] = []
        self._scopes: list[dict[str, str]] = [{}]
        self._parser = parser = expat.ParserCreate("utf-8", " ")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartNamespaceDeclHandler = self._declare
        parser.EndNamespaceDeclHandler = lambda _: self._scopes.pop()
        parser.EntityDeclHandler = lambda *_: self._refuse("it declares entities, which are unsafe")

    def read(self, blocks: Iterable[bytes]) -> Iterator[Record]:
        try:
            for block in blocks:
                self.rest += block
                self._parser.Parse(block)
                yield from self._take_found()
                if len(self.rest) > MAX_ROW_CHARS:
                    self._refuse(f"no product ends within {MAX_ROW_CHARS:,} bytes")
            self._parser.Parse(b"", True)
            yield from self._take_found()
        except expat.ExpatError as error:
            self._refuse(f"broken XML ({expat.ErrorString(error.code)})")

    def _take_found(self) -> Iterator[Record]:
        data, base = self.rest, self._offset
        for element, line, prefixes in self._found:
            _, end = Record(element, line, prefixes, data, base).span(element)
            yield Record(element, line, prefixes, data[self._offset - base : end], self._offset)
            self._offset = base + end
        self.rest, self._found = data[self._offset - base :], []

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            self._refuse(f"elements nest more than {MAX_DEPTH} deep")
        if self._open or self._is_record(name):
            element = Element(name, attributes, self._parser.CurrentByteIndex)
            if self._open:
                self._open[-1].children.append(element)
            else:
                self._line = self._parser.CurrentLineNumber
            self._open.append(element)

    def _end(self, _: str) -> None:
        self._depth -= 1
        if self._open:
            element = self._open.pop()
            element.stop = self._parser.CurrentByteIndex
            if not self._open:
                self._found.append((element, self._line, self._scopes[-1]))
            elif len(self._open) > 1:
                self._open[-1].texts += element.texts

    def _text(self, text: str) -> None:
        if self._open:
            self._open[-1].texts.append(text)

    def _declare(self, prefix: str | None, namespace: str) -> None:
        outer = {name: short for name, short in self._scopes[-1].items() if short != (prefix or "")}
        self._scopes.append({**outer, namespace: prefix or ""})

    def _refuse(self, cause: str) -> None:
        line, column = self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber + 1
        raise SayableError(f"line {line}, column {column}: {cause}; mend it or export it again")


def as_xml(text: str) -> str:
    return escape(_FORBIDDEN.sub("", text))
