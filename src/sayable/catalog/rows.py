"""Shortens one batch of a catalog's rows, in this process or in a worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sayable.phrasing.analysis import REVIEW_BELOW, phrase, with_brand
from sayable.phrasing.style import Phrasing
from sayable.shortener import Shortener
from sayable.tables.pairs import cell_fault
from sayable.tables.table import Value

DETAILS = ("brand", "variant", "size", "count", "confidence", "needs_review")


class Outcome(NamedTuple):
    columns: list[list[Value]]
    """The short titles, then any details."""
    filled: int
    kept: int
    doubtful: int
    faults: dict[int, str]
    """Why a row was skipped, by its index in the batch."""


@dataclass(frozen=True)
class RowFiller:
    shortener: Shortener
    phrasing: Phrasing
    details: bool
    overwrite: bool

    def __call__(self, cells: Sequence[Sequence[Any]]) -> Outcome:
        """`cells` holds three columns: titles, brands, and the short titles already there."""
        titles, brands, existing = cells
        kept = {row for row, cell in enumerate(existing) if cell is not None and str(cell).strip()}
        faults = {row: fault for row, cell in enumerate(titles) if (fault := cell_fault(cell))}
        if self.overwrite:  # but where there is nothing to put in its place, a short title stays
            kept &= faults.keys()
        rows = [row for row in range(len(titles)) if row not in faults]
        usable = [titles[row] for row in rows]
        named = (
            ["" if cell_fault(brands[row]) else brands[row] for row in rows] if any(brands) else []
        )

        columns: list[list[Value]] = [
            [None] * len(titles) for _ in range(1 + self.details * len(DETAILS))
        ]
        if self.details:
            analyses = list(self.shortener.analyze_many(usable))
            analyses = list(map(with_brand, analyses, named, strict=True)) if named else analyses
            answers = [(phrase(each, self.phrasing), each.confidence) for each in analyses]
            for name, column in zip(DETAILS, columns[1:], strict=True):
                for row, analysis in zip(rows, analyses, strict=True):
                    column[row] = getattr(analysis, name)
        else:
            answers = self.shortener.answers(usable, self.phrasing, named)

        doubtful = 0
        for row, (short_title, confidence) in zip(rows, answers, strict=True):
            if not short_title:
                faults[row] = "has no words"
            elif row not in kept:
                columns[0][row] = short_title
                doubtful += confidence < REVIEW_BELOW
        faults = {row: faults[row] for row in sorted(faults.keys() - kept)}
        return Outcome(columns, len(titles) - len(kept) - len(faults), len(kept), doubtful, faults)
