"""Reads labelled pairs, or plain titles, from any table."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sayable.errors import SayableError
from sayable.tables.formats import open_table
from sayable.tables.source import open_source
from sayable.tables.table import ReadOptions, Table
from sayable.text.limits import is_undecoded, title_fault


class Pair(NamedTuple):
    """A labelled title. A role is None where the file has no column for it."""

    title: str
    short_title: str
    head: str | None = None
    brand: str | None = None
    variant: str | None = None


def read_pairs(path: Path, options: ReadOptions | None = None, at_least: int = 0) -> list[Pair]:
    """Return the rows that have both a title and a short title."""
    with open_table(path, options) as table:
        layout = table.layout
        short = layout.find(layout.result, "short_title")
        if short is None:
            raise SayableError(f"found no short_title column beside {layout.title!r}; add one")
        # A shop's own brand column is no label: it often names what the title does not.
        has_roles = layout.find("head", "variant") is not None
        roles = [layout.find(role) if has_roles else None for role in ("head", "brand", "variant")]
        pairs = [
            Pair(
                title,
                short_title,
                *(t if role else None for t, role in zip(texts, roles, strict=True)),
            )
            for title, short_title, *texts in _texts(table, [layout.title, short, *roles])
            if title.strip() and short_title.strip()
        ]
        if len(pairs) < at_least:
            raise SayableError("too few rows have both a title and a short title; fill some in")
        return pairs


def read_titles(path: Path, options: ReadOptions | None = None) -> list[str]:
    """Return the titles that can be shortened."""
    with open_table(path, options) as table:
        cells = (cell for batch in table.batches([table.layout.title]) for cell in batch.columns[0])
        return [cell for cell in cells if not cell_fault(cell)]


def read_queries(path: Path) -> dict[str, int | None]:
    """Read one search a line, with its count after a tab if it has one. Repeats add up."""
    queries: dict[str, int | None] = {}
    with open_source(path) as source:
        for line in filter(str.strip, source.text(None)):
            query, tab, count = line.strip().rpartition("\t")
            if tab and count.isdecimal():
                queries[query] = (queries.get(query) or 0) + int(count)
            else:
                queries.setdefault(line.strip(), None)
    return queries


def cell_fault(cell: object) -> str | None:
    """Say why a cell's title cannot be shortened, if it cannot."""
    if cell is None or (isinstance(cell, str) and not cell.strip()):
        return "is empty"
    if isinstance(cell, str) and is_undecoded(cell):
        return "is not in the file's encoding (see --encoding)"
    return title_fault(cell)


def _texts(table: Table, columns: list[str | None]) -> Iterator[list[str]]:
    for batch in table.batches(columns):
        for place, *cells in zip(batch.places, *batch.columns, strict=True):
            texts = ["" if cell is None else str(cell) for cell in cells]
            for column, text in zip(columns, texts, strict=True):
                if text.strip() and (fault := cell_fault(text)):
                    raise SayableError(f"{table.place_name} {place}: {column!r} {fault}")
            yield texts
