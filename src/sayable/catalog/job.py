"""The catalog job: read a table, shorten its titles, and write the same table with them."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sayable.catalog.rows import DETAILS, Outcome, RowFiller
from sayable.errors import SayableError
from sayable.phrasing.style import Phrasing
from sayable.shortener import Shortener
from sayable.tables.columns import GOOGLE, PREFIX, Layout
from sayable.tables.destination import open_destination
from sayable.tables.formats import FORMAT_OF_SUFFIX, open_table
from sayable.tables.source import suffix_of
from sayable.tables.table import Batch, Filled, ReadOptions, Table
from sayable.workers import map_on_cores

_FEED_DEFAULTS = {"style": "detailed", "max_chars": 65}
_GOOGLE_MAX_CHARS = 150
_PLACES_LISTED = 20


@dataclass
class Summary:
    description: str
    layout: Layout
    phrasing: Phrasing
    place_name: str
    filled: int = 0
    kept: int = 0
    skipped: int = 0
    doubtful: int = 0
    skipped_places: dict[str, list[int]] = field(default_factory=dict)
    """For each cause, the first few rows."""

    def add(self, batch: Batch, outcome: Outcome) -> None:
        self.filled += outcome.filled
        self.kept += outcome.kept
        self.doubtful += outcome.doubtful
        self.skipped += len(outcome.faults)
        for row, fault in outcome.faults.items():
            if fault in self.skipped_places or len(self.skipped_places) < _PLACES_LISTED:
                places = self.skipped_places.setdefault(fault, [])
                if len(places) < _PLACES_LISTED:
                    places.append(batch.places[row])


def fill_catalog(
    source: Path,
    destination: Path,
    shortener: Shortener,
    *,
    phrasing: dict[str, Any],
    reading: ReadOptions,
    details: bool = False,
    overwrite: bool = False,
    on_rows: Callable[[int], object] = lambda rows: None,
) -> Summary:
    """`phrasing` holds only the options that the user gave; the file's platform sets the rest."""
    with open_table(source, reading) as table:
        _check_same_format(table, destination)
        layout = table.layout
        if layout.result == layout.title:
            raise SayableError(f"{layout.title!r} is where the results go; choose another --column")
        summary = Summary(table.description, layout, _phrasing(layout, phrasing), table.place_name)
        filler = RowFiller(shortener, summary.phrasing, details, overwrite)
        columns = [layout.result, *(_detail_columns(layout) if details else ())]
        with open_destination(destination) as out:
            table.write(out, columns, _filled(table, filler, summary, on_rows))
    return summary


def _filled(
    table: Table, filler: RowFiller, summary: Summary, on_rows: Callable[[int], object]
) -> Filled:
    layout = table.layout
    waiting: deque[Batch] = deque()

    def cells() -> Iterator[list[list[Any]]]:
        for batch in table.batches([layout.title, layout.brand, layout.result]):
            waiting.append(batch)
            yield batch.columns

    with closing(map_on_cores(filler, cells(), filler.shortener.threads)) as outcomes:
        for outcome in outcomes:
            batch = waiting.popleft()
            summary.add(batch, outcome)
            on_rows(len(batch.places))
            yield batch, outcome.columns


def _phrasing(layout: Layout, given: dict[str, Any]) -> Phrasing:
    options = {**_FEED_DEFAULTS, **given} if layout.platform.is_feed else given
    if layout.platform is GOOGLE:
        options["max_chars"] = min(options["max_chars"], _GOOGLE_MAX_CHARS)
    return Phrasing(**options)


def _detail_columns(layout: Layout) -> list[str]:
    """A catalog's own "brand" or "size" is never written over."""
    header = [column.removeprefix(PREFIX) for column in layout.header]
    for start in range(len(header)):
        if tuple(header[start : start + len(DETAILS)]) == DETAILS:  # from an earlier run
            return list(layout.header[start : start + len(DETAILS)])
    return [PREFIX + name if layout.find(name) else name for name in DETAILS]


def _check_same_format(table: Table, destination: Path) -> None:
    suffix = suffix_of(destination)
    if suffix != "txt" and FORMAT_OF_SUFFIX.get(suffix, table.format) != table.format:
        raise SayableError(
            f"it is {table.description}, and so will the output be; "
            f"give the output the same ending, not .{suffix}"
        )
