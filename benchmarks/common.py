"""Titles to time, and ways to time them."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil

from sayable import Shortener
from sayable.training.bundled.corpus import Corpus

SAYABLE = [str(Path(sys.executable).with_name("sayable"))]
DOCS = Path(__file__).parents[1] / "docs"

type Rows = list[dict[str, Any]]


@dataclass
class Bench:
    corpus: Corpus
    work: Path
    train_peers: bool = False

    @cached_property
    def _pool(self) -> list[str]:
        lines = self.corpus.lines("unlabelled.tsv.gz")[1:]
        titles = list(dict.fromkeys(line.partition("\t")[0] for line in lines))
        random.Random(0).shuffle(titles)
        return titles

    def titles(self, count: int) -> list[str]:
        """All are distinct: past the real ones, they come again with a pack size."""
        pool = self._pool
        return [
            f"{title} ({index // len(pool) + 1} Pack)" if index >= len(pool) else title
            for index, title in enumerate(islice(cycle(pool), count))
        ]

    @cached_property
    def library_rate(self) -> float:
        return rate(Shortener(threads=1).shorten_many, self.titles(200_000))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def rate(work: Callable[[Sequence[str]], object], titles: Sequence[str]) -> float:
    return len(titles) / seconds(lambda: work(titles))


def watched(command: Sequence[object]) -> tuple[float, float]:
    """Run a command; return its seconds, and the peak resident megabytes of all its processes."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            process.returncode = process.wait(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, str(command))
    return time.perf_counter() - started, peak / 1e6


def markdown(rows: Rows) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    columns = list(dict.fromkeys(name for row in rows for name in row))
    body = ([cell(row.get(name, "")) for name in columns] for row in rows)
    return "".join(f"| {' | '.join(line)} |\n" for line in (columns, ["---"] * len(columns), *body))
