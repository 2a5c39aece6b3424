"""Splits delimited text into rows whose cells keep their quotes, so that joining restores it."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TextIO

from sayable.errors import SayableError
from sayable.tables.table import MAX_ROW_CHARS

_OPEN = r'"(?:[^"]++|"")*+'
_QUOTED = _OPEN + '"'
_CLOSES_QUOTE = re.compile(r'(?:[^"]++|"")*+"')
_NEEDS_QUOTES = re.compile(r'^"|[\r\n]')
# Programs that write these separators quote properly. With the others, a quote may be an inch mark.
_ALWAYS_QUOTED_PROPERLY = ",;"


class Row(NamedTuple):
    line: int
    cells: list[str]
    end: str


class Dialect:
    def __init__(self, separator: str) -> None:
        self.separator = separator
        edge = re.escape(separator)
        self._cell = re.compile(rf"( *{_QUOTED} *(?={edge})|[^{edge}]*){edge}")
        # Whole cells, and then one that is still open at the text's end.
        bare = rf"(?!{_OPEN}\Z| *{_QUOTED}\s*\Z)[^{edge}]*"
        self._open_cell = re.compile(rf"(?:(?: *{_QUOTED} *|{bare}){edge})*+{_OPEN}")

    def rows(self, lines: Iterator[str], first_line: int = 1, width: int = 0) -> Iterator[Row]:
        """`width` is the header's, if known; it shows when a lone quote is only text."""
        number, line = first_line, next(lines, "")
        while line:
            following, text, start = next(lines, ""), line, number
            if '"' in line and not self._are_whole_rows(width, line, following):
                while self._open_cell.fullmatch(text):
                    parts, size = [text], len(text)
                    while len(parts) == 1 or not _CLOSES_QUOTE.match(parts[-1]):
                        size += len(following)
                        if not following or size > MAX_ROW_CHARS:
                            raise SayableError(
                                f"line {start}: a quote opens and never closes; close or double it"
                            )
                        parts.append(following)
                        following, number = next(lines, ""), number + 1
                    text = "".join(parts)
            body = text.rstrip("\r\n")
            yield Row(start, self._cells(body, start, number > start), text[len(body) :])
            number, line = number + 1, following

    def cell(self, value: str) -> str:
        """Write a value of our own, as text that no spreadsheet takes for a formula."""
        return self.quote("'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value)

    def quote(self, value: str) -> str:
        bare_quote = '"' in value and self.separator in _ALWAYS_QUOTED_PROPERLY
        if bare_quote or self.separator in value or _NEEDS_QUOTES.search(value):
            return '"' + value.replace('"', '""') + '"'
        return value

    def _are_whole_rows(self, width: int, line: str, following: str) -> bool:
        if self.separator in _ALWAYS_QUOTED_PROPERLY or width < 2:
            return False
        gaps = line.count(self.separator)
        if not following:
            return gaps == width - 1
        # The two halves of one row would have `width - 1` separators between them.
        return gaps + following.count(self.separator) >= width

    def _cells(self, body: str, line: int, spans_lines: bool) -> list[str]:
        if '"' not in body:
            return body.split(self.separator)
        cells: list[str] = self._cell.findall(body + self.separator)
        if spans_lines and any(unquote(c) == c and ("\n" in c or "\r" in c) for c in cells):
            raise SayableError(f"line {line}: a quote opens and never closes; close or double it")
        return cells


_WHOLLY_QUOTED = re.compile(rf" *{_QUOTED} *")


def unquote(cell: str) -> str:
    if '"' in cell and _WHOLLY_QUOTED.fullmatch(cell):
        return cell.strip(" ")[1:-1].replace('""', '"')
    return cell


def read_lines(text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, MAX_ROW_CHARS + 1), ""), start=1):
        if len(line) > MAX_ROW_CHARS:
            raise SayableError(f"line {number} is longer than {MAX_ROW_CHARS:,} characters")
        yield line
