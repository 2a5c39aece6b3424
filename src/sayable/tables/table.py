"""What every format offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

from sayable.tables.columns import Layout

ROWS_PER_BATCH = 2048
MAX_ROW_CHARS = 16_000_000

type Value = str | float | bool | None
"""What may be written to a cell. None leaves the cell as it is, or empty if it is new."""


class Batch(NamedTuple):
    places: Sequence[int]
    """Each row's line or row number, for messages."""
    columns: list[list[Any]]
    """The cells asked for, by column."""
    rows: Any
    """All that the format needs to write the rows again."""


type Filled = Iterable[tuple[Batch, Sequence[Sequence[Value]]]]
"""Batches in order, each with its new values by column."""


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    column: str | None = None
    encoding: str | None = None
    format: str | None = None
    sheet: str | None = None


class Table(ABC):
    format: str
    description: str
    layout: Layout
    place_name = "line"

    @abstractmethod
    def batches(self, columns: Sequence[str | None]) -> Iterator[Batch]:
        """Read the rows, once. A column or a cell that is missing reads as None."""

    @abstractmethod
    def write(self, out: BinaryIO, columns: Sequence[str], filled: Filled) -> None:
        """Write the file again. Those of `columns` that it does not have go last."""


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else str(value).lower()


def splice(text: Any, edits: Iterable[tuple[int, int, Any]]) -> Any:
    """Replace stretches of a string or of bytes; edits at one offset keep their order."""
    pieces: list[Any] = []
    done = 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[done:start], replacement
        done = end
    return text[:0].join([*pieces, text[done:]])
